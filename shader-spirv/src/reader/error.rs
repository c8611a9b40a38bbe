//! What can be wrong with a module that is read.

use std::fmt;

use super::Id;
use crate::header::Header;
use crate::{Op, SpecializationConstant, SpirVType};

/// A fault in a module, and where it is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpirvError {
    /// The offset in words of the instruction or header word at fault; the module's length if something is missing.
    pub offset: usize,
    /// What is wrong.
    pub kind: SpirvErrorKind,
}

/// The cause of a [`SpirvError`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpirvErrorKind {
    /// The module ends inside a word, its header, an instruction or a function.
    Truncated,
    /// The first word is this, and not SPIR-V's magic number.
    NotSpirv(u32),
    /// The version word is this, which is no version from 1.0 to 1.6.
    UnsupportedVersion(u32),
    /// The id bound is this: zero, or past the specification's limit.
    BadBound(u32),
    /// The grammar has no such opcode.
    UnknownOpcode(u32),
    /// An instruction's operands do not fit its opcode.
    BadOperands {
        /// The instruction's opcode.
        opcode: Op,
        /// What is wrong with them.
        reason: String,
    },
    /// This id is zero, or not below the bound.
    IdOutOfBounds(u32),
    /// The id is defined twice.
    DuplicateId(Id),
    /// The id is used and never defined.
    UndefinedId(Id),
    /// A type or a constant uses this id before its definition, as any that contains itself must.
    ForwardReference(Id),
    /// An id stands for the wrong kind of thing.
    WrongKindOfId {
        /// The id.
        id: Id,
        /// What it should be.
        expected: &'static str,
    },
    /// The module breaks this rule of the specification.
    Malformed(&'static str),
    /// Reading the module would take memory out of all proportion to its size, for this reason.
    TooComplex(&'static str),
    /// No constant has this `SpecId`.
    UnknownSpecId(u32),
    /// The value given for a specialization constant is not of its type.
    SpecTypeMismatch {
        /// The constant's `SpecId`.
        spec_id: u32,
        /// The constant's type.
        expected: SpirVType,
        /// The value given.
        given: SpecializationConstant,
    },
    /// This specialization constant has no plain equivalent, as an operation on pointers has none.
    Unfoldable(Id),
}

impl SpirvErrorKind {
    pub(crate) fn at(self, offset: usize) -> SpirvError {
        SpirvError { offset, kind: self }
    }
}

impl fmt::Display for SpirvErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => f.write_str("the module is cut short"),
            Self::NotSpirv(word) => write!(f, "this is not a SPIR-V binary: {word:#010x} is not the magic number"),
            Self::UnsupportedVersion(word) => write!(f, "{word:#010x} is not a SPIR-V version from 1.0 to 1.6"),
            Self::BadBound(bound) => write!(f, "the id bound is {bound}, and must be 1 to {}", Header::MAX_BOUND),
            Self::UnknownOpcode(opcode) => write!(f, "unknown opcode {opcode}"),
            Self::BadOperands { opcode, reason } => write!(f, "Op{opcode:?} has {reason}"),
            Self::IdOutOfBounds(id) => write!(f, "id {id} is zero or not below the module's bound"),
            Self::DuplicateId(id) => write!(f, "{id} is defined twice"),
            Self::UndefinedId(id) => write!(f, "{id} is used and never defined; is the module cut short?"),
            Self::ForwardReference(id) => {
                write!(f, "{id} is used before its definition; a type can contain itself only through a buffer address")
            }
            Self::WrongKindOfId { id, expected } => write!(f, "{id} is not {expected}"),
            Self::Malformed(rule) => write!(f, "malformed module: {rule}"),
            Self::TooComplex(reason) => write!(f, "the module is too complex: {reason}"),
            Self::UnknownSpecId(spec_id) => write!(f, "no specialization constant has SpecId {spec_id}"),
            Self::SpecTypeMismatch { spec_id, expected, given } => {
                write!(f, "SpecId {spec_id} has the type {expected}, and was given {given:?}")
            }
            Self::Unfoldable(id) => write!(f, "the specialization constant {id} cannot be folded to a plain one"),
        }
    }
}

impl fmt::Display for SpirvError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at word {}: {}", self.offset, self.kind)
    }
}

impl std::error::Error for SpirvError {}
