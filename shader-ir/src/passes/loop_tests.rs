//! Leaves nothing ahead of a loop's first test but what the test needs. If-conversion moves a counter's step there, and
//! Mesa then turns the loop round and keeps both the old and the new value of everything that it had moved.

use rustc_hash::FxHashSet;

use crate::*;

pub fn put_first(module: &mut Module) {
    module.edit_blocks(|_, block| {
        if let Exit::Loop(a_loop) = &mut block.exit {
            sink_past_test(&mut a_loop.body.stmts);
        }
    });
}

fn sink_past_test(stmts: &mut Vec<Stmt>) {
    let test = stmts.iter().take_while(|stmt| matches!(stmt, Stmt::Inst(_))).count();
    let Some(Stmt::If { condition, body, .. }) = stmts.get(test).filter(|_| test > 1) else { return };
    let mut needed = FxHashSet::from_iter([*condition]);
    body.visit_operands(&mut |value| _ = needed.insert(value));
    let mut ahead = Vec::new();
    let mut behind = Vec::new();
    for stmt in stmts.drain(..=test).rev() {
        match &stmt {
            Stmt::Inst(Inst { op, result: Some(var), .. }) if op.is_pure() && !needed.contains(&Value::Var(*var)) => {
                behind.push(stmt);
                continue;
            }
            Stmt::Inst(inst) => needed.extend(&inst.args),
            Stmt::If { .. } | Stmt::Scope { .. } => {}
        }
        ahead.push(stmt);
    }
    stmts.splice(0..0, ahead.into_iter().rev().chain(behind.into_iter().rev()));
}
