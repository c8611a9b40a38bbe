//! Where the numbers of a type lie among its bytes. That lets a pointer see one type as another.

use std::rc::Rc;

use shader_ir::layout::Kind;
use shader_ir::{Scalar, Type};

use super::code::Code;
use super::{Builder, Lowering};
use crate::diagnostic::{Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;

#[derive(Debug, PartialEq)]
pub struct Shape {
    pub name: String,
    pub ty: Type,
    /// If the type has no fixed layout, this counts `Form::Whole`s and not bytes.
    pub size: u32,
    pub is_in_bytes: bool,
    pub form: Form,
}

#[derive(Debug, PartialEq)]
pub enum Form {
    Number(Scalar),
    /// An array's elements, or a vector's lanes.
    Elements(Rc<Shape>),
    /// Each has its offset.
    Fields(Vec<(u32, Rc<Shape>)>),
    /// A type that can be seen only as itself, such as a tuple, an enum or an atomic.
    Whole(Ty),
}

impl Shape {
    /// Whether the sizes of the two count the same thing.
    pub fn is_commensurable(&self, other: &Self) -> bool {
        self.is_in_bytes && other.is_in_bytes || self.innermost() == other.innermost()
    }

    /// What is inside all arrays, and all structs of one field.
    fn innermost(&self) -> &Self {
        match &self.form {
            Form::Elements(element) => element.innermost(),
            Form::Fields(fields) if let [(_, only)] = &fields[..] => only.innermost(),
            _ => self,
        }
    }

    /// The offset and the shape of a field or an element.
    pub fn part(&self, index: u32) -> Option<(u32, &Rc<Self>)> {
        match &self.form {
            Form::Elements(element) => Some((index * element.size, element)),
            Form::Fields(fields) => fields.get(index as usize).map(|(offset, field)| (*offset, field)),
            Form::Number(_) | Form::Whole(_) => None,
        }
    }
}

impl Lowering<'_> {
    fn shape_of(&mut self, ty: &Ty, span: Span) -> Result<Rc<Shape>> {
        if let Some(known) = self.shapes.get(ty) {
            return Ok(known.clone());
        }
        let lowered = self.type_in_memory(ty, span)?;
        let layout = self.layout_of(ty, span).ok();
        let whole = Form::Whole(ty.clone());
        let (size, is_in_bytes, form) = match (ty, &layout) {
            (Ty::Scalar(Scalar::Char), _) => (4, true, Form::Number(Scalar::U32)),
            (Ty::Scalar(Scalar::U128 | Scalar::I128), _) => {
                let half = self.shape_of(&Ty::Scalar(Scalar::U64), span)?;
                (16, true, Form::Fields(vec![(0, half.clone()), (8, half)]))
            }
            (Ty::Scalar(scalar), Some(_)) => (scalar.bytes(), true, Form::Number(*scalar)),
            (Ty::App(Head::Vector, args), Some(layout)) => {
                (layout.size, true, Form::Elements(self.shape_of(&args[0], span)?))
            }
            (Ty::App(Head::Array, args), _) => {
                let element = self.shape_of(&args[0], span)?;
                (element.size.saturating_mul(lowered.parts()), element.is_in_bytes, Form::Elements(element))
            }
            (_, Some(layout)) if self.is_resource(ty) => (layout.size.max(1), layout.size > 0, whole),
            (_, Some(layout)) if let Kind::Struct(placed) = &layout.kind => {
                let fields = placed.iter().zip(self.fields(ty, 0, span)?);
                let fields = fields.map(|(placed, ty)| Ok((placed.offset, self.shape_of(&ty, span)?)));
                (layout.size, true, Form::Fields(fields.collect::<Result<_>>()?))
            }
            (_, Some(layout)) => (layout.size, true, whole),
            (Ty::App(Head::Adt(_), _), None) if self.as_enum(ty).is_none() && lowered.parts() == 1 => {
                let field = self.fields(ty, 0, span)?.remove(0);
                let field = self.shape_of(&field, span)?;
                (field.size, field.is_in_bytes, Form::Fields(vec![(0, field)]))
            }
            _ => (1, false, whole),
        };
        let shape = Rc::new(Shape { name: self.session.show(ty), ty: lowered, size, is_in_bytes, form });
        self.shapes.insert(ty.clone(), shape.clone());
        Ok(shape)
    }

    /// Whether the device has instructions of its own for a place of this type.
    fn is_resource(&self, ty: &Ty) -> bool {
        use LangItem::*;
        matches!(
            self.session.lang_of(ty),
            Some(Atomic | Texture | DepthTexture | CombinedTexture | CombinedDepthTexture | StorageImage | RayScene)
        )
    }

    pub(super) fn is_raw_pointer(&self, ty: &Ty) -> bool {
        self.session.lang_of(ty) == Some(LangItem::RawPointer)
    }
}

impl Builder<'_, '_> {
    /// Makes the reference on top one of another type. A slice keeps its length, or loses it.
    pub(super) fn view(&mut self, from: &Ty, to: &Ty) -> Result<()> {
        let [from, to] = [from, to].map(|reference| &reference.args()[0]);
        let [is_from_slice, is_to_slice] = [from, to].map(|ty| ty.head() == Some(Head::Slice));
        if from == to && from.is_unsized() {
            return Ok(());
        }
        if from.is_dyn() || to.is_dyn() || is_to_slice && !is_from_slice {
            let (from, to) = (self.cx.session.show(from), self.cx.session.show(to));
            self.push(Code::Refuse(format!("a shader can't see `{from}` as `{to}`; coerce a reference").into()));
            return Ok(());
        }
        let from = self.cx.shape_of(if is_from_slice { &from.args()[0] } else { from }, self.span)?;
        let to = self.cx.shape_of(if is_to_slice { &to.args()[0] } else { to }, self.span)?;
        let view = Code::View(from, to);
        match (is_from_slice, is_to_slice) {
            (false, _) => self.push(view),
            (true, false) => self.code.extend([Code::Extract(0), view]),
            (true, true) => {
                let slice = self.declare(Type::Struct([Type::Pointer, Type::U32].into()));
                self.code.extend([Code::Get(slice), Code::Extract(0), view, Code::Get(slice), Code::Extract(1)]);
                self.code.extend([Code::Pack(2), Code::Swap, Code::Pop]);
            }
        }
        Ok(())
    }

    /// The step from a pointer to an element, to one to an array that starts there.
    pub(super) fn as_array(&mut self, array: &Ty) -> Result<Code> {
        Ok(Code::View(self.cx.shape_of(&array.args()[0], self.span)?, self.cx.shape_of(array, self.span)?))
    }
}
