//! What the twin does about the faults of lavapipe 22. A specialization constant turns it on, so that every other driver
//! folds it away.

use shader_ir::{Exit, Loop, Type, Value};
use shader_spirv::Op as S;

use super::{Emitter, Id};
use crate::entry::options::Floats;
use crate::entry::twin::OLD_LAVAPIPE_SPEC_ID;

/// The most invocations that lavapipe runs in one vector.
const MAX_LANES: u32 = 16;

impl Emitter<'_> {
    /// `None` in the portable module.
    fn is_old_lavapipe(&mut self) -> Option<Id> {
        self.job.twin?;
        if self.old_lavapipe.is_none() {
            let ty = self.ty(&Type::BOOL);
            let constant = self.out.spec_constant(ty, OLD_LAVAPIPE_SPEC_ID, 0);
            self.old_lavapipe = Some(self.or_nothing(constant));
        }
        self.old_lavapipe
    }

    /// Writes something that orders memory, with and without its fence. That driver takes any fence for a workgroup
    /// barrier, and drops the invocations that are waiting at one when others finish. Its memory is coherent anyway.
    pub(super) fn fenced(
        &mut self,
        mut write: impl FnMut(&mut Self, Fence) -> Option<(Id, Type)>,
    ) -> Option<(Id, Type)> {
        let Some(is_old) = self.is_old_lavapipe() else { return write(self, Fence::Kept) };
        let (is_other, mut result_type) = (self.logic(S::LogicalNot, &[is_old]), None);
        let [old, other] = [(is_old, Fence::Dropped), (is_other, Fence::Kept)].map(|(condition, fence)| {
            self.only_if(Some(condition), |this| write(this, fence).inspect(|(_, ty)| result_type = Some(ty.clone())))
        });
        let ty = result_type?;
        Some((self.op(S::Select, &ty, &[is_old, old?, other?]), ty))
    }

    /// A float that this driver can't work out while it compiles. It drops the sign of every zero that it can, and takes
    /// a product with one for zero, so each float is hidden where it starts: as a constant, in a table, or as an integer.
    pub(super) fn opaque(&mut self, id: Id, ty: &Type) -> Id {
        let is_at_risk = ty.is_leaf() && ty.lane().is_float() && self.job.options.floats != Floats::Fast;
        if is_at_risk { self.of_unknown_range(id, ty) } else { id }
    }

    /// A number that may be negative or a NaN, for all that this driver knows. From what it does know, it concludes
    /// that `abs` of the least integer is positive, that `-0.0` is, and that infinity times zero is a number.
    pub(super) fn of_unknown_range(&mut self, id: Id, ty: &Type) -> Id {
        let Some(is_old) = self.is_old_lavapipe() else { return id };
        let hidden = self.or_decoy(id, ty, u64::MAX);
        self.select((is_old, 0), ty, hidden, id)
    }

    /// Operands that are passed on as they are, so that constants among them must be hidden.
    pub(super) fn opaque_values(&mut self, values: &[Value]) -> Vec<Id> {
        values.iter().map(|value| self.opaque_value(*value)).collect()
    }

    pub(super) fn opaque_value(&mut self, value: Value) -> Id {
        let (id, module) = (self.value(value), self.job.module);
        if module.is_constant(value) { self.opaque(id, &module.type_of(value)) } else { id }
    }

    /// Makes a lane that lies past the workgroup's width leave its loops. That driver fills its vectors with such
    /// lanes. They read zeros from every buffer, and a loop goes on until they have left it too.
    pub(super) fn stop_padding(&mut self) {
        let may_pad = self.job.options.workgroup().is_some_and(|[width, ..]| !width.is_multiple_of(MAX_LANES));
        let Some(note) = self.note().filter(|_| may_pad) else { return };
        let is_old = self.is_old_lavapipe();
        self.when(is_old, |this| {
            let zero = this.word(0);
            let pointer = this.report_word(zero, 0);
            let one_if_real = this.load_from(pointer, &Type::U32);
            let is_real = this.logic(S::INotEqual, &[one_if_real, zero]);
            for flag in [note.alive].into_iter().chain(note.goes_on) {
                this.keep_if(flag, is_real);
            }
        });
    }

    /// The condition of a way out of a loop that is never taken, if the loop needs one.
    ///
    /// That driver goes on computing a loop's values for the invocations that have left it, from variables that may
    /// already be a step ahead. A value that has to be merged with another is kept as it was.
    pub(super) fn decoy_exit(&mut self, a_loop: &Loop) -> Option<Id> {
        let twin = self.job.twin.filter(|_| !self.job.uniformity.is_left_together(a_loop.label))?;
        let (targets, mut gives_computed_value) = (a_loop.body.targets(), false);
        let is_computed = |value: &Value| matches!(value, Value::Var(var) if !a_loop.params.contains(var) && !self.job.module.is_constant(*value));
        a_loop.body.visit_blocks(&mut |block| {
            if let Exit::Jump(label, args) = &block.exit {
                gives_computed_value |=
                    *label != a_loop.label && targets.contains(label) && args.iter().any(is_computed);
            }
        });
        let is_old = gives_computed_value.then(|| self.is_old_lavapipe()).flatten()?;
        // Each loop has its own test, or the outer one's would settle the inner one's.
        let (hidden, number) = (self.block_word(twin.zero), self.word(a_loop.label.0));
        let never = self.logic(S::IEqual, &[hidden, number]);
        Some(self.logic(S::LogicalAnd, &[is_old, never]))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fence {
    Kept,
    Dropped,
}
