//! The layout that rustc gives a type which crosses to the device. The expansion asserts its size and alignment.

use std::rc::Rc;

use shader_ir::Scalar;
use shader_ir::layout::{Field, Kind, Layout};

use super::Lowering;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::{self, ItemId, Repr};

impl Lowering<'_> {
    pub fn layout_of(&mut self, ty: &Ty, span: Span) -> Result<Rc<Layout>> {
        let name = self.session.show(ty);
        let refuse = |why: &str| Err(Error::shader(span, format!("`{name}` can't cross to the GPU: {why}")));
        if matches!(ty.head(), Some(Head::Dyn(_) | Head::FnPointer(_))) {
            return refuse("it is an address on the host; pass a number or an enum, and choose by it in the shader");
        }
        if self.type_in_memory(ty, span)?.as_lane().is_some_and(Scalar::is_matrix) {
            return refuse("a subgroup holds it; pass its numbers, and `load` it from workgroup memory");
        }
        match (ty, ty.length()) {
            (Ty::Scalar(Scalar::Usize | Scalar::Isize), _) => refuse("it has no fixed width; use `u32` or `i32`"),
            (Ty::Scalar(Scalar::Char | Scalar::Str), _) => refuse("use `u32` or `u8`"),
            (Ty::Scalar(Scalar::U128 | Scalar::I128), _) => {
                Ok(Layout::of_struct(vec![Layout::scalar(Scalar::U64); 2], 16))
            }
            (Ty::Scalar(scalar), _) => Ok(Layout::scalar(*scalar)),
            (Ty::App(Head::Vector, args), Some(len)) if let Some(lane) = args[0].scalar() => {
                let is_padded = args[2] == Ty::Number(1);
                let (size, align) =
                    if is_padded { (16, 16) } else { (len * lane.bytes(), self.vector_alignment(lane, len, span)?) };
                Ok(Rc::new(Layout { size, align, kind: Kind::Vector(lane, len) }))
            }
            (Ty::App(Head::Array, args), Some(len)) => {
                let element = self.layout_of(&args[0], span)?;
                match element.size.checked_mul(len).filter(|size| *size < 1 << 31) {
                    Some(size) => Ok(Rc::new(Layout { size, align: element.align, kind: Kind::Array(element, len) })),
                    None => refuse("it is larger than 2 GiB; pass a slice"),
                }
            }
            (Ty::App(Head::Adt(id), args), _) => {
                let item = self.session.program.item(*id);
                let repr = item.adt().map_or(Repr::default(), |adt| adt.repr);
                if repr.is_packed {
                    return refuse("it is packed; use `#[repr(C)]` alone");
                }
                if self.as_enum(ty).is_none() {
                    if !repr.c && item.variants()[0].fields.len() > 1 {
                        return refuse("it has no fixed layout; give it `#[shader]`, or `#[repr(C)]`");
                    }
                    let is_simd = matches!(item.lang, Some(LangItem::Matrix2 | LangItem::Quaternion))
                        && args.first() == Some(&Ty::Scalar(Scalar::F32));
                    let align = if is_simd && self.glam_has_simd(span)? { 16 } else { repr.align };
                    return Ok(Layout::of_struct(self.field_layouts(ty, 0, span)?, align));
                }
                match repr.tag.or(repr.c.then_some(Scalar::I32)).filter(|tag| tag.machine() == *tag && tag.bits() <= 64)
                {
                    Some(tag) => self.enum_layout(ty, *id, tag, span),
                    None if item.is_library() => {
                        refuse("it has no fixed layout; use an enum of your own with a `repr`")
                    }
                    None => refuse("it has no fixed layout; give it a `#[repr(u32)]`"),
                }
            }
            (Ty::App(Head::Foreign(number), _), _) => Err(self.session.program.foreign_error(*number, span)),
            (Ty::App(Head::Tuple, _), _) => {
                refuse("a tuple has no fixed layout; use a `#[shader]` struct, or an array")
            }
            (Ty::App(Head::Ref(_), _), _) => {
                refuse("a reference can only be a parameter itself; hold the value, or pass one flat slice")
            }
            _ => refuse("use numbers, vectors, arrays and `#[shader]` structs"),
        }
    }

    pub fn size_and_alignment(&mut self, ty: &Ty, span: Span) -> Result<(u32, u32)> {
        if let Some(scalar) = ty.scalar() {
            let bytes = if scalar.is_size() { self.session.program.map.pointer_bytes() } else { scalar.bytes() };
            return Ok((bytes, bytes));
        }
        let layout = self.layout_of(ty, span).map_err(|mut error| {
            error.message.insert_str(0, "a shader knows only the sizes of types that can be in a buffer, and ");
            error
        })?;
        Ok((layout.size, layout.align))
    }

    fn field_layouts(&mut self, ty: &Ty, variant: u32, span: Span) -> Result<Vec<Rc<Layout>>> {
        let Some(Head::Adt(id)) = ty.head() else { return Ok(Vec::new()) };
        let item = self.session.program.item(id);
        let types = self.fields(ty, variant, span)?;
        let layout = |(field, ty): (&ast::Field, Ty)| {
            let mut layout = self.layout_of(&ty, span);
            if let Err(error) = &mut layout {
                error.message += &format!(" (in `{}::{}`)", item.name, field.name);
            }
            layout
        };
        item.variants()[variant as usize].fields.iter().zip(types).map(layout).collect()
    }

    fn enum_layout(&mut self, ty: &Ty, id: ItemId, tag: Scalar, span: Span) -> Result<Rc<Layout>> {
        let repr = self.session.program.item(id).adt().map_or(Repr::default(), |adt| adt.repr);
        let discriminants = self.session.discriminants(id)?;
        // The shader has 32 bits of a wider tag, which are signed only if a discriminant is negative.
        let tag = if tag == Scalar::I64 && discriminants.iter().all(|value| *value >= 0) { Scalar::U64 } else { tag };
        let variants =
            (0..discriminants.len() as u32).map(|it| self.field_layouts(ty, it, span)).collect::<Result<Vec<_>>>()?;
        let align = variants.iter().flatten().map(|field| field.align).max().unwrap_or(1);
        // With `repr(C)` the variants are a union after the tag. Without it, each is a struct that starts with the tag.
        let start = if repr.c { tag.bytes().next_multiple_of(align) } else { tag.bytes() };
        let mut fields = vec![Field { offset: 0, layout: Layout::scalar(tag) }];
        let mut counts = Vec::new();
        let mut size = start;
        for (layouts, discriminant) in variants.into_iter().zip(discriminants.iter()) {
            counts.push((*discriminant as u32, layouts.len() as u32));
            let (placed, end, _) = Layout::place(start, layouts);
            fields.extend(placed);
            size = size.max(end);
        }
        let align = align.max(tag.bytes()).max(repr.align);
        Ok(Rc::new(Layout { size: size.next_multiple_of(align), align, kind: Kind::Enum(fields, counts) }))
    }

    /// Whether a shared reference to a type can write to it.
    pub fn holds_atomic(&mut self, ty: &Ty, span: Span) -> Result<bool> {
        self.holds(ty, LangItem::Atomic, span)
    }

    /// Whether a value has this type of the library in it.
    pub(super) fn holds(&mut self, ty: &Ty, wanted: LangItem, span: Span) -> Result<bool> {
        let parts = match ty {
            Ty::App(Head::Adt(id), _) => {
                let item = self.session.program.item(*id);
                if item.lang == Some(wanted) {
                    return Ok(true);
                }
                (0..item.variants().len() as u32)
                    .map(|it| self.fields(ty, it, span))
                    .collect::<Result<Vec<_>>>()?
                    .concat()
            }
            Ty::App(Head::Array | Head::Tuple, args) => args.to_vec(),
            Ty::App(Head::Closure(body, index), args) => {
                let body = self.session.body_by_id(*body, span)?;
                let moved = body.closures[*index as usize].captures.iter().filter(|capture| capture.by_value);
                moved
                    .map(|it| self.simplified(body.table.resolve(&it.ty).subst(&args[2..]), body.item, span))
                    .collect::<Result<_>>()?
            }
            _ => Vec::new(),
        };
        parts.iter().try_fold(false, |found, part| Ok(found || self.holds(part, wanted, span)?))
    }
}
