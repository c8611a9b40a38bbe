//! Types as users write them.

use shader_ir::Scalar;

use super::table::Unknown;
use super::ty::{Head, Ty};
use super::{Infer, Session};
use crate::lang::LangItem;
use crate::parse::ast::Mutability;

/// What glam puts before `Vec`, `Mat` or `Quat` for this element.
fn glam_prefix(element: &Ty) -> String {
    match element.scalar() {
        Some(Scalar::F32) | None => String::new(),
        Some(Scalar::F64) => "D".into(),
        Some(Scalar::Bool) => "B".into(),
        Some(Scalar::I32) => "I".into(),
        Some(Scalar::U32) => "U".into(),
        Some(other) => other.to_string().to_uppercase(),
    }
}

impl Session {
    pub fn show(&self, ty: &Ty) -> String {
        let (head, args) = match ty {
            Ty::Var(_) | Ty::Param(_) => return "_".into(),
            Ty::Scalar(scalar) => return scalar.to_string(),
            Ty::Number(number) => return number.to_string(),
            Ty::Never => return "!".into(),
            Ty::App(head, args) => (*head, args),
        };
        let list = || args.iter().map(|arg| self.show(arg)).collect::<Vec<_>>().join(", ");
        let aligned = |index: usize| if args.get(index) == Some(&Ty::Number(1)) { "A" } else { "" };
        match head {
            Head::Tuple => format!("({})", list()),
            Head::Array => format!("[{}; {}]", self.show(&args[0]), self.show(&args[1])),
            Head::Slice => format!("[{}]", list()),
            Head::Ref(Mutability::Shared) => format!("&{}", list()),
            Head::Ref(Mutability::Mutable) => format!("&mut {}", list()),
            Head::Vector => format!("{}Vec{}{}", glam_prefix(&args[0]), self.show(&args[1]), aligned(2)),
            Head::Adt(id) => {
                let item = self.program.item(id);
                let glams = |stem: &str| format!("{}{stem}{}", glam_prefix(&args[0]), aligned(1));
                match item.lang {
                    Some(LangItem::Matrix2) => glams("Mat2"),
                    Some(LangItem::Matrix3) => glams("Mat3"),
                    Some(LangItem::Matrix4) => glams("Mat4"),
                    Some(LangItem::AffineMap2) => glams("Affine2"),
                    Some(LangItem::AffineMap3) => glams("Affine3"),
                    Some(LangItem::Quaternion) => glams("Quat"),
                    Some(LangItem::RawPointer) => {
                        format!("*{} {}", if args[1] == Ty::Number(1) { "mut" } else { "const" }, self.show(&args[0]))
                    }
                    Some(LangItem::Elements | LangItem::Pieces) => {
                        format!("impl Iterator<Item = {}>", self.show(&args[0]))
                    }
                    _ if args.is_empty() => item.name.to_string(),
                    _ => format!("{}<{}>", item.name, list()),
                }
            }
            Head::Fn(id) | Head::Constructor(id, _) => format!("fn {}", self.program.item(id).name),
            Head::FnPointer(qualifiers) => {
                let safety = if qualifiers.is_unsafe { "unsafe " } else { "" };
                let abi = if qualifiers.is_extern { "extern " } else { "" };
                let result = if args[1] == Ty::unit() { String::new() } else { format!(" -> {}", self.show(&args[1])) };
                format!("{safety}{abi}fn{}{result}", self.show(&args[0]))
            }
            Head::Dyn(id) => format!("dyn {}", self.program.item(id).name),
            Head::Binding(id) => format!("{} = {}", self.program.item(id).name, list()),
            Head::Foreign(_) => "_".into(),
            Head::Closure(..) => "{closure}".into(),
            Head::Projection(id) => format!("{}::{}", self.show(&args[0]), self.program.item(id).name),
            Head::Opaque(..) | Head::WithSign(_) | Head::Bytes => "impl Trait".into(),
        }
    }
}

impl Infer<'_> {
    pub(super) fn show(&self, ty: &Ty) -> String {
        let generics = &self.session.program.item(self.owner).generics;
        match (self.table.resolve(ty), self.table.unknown(ty)) {
            (_, Some(Unknown::Int)) => "{integer}".into(),
            (_, Some(Unknown::Float)) => "{float}".into(),
            (Ty::Param(index), _) if let Some(generic) = generics.get(index as usize) => generic.name.to_string(),
            (ty, _) => self.session.show(&ty),
        }
    }
}
