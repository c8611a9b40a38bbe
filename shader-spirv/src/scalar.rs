//! Scalar types, and how their values are encoded as literals.

use crate::{Op, Operand};

/// A scalar type of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScalarType {
    Bool,
    Int {
        width: u32,
        signed: bool,
    },
    /// An IEEE 754 float of 16, 32 or 64 bits.
    Float {
        width: u32,
    },
    /// A float in another encoding, such as bfloat16.
    OtherFloat {
        width: u32,
    },
}

impl ScalarType {
    /// The scalar type that an instruction declares, if it declares one.
    pub(crate) fn declared_by(opcode: Op, operands: &[Operand]) -> Option<Self> {
        use Operand::LiteralBit32 as Number;
        match (opcode, operands) {
            (Op::TypeBool, []) => Some(Self::Bool),
            (Op::TypeInt, &[Number(width @ 1..=64), Number(sign)]) => Some(Self::Int { width, signed: sign != 0 }),
            (Op::TypeFloat, &[Number(width @ (16 | 32 | 64))]) => Some(Self::Float { width }),
            (Op::TypeFloat, &[Number(width @ 1..=64), ..]) => Some(Self::OtherFloat { width }),
            _ => None,
        }
    }

    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int { width, .. } | Self::Float { width } | Self::OtherFloat { width } => width,
        }
    }

    /// `bits` with everything past the type's width cleared.
    pub(crate) fn truncate(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.width()))
    }

    /// The low bits of `bits`, read as two's complement.
    pub(crate) fn sign_extend(self, bits: u64) -> i64 {
        let spare = 64 - self.width();
        (bits << spare).cast_signed() >> spare
    }

    /// The literal for `bits`. SPIR-V pads a signed integer with its sign, and everything else with zeros.
    pub(crate) fn literal(self, bits: u64) -> Operand {
        let padded = match self {
            Self::Int { signed: true, .. } => self.sign_extend(bits).cast_unsigned(),
            _ => self.truncate(bits),
        };
        if self.width() > 32 { Operand::LiteralBit64(padded) } else { Operand::LiteralBit32(padded as u32) }
    }

    /// The opcode and the operands of the plain constant for `bits`.
    pub(crate) fn constant(self, bits: u64) -> (Op, Vec<Operand>) {
        match self {
            Self::Bool if bits == 0 => (Op::ConstantFalse, vec![]),
            Self::Bool => (Op::ConstantTrue, vec![]),
            _ => (Op::Constant, vec![self.literal(bits)]),
        }
    }
}
