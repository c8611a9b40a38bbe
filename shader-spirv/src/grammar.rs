//! Constant-time access to rspirv's grammar, whose own look-up scans the whole table.

use std::sync::LazyLock;

use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, OperandKind};

use crate::Op;

/// The grammar of one opcode.
pub(crate) type Syntax = &'static Instruction<'static>;

static BY_OPCODE: LazyLock<Vec<Option<Syntax>>> = LazyLock::new(|| {
    let highest = INSTRUCTION_TABLE.iter().map(|syntax| syntax.opcode as usize).max().unwrap_or(0);
    let mut table = vec![None; highest + 1];
    for syntax in INSTRUCTION_TABLE.iter() {
        table[syntax.opcode as usize].get_or_insert(syntax);
    }
    table
});

/// The grammar of `opcode`, if it is a known one.
pub(crate) fn syntax(opcode: u32) -> Option<Syntax> {
    *BY_OPCODE.get(opcode as usize)?
}

/// Whether `op` yields a value: a result id that has a type.
pub(crate) fn yields_value(op: Op) -> bool {
    syntax(op as u32).and_then(|syntax| syntax.operands.first()).is_some_and(|o| o.kind == OperandKind::IdResultType)
}

/// Whether an instruction with `opcode` defines an id, for all that the grammar knows.
pub(crate) fn may_have_result(opcode: u32) -> bool {
    syntax(opcode).is_none_or(|syntax| syntax.operands.iter().any(|operand| operand.kind == OperandKind::IdResult))
}
