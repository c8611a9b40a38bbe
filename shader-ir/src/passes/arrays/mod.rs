//! Spares local arrays the stores of all their elements at once, which a driver spells out one by one.

mod copies;
mod fills;
mod overwritten;

pub use self::copies::forward_copies;
pub use self::fills::fill_by_loops;
pub use self::overwritten::drop_overwritten;
use crate::*;

/// The local array that an instruction stores whole, and the value.
fn whole_store(module: &Module, inst: &Inst) -> Option<(MemoryId, Value)> {
    match (&inst.op, &inst.args[..]) {
        (Op::Store(access), &[Value::TRUE, value]) if access.steps.is_empty() => {
            (module.memory(access.memory).kind == MemoryKind::Local).then_some((access.memory, value))
        }
        _ => None,
    }
}

/// Whether some instruction in a statement passes the test.
fn contains(stmt: &Stmt, test: impl Fn(&Inst) -> bool) -> bool {
    match stmt {
        Stmt::Inst(inst) => test(inst),
        Stmt::If { body, .. } | Stmt::Scope { body, .. } => body.any(test),
    }
}
