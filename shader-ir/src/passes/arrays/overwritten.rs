//! Drops the first value of an array whose elements are all written before they are read.
//!
//! From that store on, the walk counts how many elements at the front have been written since:
//!
//! ```text
//! let mut w = [0; 64];                                      0
//! for i in 0..16 { w[i] = source[i] }                       16
//! for i in 16..64 { w[i] = w[i - 16] ^ w[i - 2] }           64, and each read was behind the front
//! ```

use rustc_hash::FxHashMap;

use super::{contains, whole_store};
use crate::passes::counters::constant_sums;
use crate::*;

struct Walk<'w> {
    array: MemoryId,
    sums: &'w FxHashMap<Value, (Var, i128)>,
    /// The elements below this have been written.
    front: u32,
}

/// A loop that goes round once for each value of its counter in a range, unless it leaves for good.
struct Sweep<'b> {
    counter: Var,
    start: u32,
    end: u32,
    body: &'b [Stmt],
}

pub fn drop_overwritten(module: &mut Module) {
    if !module.any(|inst| whole_store(module, inst).is_some()) {
        return;
    }
    let sums = constant_sums(module);
    module.edit_blocks(|module, block| {
        let is_overwritten = |at: &usize| {
            let Stmt::Inst(inst) = &block.stmts[*at] else { return false };
            let Some((array, _)) = whole_store(module, inst) else { return false };
            let len = module.memory(array).ty.parts();
            let mut walk = Walk { array, sums: &sums, front: 0 };
            block.stmts[at + 1..].iter().map_while(|stmt| walk.pass(stmt)).any(|front| front >= len)
        };
        let dropped: Vec<_> = (0..block.stmts.len()).filter(is_overwritten).collect();
        let mut places = 0..;
        block.stmts.retain(|_| places.next().is_some_and(|at| dropped.binary_search(&at).is_err()));
    });
}

impl Walk<'_> {
    /// The front after a statement. `None` if the first value may be read in it, or wherever it jumps to.
    fn pass(&mut self, stmt: &Stmt) -> Option<u32> {
        match stmt {
            Stmt::Inst(inst) if self.reads_ahead(inst, None) => return None,
            Stmt::Inst(Inst { op: Op::Store(access), .. }) if *access == Access::whole(self.array) => return None,
            Stmt::Inst(inst) => self.front += u32::from(self.written(inst) == Some(Value::u32(self.front))),
            Stmt::If { .. } => return None,
            Stmt::Scope { label, body, .. } => {
                let sweep = self.sweep(*label, body).filter(|sweep| {
                    let writes = |stmt: &Stmt| matches!(stmt, Stmt::Inst(it) if self.written(it) == Some(Value::Var(sweep.counter)));
                    sweep.start <= self.front && sweep.body.iter().any(writes)
                });
                let leaves = body.targets().iter().any(|target| target != label);
                if leaves || contains(stmt, |inst| self.reads_ahead(inst, sweep.as_ref())) {
                    return None;
                }
                self.front = sweep.map_or(self.front, |sweep| sweep.end.max(self.front));
            }
        }
        Some(self.front)
    }

    /// The index of the element that an instruction is sure to write, whole.
    fn written(&self, inst: &Inst) -> Option<Value> {
        let is_store = inst.op == Op::Store(Access::element(self.array)) && inst.args[0] == Value::TRUE;
        is_store.then(|| inst.args[1])
    }

    fn reads_ahead(&self, inst: &Inst, sweep: Option<&Sweep>) -> bool {
        let is_behind = |index: &Value| match (index.bits(), self.sums.get(index), sweep) {
            (Some(index), ..) => index < self.front.into(),
            (_, Some(&(from, term)), Some(sweep)) => {
                from == sweep.counter && (-i128::from(sweep.start)..0).contains(&term)
            }
            _ => false,
        };
        matches!(&inst.op, Op::Load(access)
            if access.memory == self.array && !(access.steps.first() == Some(&Step::Index) && is_behind(&inst.args[1])))
    }

    /// The loop that is all of a scope. A long one is none, since it may be left early after a panic.
    fn sweep<'b>(&self, done: Label, scope: &'b Block) -> Option<Sweep<'b>> {
        let Exit::Loop(a_loop) = &scope.exit else { return None };
        let [Stmt::Inst(test), Stmt::If { condition, when: false, .. }, body @ ..] = &a_loop.body.stmts[..] else {
            return None;
        };
        let (Op::Less, &[Value::Var(counter), Value::Const(Scalar::U32, end)]) = (&test.op, &test.args[..]) else {
            return None;
        };
        let at = a_loop.params.iter().position(|param| *param == counter)?;
        let Exit::Jump(again, next) = &a_loop.body.exit else { return None };
        let runs_through = |stmt: &Stmt| match stmt {
            Stmt::Inst(_) => true,
            Stmt::If { .. } => false,
            Stmt::Scope { body, .. } => !body.targets().iter().any(|label| [done, a_loop.label].contains(label)),
        };
        let is_sweep = test.result.map(Value::Var) == Some(*condition)
            && *again == a_loop.label
            && self.sums.get(&next[at]) == Some(&(counter, 1))
            && !a_loop.may_run_long()
            && scope.stmts.iter().chain(body).all(runs_through);
        is_sweep.then_some(Sweep { counter, start: a_loop.initial[at].bits()? as u32, end: end as u32, body })
    }
}
