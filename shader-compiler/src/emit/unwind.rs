//! How the twin's invocations learn of each other's panics. `passes::unwinding` says where they do.

use shader_ir::{Arith, Barrier, Op, Stmt, Type, Unwind, Value};
use shader_spirv::{MemoryAccess, Op as S, Scope, StorageClass};

use super::{Emitter, Id};
use crate::Stage;
use crate::entry::twin::{STOP_REQUEST, workgroup_bytes};

/// The report is in the host's memory, which is slow to read, so a loop looks at it once in so many iterations.
const POLL_INTERVAL: u32 = 256;

/// Devices limit workgroup memory to a multiple of this.
const WORKGROUP_LIMIT_UNIT: u64 = 16 << 10;

/// How invocations tell each other of a panic at their barriers.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// Private: counts the barriers passed, downwards.
    turn: Id,
    /// In workgroup memory: the earliest turn before which some invocation had panicked.
    first_turn: Id,
}

impl Emitter<'_> {
    pub(super) fn declare_shared(&mut self) -> Shared {
        let word = self.ty(&Type::U32);
        let first_turn = self.variable(StorageClass::Workgroup, word, None);
        Shared { turn: self.private(Value::u32(u32::MAX)), first_turn }
    }

    /// Whether a loop that the workgroup leaves together may have no other end. A counter ends it whatever a panic
    /// changes, unless the user vouched for its limit.
    pub(super) fn may_need_a_panic_to_stop(&self) -> bool {
        let module = self.job.module;
        let is_shared = |stmt: &Stmt| matches!(stmt, Stmt::Inst(it) if it.op == Op::Unwind(Unwind::WorkgroupGoesOn));
        let is_endless = module.entry().body.any_loop(|it| it.trips.is_none() && it.body.stmts.iter().any(is_shared));
        // One more word would keep a shader that fills the device's workgroup memory from running at all.
        let bytes = workgroup_bytes(module).next_multiple_of(4);
        let may_be_full = bytes > 0 && bytes.is_multiple_of(WORKGROUP_LIMIT_UNIT);
        is_endless && !may_be_full || module.any(|inst| inst.op == Op::AssumeUniform)
    }

    pub(super) fn unwind(&mut self, op: Unwind, args: &[Value]) -> Option<Id> {
        let note = self.note().expect("only a module that can panic unwinds");
        match op {
            Unwind::IsAlive => self.alive(),
            Unwind::WorkgroupGoesOn => {
                Some(self.load_from(note.goes_on.expect("a long loop with barriers has this flag"), &Type::BOOL))
            }
            Unwind::Claim => {
                let alive = self.load_from(note.alive, &Type::BOOL);
                let is_dead = self.logic(S::LogicalNot, &[alive]);
                self.when(Some(is_dead), Self::take_ticket);
                None
            }
            Unwind::Poll => {
                self.poll(args[0], note.alive, note.is_overdue);
                None
            }
            Unwind::Meet => {
                let is_time = note.shared.map(|_| self.is_time(args[0]))?;
                self.when(Some(is_time), |this| this.barrier(Barrier::Workgroup));
                None
            }
            Unwind::IsOverdue => Some(self.load_from(note.is_overdue?, &Type::BOOL)),
        }
    }

    fn is_time(&mut self, iteration: Value) -> Id {
        let iteration = self.value(iteration);
        let (phase, zero) = (self.word_op(Arith::And, iteration, POLL_INTERVAL - 1), self.word(0));
        self.logic(S::IEqual, &[phase, zero])
    }

    fn poll(&mut self, iteration: Value, alive: Id, is_overdue: Option<Id>) {
        let is_time = self.is_time(iteration);
        self.when(Some(is_time), |this| {
            let (failures, zero, request) = (this.load_failures(), this.word(0), this.word(STOP_REQUEST));
            let has_failed = this.logic(S::INotEqual, &[failures, zero]);
            this.stop_padding();
            this.when(Some(has_failed), |this| {
                let was_alive = this.load_from(alive, &Type::BOOL);
                if let Some(is_overdue) = is_overdue {
                    let was_dead = this.logic(S::LogicalNot, &[was_alive]);
                    this.set(is_overdue, was_dead);
                }
                // It has not panicked, so it takes a ticket that is neither counted nor first. But one must be counted,
                // or the host would take the dispatch for one that ended by itself.
                let (is_counted, ticket) = (this.logic(S::INotEqual, &[failures, request]), this.state().ticket);
                let only_follows = this.logic(S::LogicalAnd, &[was_alive, is_counted]);
                this.when(Some(only_follows), |this| this.set(ticket, failures));
                if this.job.options.stage == Stage::Fragment {
                    // Its helpers wait for that.
                    this.take_ticket();
                }
                let stopped = this.value(Value::FALSE);
                this.set(alive, stopped);
            });
        });
    }

    fn load_failures(&mut self) -> Id {
        let pointer = self.failures();
        let failures = self.relaxed(S::AtomicLoad, pointer, &[]);
        if self.job.options.stage != Stage::Fragment {
            return failures;
        }
        // A helper's atomics give undefined values. Its plain load races only in a draw that has failed.
        let (is_helper, word) = (self.is_helper(), self.ty(&Type::U32));
        let operands = vec![pointer.into(), MemoryAccess::VOLATILE.into()];
        let plain = self.value_if(is_helper, &Type::U32, |this| {
            this.with(|block, out| block.op_with(out, S::Load, word, operands))
        });
        // A helper can't be counted, so the host's request alone must not stop it.
        let (request, zero) = (self.word(STOP_REQUEST), self.word(0));
        let is_only_asked = self.logic(S::IEqual, &[plain, request]);
        let plain = self.op(S::Select, &Type::U32, &[is_only_asked, zero, plain]);
        self.op(S::Select, &Type::U32, &[is_helper, plain, failures])
    }

    /// Returns whether it wrote to workgroup memory.
    pub(super) fn reset_shared_panics(&mut self) -> bool {
        let Some(shared) = self.note().and_then(|note| note.shared) else { return false };
        let args = [shared.first_turn, self.word(Scope::Workgroup as u32), self.word(0), self.word(0)];
        self.with(|block, _| block.effect(S::AtomicStore, &args));
        true
    }

    /// Writes a barrier, at which every invocation learns whether any had panicked before it.
    pub(super) fn sharing_panics(&mut self, barrier: impl FnOnce(&mut Self, bool)) {
        let Some(((shared, goes_on), alive)) =
            self.note().and_then(|note| note.shared.zip(note.goes_on)).zip(self.alive())
        else {
            return barrier(self, false);
        };
        let (turn, is_dead) = (self.load_from(shared.turn, &Type::U32), self.logic(S::LogicalNot, &[alive]));
        self.when(Some(is_dead), |this| {
            _ = this.relaxed_in(Scope::Workgroup, S::AtomicUMax, shared.first_turn, &[turn])
        });
        barrier(self, true);
        // An invocation that is already on its way to the next barrier can only add a later turn, which is less.
        let first = self.relaxed_in(Scope::Workgroup, S::AtomicLoad, shared.first_turn, &[]);
        let (before, none_died) = (self.load_from(goes_on, &Type::BOOL), self.logic(S::ULessThan, &[first, turn]));
        let (after, next) = (self.logic(S::LogicalAnd, &[before, none_died]), self.word_op(Arith::Sub, turn, 1));
        self.set(goes_on, after);
        self.set(shared.turn, next);
    }
}
