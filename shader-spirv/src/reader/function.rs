//! The functions of a module that was read.

use std::sync::Arc;

use rspirv::grammar::reflect::is_block_terminator;

use super::{Id, Located, SpirvError, SpirvErrorKind as Kind};
use crate::{Op, Operand, SpirVInstruction};

/// A function in a module that was read.
#[derive(Clone, Debug)]
pub struct FunctionInfo {
    id: Id,
    instructions: Vec<Arc<Located>>,
    callees: Vec<Id>,
}

impl FunctionInfo {
    /// The function's id.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Every instruction from `OpFunction` to `OpFunctionEnd`.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = &SpirVInstruction> {
        self.instructions.iter().map(|located| &located.instruction)
    }

    /// The functions that this one calls directly, in the order of their ids.
    pub fn callees(&self) -> &[Id] {
        &self.callees
    }

    /// Reads the function `id`, whose `OpFunction` is the first of `instructions`. `end` is the module's length.
    pub(super) fn read(id: Id, instructions: &[Arc<Located>], end: usize) -> Result<Self, SpirvError> {
        let mut place = Place::Parameters;
        let mut callees = Vec::new();
        for (index, located) in instructions.iter().enumerate().skip(1) {
            place = place.after(located).map_err(|rule| Kind::Malformed(rule).at(located.offset))?;
            match (located.opcode, located.operands.first()) {
                (Op::FunctionCall, Some(Operand::IdRef(callee))) => callees.push(Id(*callee)),
                (Op::FunctionEnd, _) => {
                    callees.sort_unstable();
                    callees.dedup();
                    return Ok(Self { id, instructions: instructions[..=index].to_vec(), callees });
                }
                _ => {}
            }
        }
        Err(Kind::Truncated.at(end))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Parameters,
    InBlock,
    /// After an unknown instruction, which may have been a terminator.
    PerhapsInBlock,
    BetweenBlocks,
}

impl Place {
    /// Where `instruction` leaves off, or the rule that it breaks.
    fn after(self, instruction: &SpirVInstruction) -> Result<Self, &'static str> {
        match instruction.opcode {
            _ if instruction.is_unknown() => Ok(Self::PerhapsInBlock),
            Op::Line | Op::NoLine => Ok(self),
            Op::Function => Err("a function ends before the next begins"),
            Op::Label | Op::FunctionEnd if self == Self::InBlock => Err("every block ends in a terminator"),
            Op::Label | Op::FunctionEnd => Ok(Self::InBlock),
            Op::FunctionParameter if self == Self::Parameters => Ok(self),
            Op::FunctionParameter => Err("a function's parameters come before its blocks"),
            // Debug information may stand outside blocks.
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => Ok(self),
            op if op.is_type() || op.is_constant() => Err("types and constants are declared outside functions"),
            _ if matches!(self, Self::Parameters | Self::BetweenBlocks) => Err("every block starts with a label"),
            op if is_block_terminator(op) => Ok(Self::BetweenBlocks),
            _ => Ok(Self::InBlock),
        }
    }
}
