//! Coercions and automatic dereferencing.

use super::Infer;
use super::select::Selection;
use super::table::Unknown;
use super::thir::{Expr, Kind};
use super::ty::*;
use crate::diagnostic::{Result, Span};
use crate::lang::LangItem;
use crate::parse::ast;

/// More than any real type has.
const MAX_DEREFS: usize = 32;

/// Expressions that must have one type: the branches of an `if` or a `match`, or the elements of an array.
pub(super) struct Alike {
    pub ty: Ty,
    pub values: Vec<Expr>,
}

/// Whether one is a `&`, and the other a `&mut`.
fn is_shared_for_mutable(source: &Ty, target: &Ty) -> bool {
    [source, target].map(Ty::head) == [ast::Mutability::Shared, ast::Mutability::Mutable].map(|it| Some(Head::Ref(it)))
}

impl Infer<'_> {
    /// Whether values of other types than `!` can be coerced to this one.
    pub(super) fn invites_coercion(&self, target: &Ty) -> bool {
        matches!(self.table.shallow(target).head(), Some(Head::Ref(_) | Head::FnPointer(_)))
    }

    /// Coerces a value to the type of the earlier ones, or all of them to a type that can hold it too.
    pub(super) fn add_alike(&mut self, alike: &mut Alike, value: Expr) -> Result<()> {
        if let Some(wider) = self.wider_type(&alike.ty, &value.ty, value.span)? {
            let earlier = std::mem::take(&mut alike.values).into_iter();
            alike.values = earlier.map(|earlier| self.coerce(earlier, &wider)).collect::<Result<_>>()?;
            alike.ty = wider;
        }
        alike.values.push(self.coerce(value, &alike.ty)?);
        Ok(())
    }

    fn wider_type(&mut self, earlier: &Ty, later: &Ty, span: Span) -> Result<Option<Ty>> {
        let [earlier, later] = [earlier, later].map(|ty| self.table.shallow(ty).clone());
        if earlier.is_function() && (later.is_function() || later.is_fn_pointer()) {
            return if self.table.unify(&earlier, &later) { Ok(None) } else { self.pointer_type(&earlier, span) };
        }
        let [Some(from), Some(to)] = [&earlier, &later].map(|ty| ty.pointee().map(|it| self.table.shallow(it))) else {
            return Ok(None);
        };
        let is_sized = !from.is_unsized() && self.table.unknown(from) != Some(Unknown::Any);
        let widens = to.is_dyn() && is_sized || to.head() == Some(Head::Slice) && from.head() == Some(Head::Array);
        let is_weaker = is_shared_for_mutable(&later, &earlier) && !self.is_in_library();
        Ok(if widens { Some(later) } else { is_weaker.then(|| from.clone().reference(ast::Mutability::Shared)) })
    }

    pub(super) fn coerced(&mut self, expr: &ast::Expr, target: &Ty) -> Result<Expr> {
        let expr = self.expr(expr, Some(target))?;
        self.coerce(expr, target)
    }

    pub(super) fn coerce(&mut self, expr: Expr, target: &Ty) -> Result<Expr> {
        let mut source = self.table.shallow(&expr.ty).clone();
        let span = expr.span;
        let target = self.table.shallow(target).clone();
        if self.invites_coercion(&target) {
            source = self.settled(&source)?;
        }
        match (&source, &target) {
            (Ty::Never, Ty::Never) => return Ok(expr),
            (Ty::Never, _) => return Ok(Kind::Diverged(Box::new(expr)).of(target, span)),
            // A safe function passes for an unsafe one.
            (Ty::App(Head::FnPointer(_), signature), Ty::App(head @ Head::FnPointer(_), _)) => {
                self.equate(&target, &Ty::App(*head, signature.clone()), span)?;
                return Ok(Expr { ty: target, ..expr });
            }
            (_, Ty::App(head @ Head::FnPointer(_), _)) if let Some(pointer) = self.pointer_type(&source, span)? => {
                self.equate(&target, &Ty::app(*head, pointer.args()), span)?;
                return Ok(Kind::Erase(Box::new(expr)).of(target, span));
            }
            (Ty::App(Head::Ref(_), from), Ty::App(Head::Ref(_), to))
                if self.table.shallow(&to[0]).is_dyn() && !self.table.unify(&from[0], &to[0]) =>
            {
                return self.erase_reference(expr, &from[0], target);
            }
            _ if self.raw_pointee(&target).is_some()
                && (source.pointee().is_some() || self.raw_pointee(&source).is_some()) =>
            {
                return self.coerce_to_pointer(expr, &target);
            }
            (Ty::App(Head::Ref(_), _), Ty::App(Head::Ref(mutability), pointee)) => {
                let steps = self.deref_steps(&source, span)?;
                if let Some(step) = (1..steps.len()).find(|step| self.table.unify(&steps[*step], &pointee[0])) {
                    // Only `reload` sees a `&` that is given for a `&mut`, and its checks then find the borrow.
                    if step == 1 && (self.is_in_library() || !is_shared_for_mutable(&source, &target)) {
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
                let deref = self.session.program.lang_item(LangItem::Deref)?;
                let args = [ty.clone()].into();
                let is_certain = |this: &mut Self| matches!(this.select(deref, &args, span), Ok(Selection::Yes(_)));
                if !self.probe(is_certain) || !self.probe(|this| this.may_implement(deref, &args, span)) {
                    return Ok(None);
                }
                self.output_of(LangItem::Deref, "Target", args, span).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A type, what it dereferences to, and so on. An array is followed by its slice.
    pub(super) fn deref_steps(&mut self, ty: &Ty, span: Span) -> Result<Vec<Ty>> {
        let mut steps = Vec::new();
        let mut next = Some(ty.clone());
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
        let span = expr.span;
        let inner = Box::new(expr);
        let kind = if pair[0].head() == Some(Head::Array) { Kind::Unsize(inner) } else { Kind::Deref(inner) };
        expr = kind.of(pair[1].clone(), span);
    }
    expr
}
