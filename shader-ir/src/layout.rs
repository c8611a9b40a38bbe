//! How the host lays a type out. Its parts match those of the type in the IR.

use std::rc::Rc;

use crate::{Scalar, Type};

#[derive(Debug, PartialEq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    pub kind: Kind,
}

#[derive(Debug, PartialEq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Kind {
    /// It may be wider or narrower than the IR's, if it is a discriminant.
    Scalar(Scalar),
    Vector(Scalar, u32),
    Array(Rc<Layout>, u32),
    Struct(Vec<Field>),
    /// The discriminant and the fields of every variant, and each variant's discriminant and number of fields.
    Enum(Vec<Field>, Vec<(u32, u32)>),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct Field {
    pub offset: u32,
    pub layout: Rc<Layout>,
}

impl Layout {
    pub fn scalar(scalar: Scalar) -> Rc<Self> {
        Rc::new(Self { size: scalar.bytes(), align: scalar.bytes(), kind: Kind::Scalar(scalar) })
    }

    /// Lays fields out as `repr(C)` does, from the offset `start`. Returns them, their end, and their alignment.
    pub fn place(start: u32, layouts: impl IntoIterator<Item = Rc<Self>>) -> (Vec<Field>, u32, u32) {
        let mut fields = Vec::new();
        let mut end = start;
        let mut align = 1;
        for layout in layouts {
            let offset = end.next_multiple_of(layout.align);
            (end, align) = (offset.saturating_add(layout.size).min(1 << 31), align.max(layout.align));
            fields.push(Field { offset, layout });
        }
        (fields, end, align)
    }

    pub fn of_struct(layouts: impl IntoIterator<Item = Rc<Self>>, least_align: u32) -> Rc<Self> {
        let (fields, end, align) = Self::place(0, layouts);
        let align = align.max(least_align);
        Rc::new(Self { size: end.next_multiple_of(align), align, kind: Kind::Struct(fields) })
    }

    /// Lays a type out with no more padding than its numbers need, so that an array of them is as on the host. An empty
    /// array has no layout, since it has no element for a failed index to fall back on.
    pub fn packed(ty: &Type) -> Option<Rc<Self>> {
        let (size, align, kind) = match ty {
            Type::Scalar(scalar) => return Some(Self::scalar(*scalar)),
            Type::Vector(lane, len) => (lane.bytes() * len, lane.bytes(), Kind::Vector(*lane, *len)),
            Type::Array(_, 0) | Type::Pointer => return None,
            Type::Array(element, len) => {
                let element = Self::packed(element)?;
                (element.size.checked_mul(*len)?, element.align, Kind::Array(element, *len))
            }
            Type::Struct(fields) => {
                return Some(Self::of_struct(fields.iter().map(Self::packed).collect::<Option<Vec<_>>>()?, 1));
            }
        };
        Some(Rc::new(Self { size, align, kind }))
    }

    /// A struct whose fields have been placed.
    pub fn of_fields(fields: Vec<Field>) -> Rc<Self> {
        let size = fields.iter().map(|field| field.offset + field.layout.size).fold(0, u32::max);
        let align = fields.iter().map(|field| field.layout.align).fold(1, u32::max);
        Rc::new(Self { size, align, kind: Kind::Struct(fields) })
    }

    /// The offset and the layout of a field, of a lane, or of an element.
    pub fn part(&self, index: u32) -> (u32, Rc<Self>) {
        match &self.kind {
            Kind::Struct(fields) | Kind::Enum(fields, _) => {
                (fields[index as usize].offset, fields[index as usize].layout.clone())
            }
            Kind::Array(element, _) => (index * element.size, element.clone()),
            Kind::Vector(lane, _) | Kind::Scalar(lane) => (index * lane.bytes(), Self::scalar(*lane)),
        }
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match &self.kind {
                Kind::Array(element, _) => element.any(test),
                Kind::Struct(fields) | Kind::Enum(fields, _) => fields.iter().any(|field| field.layout.any(test)),
                _ => false,
            }
    }
}
