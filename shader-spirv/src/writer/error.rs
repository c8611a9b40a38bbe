//! What can go wrong while building a module.

use std::fmt;

use crate::{Op, SpirVType};

/// A request that would make an invalid module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// SPIR-V has no such type.
    ImpossibleType {
        /// The innermost type at fault.
        ty: SpirVType,
        /// The rule that it breaks.
        rule: &'static str,
    },
    /// An id given as a type is not a type of this module.
    NotAType(u32),
    /// The type has no such constant.
    ImpossibleConstant {
        /// The id of the constant's type.
        ty: u32,
        /// The rule that the constant breaks.
        rule: &'static str,
    },
    /// This `SpecId` already belongs to a constant of another type or default.
    SpecIdTaken(u32),
    /// An instruction is longer than the 65,535 words that SPIR-V can encode.
    InstructionTooLong {
        /// The instruction's opcode.
        opcode: Op,
        /// Its length.
        words: usize,
    },
    /// A function has no block.
    EmptyFunction,
    /// The block with this label was opened and never terminated.
    UnterminatedBlock(u32),
    /// This label is the target of a branch, a merge or a phi, and its block was never opened.
    UnopenedBlock(u32),
    /// The block with this label was opened twice.
    ReopenedBlock(u32),
    /// This label or phi belongs to another function.
    ForeignId(u32),
    /// The phi with this id lacks exactly one incoming value for each predecessor of its block.
    PhiMismatch(u32),
    /// An instruction was added in a way that does not suit it.
    MisplacedInstruction {
        /// The instruction's opcode.
        opcode: Op,
        /// The rule that it breaks.
        rule: &'static str,
    },
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ImpossibleType { ty, rule } => write!(f, "impossible type `{ty}`: {rule}"),
            Self::NotAType(id) => write!(f, "%{id} is not a type of this module"),
            Self::ImpossibleConstant { ty, rule } => write!(f, "impossible constant of type %{ty}: {rule}"),
            Self::SpecIdTaken(id) => write!(f, "SpecId {id} already belongs to a constant of another type or default"),
            Self::InstructionTooLong { opcode, words } => {
                write!(f, "Op{opcode:?} would take {words} words, and an instruction holds at most 65535")
            }
            Self::EmptyFunction => f.write_str("a function needs at least one block"),
            Self::UnterminatedBlock(label) => write!(f, "block %{label} was opened and never terminated"),
            Self::UnopenedBlock(label) => write!(f, "block %{label} is referred to and was never opened"),
            Self::ReopenedBlock(label) => write!(f, "block %{label} was opened twice"),
            Self::ForeignId(id) => write!(f, "%{id} belongs to another function"),
            Self::PhiMismatch(id) => write!(f, "phi %{id} needs exactly one value for each predecessor of its block"),
            Self::MisplacedInstruction { opcode, rule } => write!(f, "misplaced Op{opcode:?}: {rule}"),
        }
    }
}

impl std::error::Error for BuildError {}
