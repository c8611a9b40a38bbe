//! The scalar types, which every stage shares.

use std::fmt;

use crate::MatrixType;

/// A type that is built into the language. The IR has only those that fit in one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Scalar {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
    Usize,
    Isize,
    Char,
    /// `str`. A value is an index into the shader's table of literals.
    Str,
    U128,
    I128,
    /// A whole cooperative matrix. Only its own operations look inside, and its one constant is zero.
    Matrix(MatrixType),
}

use Scalar::*;

const NAMES: [(Scalar, &str); 18] = [
    (Bool, "bool"),
    (U8, "u8"),
    (I8, "i8"),
    (U16, "u16"),
    (I16, "i16"),
    (U32, "u32"),
    (I32, "i32"),
    (U64, "u64"),
    (I64, "i64"),
    (F16, "f16"),
    (F32, "f32"),
    (F64, "f64"),
    (Usize, "usize"),
    (Isize, "isize"),
    (Char, "char"),
    (Str, "str"),
    (U128, "u128"),
    (I128, "i128"),
];

impl Scalar {
    pub fn named(name: &str) -> Option<Self> {
        if name.len() > 5 {
            return None;
        }
        NAMES.iter().find(|(_, known)| *known == name).map(|(scalar, _)| *scalar)
    }

    pub fn bits(self) -> u32 {
        match self {
            Bool => 1,
            U8 | I8 => 8,
            U16 | I16 | F16 => 16,
            U32 | I32 | F32 | Usize | Isize | Char | Str | Matrix(_) => 32,
            U64 | I64 | F64 => 64,
            U128 | I128 => 128,
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64 | I128 | Isize)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, U8 | U16 | U32 | U64 | U128 | Usize)
    }

    pub fn is_int(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub fn is_float(self) -> bool {
        matches!(self, F16 | F32 | F64)
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Matrix(_))
    }

    pub fn int(bits: u32, signed: bool) -> Self {
        match (bits, signed) {
            (..=8, false) => U8,
            (..=8, true) => I8,
            (16, false) => U16,
            (16, true) => I16,
            (64, false) => U64,
            (64, true) => I64,
            (128, false) => U128,
            (128, true) => I128,
            (_, false) => U32,
            (_, true) => I32,
        }
    }

    /// The integer of the same width with the given signedness.
    pub fn with_sign(self, signed: bool) -> Self {
        match self {
            Usize | Isize if signed => Isize,
            Usize | Isize => Usize,
            _ => Self::int(self.bits(), signed),
        }
    }

    pub fn is_size(self) -> bool {
        matches!(self, Usize | Isize)
    }

    /// The type that holds it on the GPU.
    pub fn machine(self) -> Self {
        match self {
            Usize | Char | Str => U32,
            Isize => I32,
            other => other,
        }
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> 64u32.saturating_sub(self.bits())
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let mask = i128::from(self.mask());
        if self.is_signed() { (-(mask >> 1) - 1, mask >> 1) } else { (0, mask) }
    }

    /// The integer that `bits` stand for.
    pub fn value_of(self, bits: u64) -> i128 {
        let shift = 64 - self.bits();
        if self.is_signed() { i128::from((bits << shift) as i64 >> shift) } else { i128::from(bits) }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Matrix(matrix) => matrix.fmt(f),
            _ => f.write_str(NAMES.iter().find(|(scalar, _)| scalar == self).expect("each scalar has a name").1),
        }
    }
}
