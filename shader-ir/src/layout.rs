//! How the host lays a type out. Its parts match those of the type in the IR.

use std::rc::Rc;

use crate::Scalar;

#[derive(Debug, PartialEq)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    pub kind: Kind,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// It may be wider or narrower than the IR's, if it is a discriminant.
    Scalar(Scalar),
    Vector(Scalar, u32),
    Array(Rc<Layout>, u32),
    Struct(Vec<Field>),
    /// The discriminant and the fields of every variant, and each variant's discriminant and number of fields.
    Enum(Vec<Field>, Vec<(u32, u32)>),
}

#[derive(Debug, PartialEq)]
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
        let (mut fields, mut end, mut align) = (Vec::new(), start, 1);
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
