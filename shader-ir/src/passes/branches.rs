//! Puts neighbouring accesses that have one guard behind one branch. Each would otherwise get its own, and a driver
//! merges no accesses across a branch.
//!
//! ```text
//! v1 = load.m0.at(v0, i)             if v0 {
//! v2 = add(v1, 1)                        v1 = load.m0.at(true, i)
//! store.m0.at(v0, i, v2)                 v2 = add(v1, 1)
//!                                        store.m0.at(true, i, v2)
//!                                    }
//! ```

use rustc_hash::FxHashMap;

use crate::*;

/// How far back from a store the search goes.
const MAX_DISTANCE: usize = 128;

pub fn share(module: &mut Module) {
    let mut uses = vec![0; module.vars.len()];
    for function in &module.functions {
        function.body.visit_operands(&mut |value| {
            if let Value::Var(var) = value {
                uses[var.0 as usize] += 1;
            }
        });
    }
    module.edit_blocks(|module, block| {
        let mut later = Vec::new();
        while !block.stmts.is_empty() {
            let Some((guard, places)) = gather(module, &block.stmts, &uses) else {
                later.extend(block.stmts.pop());
                continue;
            };
            let moved: Vec<_> = places.into_iter().map(|place| block.stmts.remove(place)).collect();
            later.extend(module.write(|writer| {
                writer.when(guard, |writer| moved.into_iter().rev().for_each(|stmt| keep_unguarded(writer, stmt)));
            }));
        }
        later.reverse();
        block.stmts = later;
    });
}

fn keep_unguarded(writer: &mut Writer, stmt: Stmt) {
    let Stmt::Inst(mut inst) = stmt else { unreachable!("only instructions are gathered") };
    if inst.op.access().is_some() {
        inst.args[0] = Value::TRUE;
    }
    writer.keep(inst);
}

/// If the last statement is a store that can share its branch: its guard, and the places of all that go behind it, from
/// the last to the first.
fn gather(module: &Module, stmts: &[Stmt], uses: &[u32]) -> Option<(Value, Vec<usize>)> {
    let Stmt::Inst(Inst { op: Op::Store(_), args, .. }) = stmts.last()? else { return None };
    let guard = Some(args[0]).filter(|guard| guard.bits().is_none())?;
    let mut places = Vec::new();
    let mut accesses = 0;
    let mut uses_inside = FxHashMap::<Value, u32>::default();
    let mut has_passed_a_read = false;
    for (place, stmt) in stmts.iter().enumerate().rev().take(MAX_DISTANCE) {
        let Stmt::Inst(inst) = stmt else { break };
        let is_only_for_them =
            |var: Var| Value::Var(var) != guard && uses_inside.get(&Value::Var(var)) == Some(&uses[var.0 as usize]);
        let moves = match &inst.op {
            Op::Store(_) if inst.args[0] == guard && !has_passed_a_read => true,
            Op::Load(access) => {
                let moves = inst.args[0] == guard && inst.result.is_some_and(is_only_for_them);
                has_passed_a_read |= !moves && module.memory(access.memory).kind.is_writable();
                moves
            }
            op if op.is_pure() => inst.result.is_some_and(is_only_for_them),
            _ => break,
        };
        if moves {
            places.push(place);
            accesses += u32::from(inst.op.access().is_some());
            inst.args.iter().for_each(|arg| *uses_inside.entry(*arg).or_default() += 1);
        }
    }
    (accesses > 1).then_some((guard, places))
}
