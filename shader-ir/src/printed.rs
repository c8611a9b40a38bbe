//! How a value is printed. Its parts match those of the type in the IR.

use std::rc::Rc;

use crate::Scalar;
use crate::Type;

#[derive(Clone, Debug, PartialEq)]
pub enum Printed {
    Scalar(Scalar),
    /// A 64-bit integer that is held as two words.
    Halves(Scalar),
    Vector(String, Scalar, u32),
    Matrix(String, Rc<Printed>, u32),
    /// It prints as a vector, and is a struct.
    Quaternion(String, Scalar),
    Array(Rc<Printed>, u32),
    Tuple(Vec<Printed>),
    Ref(Type, Rc<Printed>),
    Struct(Variant),
    Enum(Vec<(u32, Variant)>),
    /// A value that can't be shown, by the name of its type.
    Hidden(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: Rc<str>,
    pub fields: Vec<(Option<Rc<str>>, Printed)>,
}

impl Printed {
    /// How each part of the value is printed. A scalar, a reference and a hidden value have no parts.
    pub fn parts(&self) -> Vec<Self> {
        let fields = |variant: &Variant| variant.fields.iter().map(|(_, field)| field.clone()).collect::<Vec<_>>();
        match self {
            Self::Vector(_, lane, len) => vec![Self::Scalar(*lane); *len as usize],
            Self::Halves(_) => vec![Self::Scalar(Scalar::U32); 2],
            Self::Quaternion(_, lane) => vec![Self::Scalar(*lane); 4],
            Self::Matrix(_, part, len) | Self::Array(part, len) => vec![(**part).clone(); *len as usize],
            Self::Tuple(parts) => parts.clone(),
            Self::Struct(variant) => fields(variant),
            Self::Enum(variants) => {
                [Self::Scalar(Scalar::U32)].into_iter().chain(variants.iter().flat_map(|(_, it)| fields(it))).collect()
            }
            Self::Scalar(_) | Self::Ref(..) | Self::Hidden(_) => Vec::new(),
        }
    }

    /// The name of the first type in it that can't be shown.
    pub fn hidden(&self) -> Option<String> {
        match self {
            Self::Hidden(name) => Some(name.clone()),
            Self::Ref(_, inner) | Self::Array(inner, _) => inner.hidden(),
            _ => self.parts().iter().find_map(Self::hidden),
        }
    }
}
