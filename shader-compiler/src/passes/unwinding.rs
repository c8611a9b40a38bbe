//! What follows a panic in the twin. An invocation that has panicked runs on with zeros and writes nothing, so other
//! invocations can miss its writes, or be handed its zeros. This pass keeps that from hiding the panic or hanging the
//! device:
//!
//! - The invocation *claims* the report before anything by which another could notice, such as a barrier. So a panic
//!   that only follows from it comes second.
//! - It leaves any loop that may run long. If the whole workgroup runs that loop together, it leaves together.
//! - A loop whose end depends on other invocations *polls* the report now and then, and ends once there is a panic in
//!   it. Those who wait may share a subgroup with the one that panicked, and then hold it up at its next branch. So
//!   in a module with such a loop, a panic is claimed before any branch.

use super::leave::{self, Destination, Leave};
use super::uniformity::{Lanes, Uniformity};
use crate::diagnostic::Span;
use crate::ir::*;

/// `workgroup` is present if the invocations of a workgroup must keep together, for the sake of its barriers.
pub fn unwind(module: &mut Module, workgroup: Option<&Uniformity>) {
    if !module.any(|inst| matches!(inst.op, Op::Check(_))) {
        return;
    }
    let others = dependence_on_others(module);
    let mut has_polls = false;
    leave::insert(module, |a_loop| {
        let polls = !others.is_uniform_loop(a_loop.label);
        has_polls |= polls;
        let is_shared = workgroup
            .is_some_and(|found| found.is_uniform_loop(a_loop.label) || a_loop.body.any(|it| it.op.is_barrier()));
        let (test, to) = match is_shared {
            true => (Unwind::WorkgroupGoesOn, Destination::Return),
            false => (Unwind::IsAlive, Destination::Nearest),
        };
        let repeats = polls || a_loop.body.any(|inst| may_panic(inst) || inst.op.is_barrier());
        let poll = Leave { test: Op::Unwind(Unwind::Poll), when: true, repeats: true, to: Destination::Nearest };
        polls.then_some(poll).into_iter().chain([Leave { test: Op::Unwind(test), when: false, repeats, to }]).collect()
    });
    for function in &mut module.functions {
        Claims { before_branches: has_polls }.block(&mut function.body, false);
    }
}

/// Here a value varies if another invocation had a part in it.
fn dependence_on_others(module: &Module) -> Uniformity {
    let is_synchronized = module.any(|inst| matches!(inst.op, Op::Barrier(_) | Op::Atomic(..)));
    Uniformity::of(module, &|inst| {
        let is_from_others = match &inst.op {
            Op::Atomic(..) | Op::Subgroup(_) | Op::Derivative(_) => true,
            Op::Load(access) => is_synchronized && module.memory(access.memory).is_written_by_others(),
            Op::Image(Image::Load, ..) => is_synchronized,
            _ => false,
        };
        is_from_others.then_some(Lanes::ALL)
    })
}

fn may_panic(inst: &Inst) -> bool {
    matches!(inst.op, Op::Check(_) | Op::Call(..))
}

struct Claims {
    before_branches: bool,
}

impl Claims {
    /// `is_due` says whether there may be a panic that has not been claimed.
    fn block(&self, block: &mut Block, mut is_due: bool) {
        let mut stmts = Vec::with_capacity(block.stmts.len());
        for mut stmt in std::mem::take(&mut block.stmts) {
            let needs_claim = match &stmt {
                Stmt::Inst(Inst { op: Op::Atomic(op, ..), .. }) => matches!(op, Atomic::Load | Atomic::CompareSwap),
                Stmt::Inst(Inst { op: Op::Call(..), .. }) | Stmt::If { .. } | Stmt::Scope { .. } => {
                    self.before_branches
                }
                Stmt::Inst(inst) => matches!(inst.op, Op::Barrier(_) | Op::Subgroup(_) | Op::Derivative(_)),
            };
            if needs_claim && std::mem::take(&mut is_due) {
                stmts.push(claim());
            }
            match &mut stmt {
                Stmt::Inst(inst) => is_due |= may_panic(inst),
                Stmt::If { body, .. } => self.block(body, is_due),
                Stmt::Scope { body, .. } => {
                    self.block(body, is_due);
                    is_due |= self.leaves_due(body);
                }
            }
            stmts.push(stmt);
        }
        if self.before_branches && std::mem::take(&mut is_due) {
            stmts.push(claim());
        }
        if let Exit::Loop(a_loop) = &mut block.exit {
            is_due |= self.leaves_due(&a_loop.body);
            self.block(&mut a_loop.body, is_due);
        }
        block.stmts = stmts;
    }

    fn leaves_due(&self, body: &Block) -> bool {
        !self.before_branches && body.any(may_panic)
    }
}

fn claim() -> Stmt {
    Stmt::Inst(Inst { result: None, op: Op::Unwind(Unwind::Claim), args: Vec::new(), span: Span::LIBRARY })
}
