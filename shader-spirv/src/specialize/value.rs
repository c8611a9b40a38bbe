//! The values that the host gives to specialization constants.

use std::fmt;

use crate::float16;
use crate::scalar::ScalarType;

macro_rules! specialization_constant {
    ($($variant:ident($ty:ty) = $doc:literal,)*) => {
        /// The value of a specialization constant. `into()` makes one of a Rust scalar.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum SpecializationConstant {
            $( #[doc = $doc] $variant($ty), )*
            /// A 16-bit float, by its bits.
            F16(u16),
        }

        $(impl From<$ty> for SpecializationConstant {
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        })*

        impl fmt::Display for SpecializationConstant {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $( Self::$variant(value) => write!(f, "{value:?}"), )*
                    Self::F16(bits) => write!(f, "{:?}", float16::to_f64(*bits)),
                }
            }
        }
    };
}

specialization_constant! {
    Bool(bool) = "A bool.",
    I8(i8) = "A signed 8-bit integer.",
    I16(i16) = "A signed 16-bit integer.",
    I32(i32) = "A signed 32-bit integer.",
    I64(i64) = "A signed 64-bit integer.",
    U8(u8) = "An unsigned 8-bit integer.",
    U16(u16) = "An unsigned 16-bit integer.",
    U32(u32) = "An unsigned 32-bit integer.",
    U64(u64) = "An unsigned 64-bit integer.",
    F32(f32) = "A 32-bit float.",
    F64(f64) = "A 64-bit float.",
}

/// A scalar with its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar {
    pub(super) ty: ScalarType,
    /// Nothing is set past the type's width.
    pub(super) bits: u64,
}

impl Scalar {
    pub(super) fn new(ty: ScalarType, bits: u64) -> Self {
        Self { ty, bits: ty.truncate(bits) }
    }

    /// The float of type `ty` nearest to `value`.
    pub(super) fn from_float(ty: ScalarType, value: f64) -> Option<Self> {
        let bits = match ty {
            ScalarType::Float { width: 16 } => float16::from_f64(value).into(),
            ScalarType::Float { width: 32 } => (value as f32).to_bits().into(),
            ScalarType::Float { .. } => value.to_bits(),
            _ => return None,
        };
        Some(Self::new(ty, bits))
    }

    /// The float of type `ty` nearest to `value`.
    pub(super) fn from_integer(ty: ScalarType, value: i128) -> Option<Self> {
        // Going through f64 would round twice.
        Self::from_float(ty, if ty.width() == 32 { (value as f32).into() } else { value as f64 })
    }

    /// The bits as two's complement, whatever the type's signedness.
    pub(super) fn signed(self) -> i64 {
        self.ty.sign_extend(self.bits)
    }

    /// The value of a float.
    pub(super) fn float(self) -> Option<f64> {
        match self.ty {
            ScalarType::Float { width: 16 } => Some(float16::to_f64(self.bits as u16)),
            ScalarType::Float { width: 32 } => Some(f32::from_bits(self.bits as u32).into()),
            ScalarType::Float { .. } => Some(f64::from_bits(self.bits)),
            _ => None,
        }
    }

    /// The value of an integer, or a bool as 0 or 1.
    pub(super) fn integer(self) -> Option<i128> {
        match self.ty {
            ScalarType::Int { signed: true, .. } => Some(self.signed().into()),
            ScalarType::Int { .. } | ScalarType::Bool => Some(self.bits.into()),
            _ => None,
        }
    }

    /// Whether the value can stand for one of type `ty` as it is. Signedness does not matter.
    pub(super) fn fits(self, ty: ScalarType) -> bool {
        match (self.ty, ty) {
            (ScalarType::Int { width: own, .. }, ScalarType::Int { width, .. }) => own == width,
            (ScalarType::Int { width: own, .. }, ScalarType::OtherFloat { width }) => own == width,
            _ => self.ty == ty,
        }
    }

    /// The value converted to `ty` as by Rust's `as`. Any number but zero is true.
    pub(super) fn cast(self, ty: ScalarType) -> Option<Self> {
        if self.fits(ty) {
            return Some(Self::new(ty, self.bits));
        }
        let bits = match (ty, self.float()) {
            (ScalarType::Bool, Some(float)) => (float != 0.0).into(),
            (ScalarType::Bool, None) => (self.bits != 0).into(),
            (ScalarType::Int { width, signed }, Some(float)) => {
                let least = if signed { -(1 << (width - 1)) } else { 0 };
                (float as i128).clamp(least, least + (1 << width) - 1) as u64
            }
            (ScalarType::Int { .. }, None) => self.integer()? as u64,
            (_, Some(float)) => return Self::from_float(ty, float),
            (_, None) => return Self::from_integer(ty, self.integer()?),
        };
        Some(Self::new(ty, bits))
    }
}

impl From<SpecializationConstant> for Scalar {
    fn from(value: SpecializationConstant) -> Self {
        use SpecializationConstant as S;
        let signed = |width, value: i64| Self::new(ScalarType::Int { width, signed: true }, value.cast_unsigned());
        let unsigned = |width, bits: u64| Self::new(ScalarType::Int { width, signed: false }, bits);
        let float = |width, bits: u64| Self::new(ScalarType::Float { width }, bits);
        match value {
            S::Bool(value) => Self::new(ScalarType::Bool, value.into()),
            S::I8(value) => signed(8, value.into()),
            S::I16(value) => signed(16, value.into()),
            S::I32(value) => signed(32, value.into()),
            S::I64(value) => signed(64, value),
            S::U8(value) => unsigned(8, value.into()),
            S::U16(value) => unsigned(16, value.into()),
            S::U32(value) => unsigned(32, value.into()),
            S::U64(value) => unsigned(64, value),
            S::F16(bits) => float(16, bits.into()),
            S::F32(value) => float(32, value.to_bits().into()),
            S::F64(value) => float(64, value.to_bits()),
        }
    }
}

impl From<Scalar> for SpecializationConstant {
    /// A float in another encoding than IEEE 754's comes out as its bits.
    fn from(Scalar { ty, bits }: Scalar) -> Self {
        match (ty, ty.width()) {
            (ScalarType::Bool, _) => Self::Bool(bits != 0),
            (ScalarType::Float { .. }, 16) => Self::F16(bits as u16),
            (ScalarType::Float { .. }, 32) => Self::F32(f32::from_bits(bits as u32)),
            (ScalarType::Float { .. }, _) => Self::F64(f64::from_bits(bits)),
            (ScalarType::Int { signed: true, .. }, width) => match (width, ty.sign_extend(bits)) {
                (..=8, value) => Self::I8(value as i8),
                (9..=16, value) => Self::I16(value as i16),
                (17..=32, value) => Self::I32(value as i32),
                (_, value) => Self::I64(value),
            },
            (_, ..=8) => Self::U8(bits as u8),
            (_, 9..=16) => Self::U16(bits as u16),
            (_, 17..=32) => Self::U32(bits as u32),
            _ => Self::U64(bits),
        }
    }
}
