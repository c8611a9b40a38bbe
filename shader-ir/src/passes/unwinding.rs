//! What follows a panic in the twin. An invocation that has panicked runs on with zeros and writes nothing, so other
//! invocations can miss its writes, be handed its zeros, or run a loop that its assertion was meant to guard. This pass
//! keeps that from hiding the panic or hanging the device:
//!
//! - The invocation claims the report before anything by which another could notice.
//! - It leaves any loop that may run long.
//! - A loop that no counter ends, or whose end depends on other invocations, *polls* the report now and then. Once
//!   there is a panic in it, or the host's request to stop, the invocation is stopped as if it had panicked itself.
//! - A loop that the whole workgroup runs together is left together, or some would miss the barriers that the others
//!   come to. They learn of a panic at a barrier, so a loop that polls *meets* at one now and then.

use super::claims;
use super::loop_exits::{self, Destination, Leave};
use super::uniformity::{Lanes, Uniformity};
use crate::*;

/// `workgroup` is present if the invocations of a workgroup must keep together, for the sake of its barriers.
pub fn unwind(module: &mut Module, workgroup: Option<&Uniformity>) {
    let others = dependence_on_others(module);
    let can_panic = module.any(|inst| matches!(inst.op, Op::Check(_)));
    loop_exits::insert(module, |a_loop| {
        let polls = a_loop.trips.is_none() || can_panic && !others.is_uniform_loop(a_loop.label);
        if !polls && !can_panic {
            return Vec::new();
        }
        let has_barrier = a_loop.body.any(|inst| inst.op.is_barrier());
        let is_shared = workgroup.is_some_and(|found| has_barrier || found.is_uniform_loop(a_loop.label));
        let repeats = polls || has_barrier || a_loop.body.any(claims::may_panic);
        let leave = |first: &[Unwind], test, when, to| {
            let first = first.iter().copied().map(Op::Unwind).collect();
            Leave { first, test: Op::Unwind(test), when, repeats, to }
        };
        let together = |first| leave(first, Unwind::WorkgroupGoesOn, false, Destination::Return);
        let poll: &[_] = if polls { &[Unwind::Poll] } else { &[] };
        if !is_shared {
            vec![leave(poll, Unwind::IsAlive, false, Destination::Nearest)]
        } else if !polls || always_waits(a_loop) {
            vec![together(poll)]
        } else if has_barrier || !a_loop.body.any(|inst| inst.op == Op::AssumeUniform) {
            vec![together(&[Unwind::Poll, Unwind::Meet])]
        } else {
            // Those who wait for one value may see it in different iterations, so they can't meet on the way.
            vec![leave(poll, Unwind::IsOverdue, true, Destination::Nearest), together(&[])]
        }
    });
    if can_panic {
        claims::insert(module);
    }
}

/// Whether every iteration passes a barrier.
fn always_waits(a_loop: &Loop) -> bool {
    let may_skip_rest = |stmt: &Stmt| match stmt {
        Stmt::Inst(_) => false,
        Stmt::If { body, .. } | Stmt::Scope { body, .. } => body.targets().contains(&a_loop.label),
    };
    let mut always_run = a_loop.body.stmts.iter().take_while(|stmt| !may_skip_rest(stmt));
    always_run.any(|stmt| matches!(stmt, Stmt::Inst(inst) if inst.op.is_barrier()))
}

/// Here a value varies if another invocation had a part in it.
fn dependence_on_others(module: &Module) -> Uniformity {
    let is_synchronized = module.any(|inst| matches!(inst.op, Op::Barrier(_)) || inst.op.atomic().is_some());
    Uniformity::of(module, &|inst| {
        let is_from_others = match &inst.op {
            Op::Atomic(..) | Op::Subgroup(_) | Op::Derivative(_) => true,
            Op::Load(access) => is_synchronized && module.memory(access.memory).is_written_by_others(),
            Op::Image(Image::Load, ..) => is_synchronized,
            Op::Image(op, ..) => op.atomic().is_some(),
            _ => false,
        };
        is_from_others.then_some(Lanes::ALL)
    })
}
