//! Coercions and automatic dereferencing.

use super::Infer;
use super::select::Selection;
use super::thir::{Expr, Kind};
use super::ty::*;
use crate::diagnostic::{Result, Span};
use crate::map::Namespace;
use crate::parse::ast;

/// More than any real type has.
const MAX_DEREFS: usize = 32;

impl Infer<'_> {
    pub(super) fn coerced(&mut self, expr: &ast::Expr, target: &Ty) -> Result<Expr> {
        let expr = self.expr(expr, Some(target))?;
        self.coerce(expr, target)
    }

    pub(super) fn coerce(&mut self, expr: Expr, target: &Ty) -> Result<Expr> {
        let (mut source, span) = (self.table.shallow(&expr.ty).clone(), expr.span);
        let target = self.table.shallow(target).clone();
        if target.pointee().is_some() {
            source = self.settled(&source)?;
        }
        match (&source, &target) {
            (Ty::Never, Ty::Never) => return Ok(expr),
            (Ty::Never, _) => return Ok(Kind::Diverged(Box::new(expr)).of(target, span)),
            _ if self.raw_pointee(&target).is_some()
                && (source.pointee().is_some() || self.raw_pointee(&source).is_some()) =>
            {
                return self.as_pointer(expr, &target);
            }
            (Ty::App(Head::Ref(_), _), Ty::App(Head::Ref(mutability), pointee)) => {
                let steps = self.deref_steps(&source, span)?;
                if let Some(step) = (1..steps.len()).find(|step| self.table.unify(&steps[*step], &pointee[0])) {
                    if step == 1 {
                        return Ok(Expr { ty: target, ..expr });
                    }
                    return Ok(Kind::Borrow(*mutability, Box::new(dereferenced(expr, &steps[..=step])))
                        .of(target.clone(), span));
                }
            }
            _ => {}
        }
        self.equate(&target, &source, span)?;
        Ok(expr)
    }

    /// What `*` gives for a type, if anything.
    pub(super) fn deref_type(&mut self, ty: &Ty, span: Span) -> Result<Option<Ty>> {
        match ty {
            Ty::App(Head::Ref(_), args) => Ok(Some(args[0].clone())),
            Ty::Param(_) | Ty::App(Head::Adt(_) | Head::Opaque(..) | Head::Projection(_), _) => {
                let (deref, args) = (self.session.program.library_item("Deref", Namespace::Type)?, [ty.clone()].into());
                let is_certain = |this: &mut Self| matches!(this.select(deref, &args, span), Ok(Selection::Yes(_)));
                if !self.probe(is_certain) || !self.probe(|this| this.may_implement(deref, &args, span)) {
                    return Ok(None);
                }
                self.output_of("Deref", "Target", args, span).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A type, what it dereferences to, and so on. An array is followed by its slice.
    pub(super) fn deref_steps(&mut self, ty: &Ty, span: Span) -> Result<Vec<Ty>> {
        let (mut steps, mut next) = (Vec::new(), Some(ty.clone()));
        while let Some(ty) = next.filter(|_| steps.len() < MAX_DEREFS) {
            let ty = self.settled(&ty)?;
            next = match &ty {
                Ty::App(Head::Array, args) => Some(Ty::app(Head::Slice, [args[0].clone()])),
                _ if self.raw_pointee(&ty).is_some() => None,
                _ => self.deref_type(&ty, span)?,
            };
            steps.push(ty);
        }
        Ok(steps)
    }
}

/// Takes an expression through steps of [`Infer::deref_steps`].
pub(super) fn dereferenced(mut expr: Expr, steps: &[Ty]) -> Expr {
    for pair in steps.windows(2) {
        let (span, inner) = (expr.span, Box::new(expr));
        let kind = if pair[0].head() == Some(Head::Array) { Kind::Unsize(inner) } else { Kind::Deref(inner) };
        expr = kind.of(pair[1].clone(), span);
    }
    expr
}
