//! Raw pointers. The library's `RawPointer` holds a reference, so a pointer keeps the type of what it points at,
//! unless that is bytes.

use super::Infer;
use super::thir::{Expr, Kind};
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::map::Namespace;
use crate::parse::ast::{self, ExprKind};
use crate::scalar::Scalar;

impl Infer<'_> {
    /// What a raw pointer points at.
    pub(super) fn raw_pointee(&self, ty: &Ty) -> Option<Ty> {
        let Ty::App(Head::Adt(id), args) = self.table.shallow(ty) else { return None };
        let item = self.session.program.item(*id);
        (item.span.is_library() && &*item.name == "RawPointer").then(|| args[0].clone())
    }

    /// Makes a reference or a pointer into a pointer of the type `target`.
    pub(super) fn as_pointer(&mut self, value: Expr, target: &Ty) -> Result<Expr> {
        let (span, ty, wanted) = (value.span, self.settled(&value.ty)?, self.table.shallow(target).args()[0].clone());
        let (pointee, is_raw) = match (self.raw_pointee(&ty), ty.pointee()) {
            (Some(pointee), _) => (pointee, true),
            (_, Some(pointee)) => (pointee.clone(), false),
            _ => return Err(Error::shader(span, "a shader can make a pointer only from a reference; use an index")),
        };
        let make = match self.table.unify(&pointee, &wanted) {
            true if is_raw => "same_pointer",
            true => "pointer_from",
            false if is_raw && self.table.resolve(&pointee) == Ty::Scalar(Scalar::U8) => "pointer_into_bytes",
            false => {
                let (from, to) = (self.show(&pointee), self.show(&wanted));
                let message =
                    format!("a shader can't see a `{from}` as a `{to}` through a pointer; `transmute` the value");
                return Err(Error::shader(span, message));
            }
        };
        let function = Head::Fn(self.session.program.library_item(make, Namespace::Value)?);
        let function = Kind::Function.of(Ty::app(function, [value.ty.clone(), target.clone()]), span);
        Ok(Kind::Call(Box::new(function), vec![value]).of(target.clone(), span))
    }

    /// `copy_nonoverlapping(bytes, pointer as *mut u8, count)`, which is how portable code reads a number from bytes.
    pub(super) fn copy_into_number(
        &mut self,
        callee: &Ty,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Option<Expr>> {
        let (Some(Head::Fn(id)), [from, ast::Expr { kind: ExprKind::Cast(to, _), .. }, count]) =
            (callee.head(), arguments)
        else {
            return Ok(None);
        };
        if self.session.program.real_module(id) != Some("core::ptr")
            || &*self.session.program.item(id).name != "copy_nonoverlapping"
        {
            return Ok(None);
        }
        let (from, to) = (self.expr(from, None)?, self.expr(to, None)?);
        let [source, target] = [&from, &to].map(|it| self.raw_pointee(&it.ty).map(|ty| self.table.resolve(&ty)));
        let (Some(source), Some(target)) = (source, target) else {
            return Err(Error::shader(span, "a shader can't follow these pointers; use `copy_from_slice`"));
        };
        self.equate(&callee.args()[0], &source, span)?;
        let name = if source == Ty::Scalar(Scalar::U8) && source != target {
            "copy_into_number"
        } else {
            "copy_nonoverlapping"
        };
        let function = Ty::app(Head::Fn(self.session.program.library_item(name, Namespace::Value)?), [target]);
        let (params, result) =
            self.callee_signature(&function, span)?.ok_or_else(|| Error::bug(span, "a function has no type"))?;
        let arguments =
            vec![self.coerce(from, &params[0])?, self.coerce(to, &params[1])?, self.coerced(count, &params[2])?];
        Ok(Some(Kind::Call(Box::new(Kind::Function.of(function, span)), arguments).of(result, span)))
    }
}
