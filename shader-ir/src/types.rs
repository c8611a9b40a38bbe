//! The types of values.

use std::rc::Rc;

use crate::Scalar;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u32),
    Array(Rc<Type>, u32),
    /// Also a tuple, and an enum: its discriminant, and then the fields of every variant.
    Struct(Rc<[Type]>),
    /// Exists only before specialization.
    Pointer,
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const U32: Self = Self::Scalar(Scalar::U32);

    pub fn unit() -> Self {
        Self::Struct(Rc::new([]))
    }

    /// The element of a scalar or a vector.
    pub fn as_lane(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) | Self::Vector(scalar, _) = self { Some(*scalar) } else { None }
    }

    #[track_caller]
    pub fn lane(&self) -> Scalar {
        let Some(lane) = self.as_lane() else { panic!("`{self}` is no scalar or vector") };
        lane
    }

    /// A scalar or a vector like this one, of another element.
    pub fn with_lane(&self, lane: Scalar) -> Self {
        if let Self::Vector(_, len) = self { Self::Vector(lane, *len) } else { Self::Scalar(lane) }
    }

    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Vector(..))
    }

    /// The number of lanes, elements or fields.
    pub fn parts(&self) -> u32 {
        match self {
            Self::Vector(_, len) | Self::Array(_, len) => *len,
            Self::Struct(fields) => fields.len() as u32,
            _ => 0,
        }
    }

    #[track_caller]
    pub fn part(&self, index: u32) -> Self {
        match self {
            Self::Vector(lane, _) => Self::Scalar(*lane),
            Self::Array(element, _) => (**element).clone(),
            Self::Struct(fields) if let Some(field) = fields.get(index as usize) => field.clone(),
            _ => panic!("`{self}` has no part {index}"),
        }
    }

    /// Whether some scalar in it passes the test.
    pub fn any_lane(&self, test: &impl Fn(Scalar) -> bool) -> bool {
        match self {
            Self::Scalar(lane) | Self::Vector(lane, _) => test(*lane),
            Self::Array(element, _) => element.any_lane(test),
            Self::Struct(fields) => fields.iter().any(|field| field.any_lane(test)),
            Self::Pointer => false,
        }
    }

    pub fn has_pointer(&self) -> bool {
        match self {
            Self::Array(element, _) => element.has_pointer(),
            Self::Struct(fields) => fields.iter().any(Self::has_pointer),
            other => *other == Self::Pointer,
        }
    }

    /// The number of scalars and vectors in it.
    pub fn leaves(&self) -> u64 {
        match self {
            Self::Array(element, len) => element.leaves().saturating_mul(u64::from(*len)),
            Self::Struct(fields) => fields.iter().map(Self::leaves).fold(0, u64::saturating_add),
            _ => 1,
        }
    }
}
