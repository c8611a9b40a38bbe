//! Raw pointers. The library's `RawPointer` holds a reference, and a cast makes that a view of the same bytes.

use super::Infer;
use super::thir::{Expr, Kind};
use super::ty::*;
use crate::diagnostic::{Error, Result};
use crate::lang::{Helper, LangItem};
use crate::parse::ast::Mutability;

impl Infer<'_> {
    /// What a raw pointer points at.
    pub(super) fn raw_pointee(&self, ty: &Ty) -> Option<Ty> {
        let Ty::App(Head::Adt(id), args) = self.table.shallow(ty) else { return None };
        (self.session.program.lang(*id) == Some(LangItem::RawPointer)).then(|| args[0].clone())
    }

    /// Makes a reference or a pointer into a pointer to the same type.
    pub(super) fn coerce_to_pointer(&mut self, value: Expr, target: &Ty) -> Result<Expr> {
        let source = self.table.shallow(&value.ty).args()[0].clone();
        if let (Some(Head::Array), Some(Head::Slice)) =
            (self.table.shallow(&source).head(), self.table.shallow(&target.args()[0]).head())
            && self.raw_pointee(&value.ty).is_none()
        {
            let slice = self.coerce(value, &target.args()[0].clone().reference(Mutability::Shared))?;
            return self.call_library(Helper::PointerFrom, slice, target);
        }
        self.equate(&target.args()[0], &source, value.span)?;
        self.call_library(
            if self.raw_pointee(&value.ty).is_some() { Helper::SameValue } else { Helper::PointerFrom },
            value,
            target,
        )
    }

    /// `value as *const T`
    pub(super) fn cast_to_pointer(&mut self, value: Expr, target: &Ty) -> Result<Expr> {
        let source = self.settled(&value.ty)?;
        if self.raw_pointee(&source).is_some() {
            return self.call_library(Helper::CastPointer, value, target);
        }
        let message = "a shader can make a pointer only from a reference; use an index";
        let pointee = source.pointee().ok_or_else(|| Error::shader(value.span, message))?;
        // That fails only for an array that is cast to a pointer to its element, or to a slice.
        let wanted = self.table.shallow(target).args()[0].clone();
        if !self.table.unify(pointee, &wanted) && self.table.shallow(&wanted).head() == Some(Head::Slice) {
            return self.coerce_to_pointer(value, target);
        }
        self.call_library(Helper::PointerFrom, value, target)
    }

    /// Calls a library function of the form `fn<A, B>(A) -> B`.
    pub(super) fn call_library(&mut self, helper: Helper, argument: Expr, result: &Ty) -> Result<Expr> {
        let span = argument.span;
        let function = Head::Fn(self.session.program.helper(helper)?);
        let function = Kind::Function.of(Ty::app(function, [argument.ty.clone(), result.clone()]), span);
        Ok(Kind::Call(Box::new(function), vec![argument]).of(result.clone(), span))
    }
}
