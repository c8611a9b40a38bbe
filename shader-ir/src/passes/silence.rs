//! Drops the checks and the prints, for a module that reports nothing.

use crate::{Inst, Module, Op, Stmt};

pub fn drop_reports(module: &mut Module) {
    let is_report = |stmt: &Stmt| matches!(stmt, Stmt::Inst(Inst { op: Op::Check(_) | Op::Print(_), .. }));
    for function in &mut module.functions {
        function.body.visit_blocks_mut(&mut |block| block.stmts.retain(|stmt| !is_report(stmt)));
    }
}
