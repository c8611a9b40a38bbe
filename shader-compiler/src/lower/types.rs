//! Concrete types, as the IR holds them and as they are printed.

use std::rc::Rc;

use shader_ir::printed::{Printed, Variant};
use shader_ir::{MatrixRole, MatrixType, Scalar, Type};

use super::Lowering;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Args, Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::{ItemId, Style};

/// The most scalars and vectors in one value. A GPU has a few hundred registers for each invocation.
const MAX_LEAVES: u64 = 1 << 16;

/// A longer array of elements that hold nothing has none in the IR. Its length is still in its type.
const MAX_EMPTY_ELEMENTS: u32 = 16;

/// The most values that an array may print.
const MAX_PRINTED: u64 = 1024;

impl Lowering<'_> {
    /// Replaces the projections in a type that has no parameters.
    pub fn simplified(&mut self, ty: Ty, owner: ItemId, span: Span) -> Result<Ty> {
        if !ty.any(&|part| {
            matches!(part, Ty::App(Head::Projection(_) | Head::Opaque(..) | Head::WithSign(_) | Head::Bytes, _))
        }) {
            return Ok(ty);
        }
        self.session.concrete(owner).simplified(&ty, span)
    }

    /// The types of the fields of a tuple, a struct, a variant or a vector.
    pub fn fields(&mut self, ty: &Ty, variant: u32, span: Span) -> Result<Vec<Ty>> {
        match ty {
            Ty::App(Head::Adt(id), args) => self
                .session
                .fields(*id, variant)?
                .iter()
                .map(|field| self.simplified(field.subst(args), *id, span))
                .collect(),
            Ty::App(Head::Vector, args) if let Some(len) = ty.length() => Ok(vec![args[0].clone(); len as usize]),
            _ => Ok(ty.args().to_vec()),
        }
    }

    /// For an enum, its item.
    pub fn as_enum(&self, ty: &Ty) -> Option<ItemId> {
        let Some(Head::Adt(id)) = ty.head() else { return None };
        self.session.program.item(id).adt()?.is_enum.then_some(id)
    }

    /// Where a variant's fields start among the parts of its type.
    pub(super) fn first_field(&self, ty: &Ty, variant: u32) -> u32 {
        let earlier = |id| {
            self.session
                .program
                .item(id)
                .variants()
                .iter()
                .take(variant as usize)
                .map(|it| it.fields.len() as u32)
                .sum::<u32>()
        };
        self.as_enum(ty).map_or(0, |id| 1 + earlier(id))
    }

    pub fn type_of(&mut self, ty: &Ty, span: Span) -> Result<Type> {
        let lowered = self.type_in_memory(ty, span)?;
        if !lowered.is_leaf() && lowered.leaves() > MAX_LEAVES {
            let message =
                format!("`{}` has more than {MAX_LEAVES} numbers; keep it in a buffer", self.session.show(ty));
            return Err(Error::shader(span, message));
        }
        Ok(lowered)
    }

    /// As `type_of`, for a type that need not fit in a variable.
    pub fn type_in_memory(&mut self, ty: &Ty, span: Span) -> Result<Type> {
        let (head, args) = match ty {
            _ if let Some(half) = self.half_of(ty) => return Ok(Type::Struct([half; 2].map(Type::Scalar).into())),
            Ty::Scalar(scalar) => return Ok(Type::Scalar(scalar.machine())),
            Ty::App(head, args) => (*head, args),
            Ty::Never => return Ok(Type::unit()),
            _ => return Err(Error::bug(span, "a type is not concrete")),
        };
        if let Some(known) = self.types.get(ty) {
            return Ok(known.clone());
        }
        if self.open_types.contains(ty) || self.open_types.len() > 256 {
            return Err(Error::rust(span, format!("`{}` contains itself", self.session.show(ty))));
        }
        self.open_types.push(ty.clone());
        let lowered = self.compound(ty, head, args, span);
        self.open_types.pop();
        self.types.insert(ty.clone(), lowered.clone()?);
        lowered
    }

    fn matrix_role(&self, ty: &Ty) -> Option<MatrixRole> {
        match self.session.lang_of(ty)? {
            LangItem::MatrixA => Some(MatrixRole::A),
            LangItem::MatrixB => Some(MatrixRole::B),
            LangItem::Accumulator => Some(MatrixRole::Accumulator),
            _ => None,
        }
    }

    fn compound(&mut self, ty: &Ty, head: Head, args: &Args, span: Span) -> Result<Type> {
        let mut parts = Vec::new();
        match (head, ty.length()) {
            (Head::Array, Some(len)) => {
                let element = self.type_in_memory(&args[0], span)?;
                let is_left_out = element.leaves() == 0 && len > MAX_EMPTY_ELEMENTS;
                return Ok(Type::Array(Rc::new(element), if is_left_out { 0 } else { len }));
            }
            (Head::Vector, Some(len)) => return Ok(Type::Vector(self.type_in_memory(&args[0], span)?.lane(), len)),
            (Head::Ref(_), _) if args[0].head() == Some(Head::Slice) => parts.extend([Type::Pointer, Type::U32]),
            (Head::Ref(_) | Head::FnPointer(_), _) => return Ok(Type::Pointer),
            (Head::Fn(_) | Head::Constructor(..) | Head::Foreign(_), _) => {}
            (Head::Adt(_), _) if let Some(role) = self.matrix_role(ty) => {
                let matrix = match &args[..] {
                    [Ty::Scalar(component), Ty::Number(rows), Ty::Number(columns)] => {
                        MatrixType::new(role, *component, *rows, *columns)
                    }
                    _ => None,
                };
                let message = "a cooperative matrix holds `f16`, `f32`, `u8`, `i8`, `u32` or `i32`, and each of its sides is \
                               a power of two up to 128";
                return matrix.map(|it| Type::Scalar(Scalar::Matrix(it))).ok_or_else(|| Error::shader(span, message));
            }
            (Head::Tuple | Head::Adt(_), _) => {
                if let Head::Adt(id) = head {
                    self.session.program.refuse_drop(id)?;
                }
                let id = self.as_enum(ty);
                parts.extend(id.map(|_| Type::U32));
                for variant in 0..id.map_or(1, |id| self.session.program.item(id).variants().len()) {
                    for field in self.fields(ty, variant as u32, span)? {
                        parts.push(self.type_in_memory(&field, span)?);
                    }
                }
            }
            (Head::Closure(body, index), _) => {
                let body = self.session.body_by_id(body, span)?;
                for capture in &body.closures[index as usize].captures {
                    let ty = self.simplified(body.table.resolve(&capture.ty).subst(&args[2..]), body.item, span)?;
                    parts.push(if capture.by_value { self.type_in_memory(&ty, span)? } else { Type::Pointer });
                }
            }
            _ => return Err(Error::rust(span, format!("a shader can't hold a `{}`", self.session.show(ty)))),
        }
        Ok(Type::Struct(parts.into()))
    }

    /// How `Debug` shows a type.
    pub fn printed(&mut self, ty: &Ty, span: Span) -> Result<Printed> {
        let name = self.session.show(ty);
        let (head, args) = match ty {
            Ty::Scalar(Scalar::U128 | Scalar::I128) => return Ok(Printed::Hidden(name)),
            Ty::Scalar(size) if self.half_of(ty).is_some() => {
                return Ok(Printed::Halves(Scalar::int(64, size.is_signed())));
            }
            Ty::Scalar(scalar) => return Ok(Printed::Scalar(*scalar)),
            Ty::App(head, args) if !self.open_types.contains(ty) => (*head, args),
            _ => return Ok(Printed::Hidden(name)),
        };
        Ok(match (head, ty.length(), args.first().and_then(Ty::scalar)) {
            (Head::Vector, Some(len), Some(lane)) => Printed::Vector(name, lane, len),
            (Head::Array, Some(len), _) if self.type_in_memory(ty, span)?.leaves().max(len.into()) <= MAX_PRINTED => {
                Printed::Array(Rc::new(self.printed(&args[0], span)?), len)
            }
            (Head::Tuple, ..) => {
                Printed::Tuple(args.iter().map(|part| self.printed(part, span)).collect::<Result<_>>()?)
            }
            (Head::Ref(_), ..) if !args[0].is_unsized() => {
                let pointee = self.type_of(&args[0], span)?;
                self.open_types.push(ty.clone());
                let inner = self.printed(&args[0], span);
                self.open_types.pop();
                Printed::Ref(pointee, Rc::new(inner?))
            }
            (Head::Adt(id), _, lane) => {
                let item = self.session.program.item(id);
                let fields = self.fields(ty, 0, span)?;
                match (item.adt(), lane) {
                    (_, Some(lane)) if item.lang == Some(LangItem::Quaternion) => Printed::Quaternion(name, lane),
                    _ if matches!(item.lang, Some(LangItem::Matrix2 | LangItem::Matrix3 | LangItem::Matrix4)) => {
                        Printed::Matrix(name, Rc::new(self.printed(&fields[0], span)?), fields.len() as u32)
                    }
                    (Some(adt), _) if adt.derives.iter().any(|derive| &**derive == "Debug") => {
                        self.derived_debug(ty, id, span)?
                    }
                    _ => Printed::Hidden(name),
                }
            }
            _ => Printed::Hidden(name),
        })
    }

    fn derived_debug(&mut self, ty: &Ty, id: ItemId, span: Span) -> Result<Printed> {
        let item = self.session.program.item(id);
        let mut variants = Vec::new();
        for (index, variant) in (0..).zip(item.variants()) {
            let mut fields = Vec::new();
            for (field, ty) in variant.fields.iter().zip(self.fields(ty, index, span)?) {
                fields.push(((variant.style == Style::Named).then(|| field.name.clone()), self.printed(&ty, span)?));
            }
            variants.push(Variant { name: variant.name.clone(), fields });
        }
        if self.as_enum(ty).is_none() {
            return Ok(Printed::Struct(variants.remove(0)));
        }
        Ok(Printed::Enum(self.session.discriminants(id)?.iter().map(|tag| *tag as u32).zip(variants).collect()))
    }
}
