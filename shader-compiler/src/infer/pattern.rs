//! Patterns, with Rust's default binding modes.

use std::rc::Rc;

use super::Infer;
use super::expr::field_among;
use super::thir::{Kind, Pat};
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::map::Namespace;
use crate::parse::ast::{self, BinaryOp, Mutability, PatKind};

impl Infer<'_> {
    /// `mode` is how variables bind after the references that were matched through.
    pub(super) fn pat(&mut self, pat: &ast::Pat, ty: &Ty, mode: Option<Mutability>) -> Result<Pat> {
        let span = pat.span;
        match &pat.kind {
            PatKind::Wild => return Ok(Pat::Wild),
            PatKind::Bind(local, by_ref, inner) => {
                let is_mut =
                    self.session.program.item(self.owner).function().map(|it| it.locals[local.0 as usize].mutability);
                let by_ref = by_ref.or(mode.filter(|_| is_mut != Some(Mutability::Mutable)));
                let bound = by_ref.map_or_else(|| ty.clone(), |mutability| ty.clone().reference(mutability));
                self.equate(&self.body.locals[local.0 as usize].clone(), &bound, span)?;
                let inner = inner.as_ref().map_or(Ok(Pat::Wild), |inner| self.pat(inner, ty, mode))?;
                return Ok(Pat::Bind(*local, by_ref, Box::new(inner)));
            }
            PatKind::Or(cases) => {
                return Ok(Pat::Or(cases.iter().map(|case| self.pat(case, ty, mode)).collect::<Result<_>>()?));
            }
            _ => {}
        }
        let ty = self.settled(ty)?;
        match (&pat.kind, &ty) {
            (PatKind::Ref(inner), Ty::App(Head::Ref(_), args)) => {
                Ok(Pat::Deref(Box::new(self.pat(inner, &args[0], None)?)))
            }
            (PatKind::Ref(inner), _) => {
                let pointee = self.fresh();
                self.equate(&ty, &pointee.clone().reference(Mutability::Shared), span)?;
                Ok(Pat::Deref(Box::new(self.pat(inner, &pointee, None)?)))
            }
            (_, Ty::App(Head::Ref(mutability), args)) => {
                let mode = if mode == Some(Mutability::Shared) { mode } else { Some(*mutability) };
                Ok(Pat::Deref(Box::new(self.pat(pat, &args[0], mode)?)))
            }
            _ => self.value_pat(pat, &ty, mode),
        }
    }

    fn value_pat(&mut self, pat: &ast::Pat, ty: &Ty, mode: Option<Mutability>) -> Result<Pat> {
        let span = pat.span;
        match &pat.kind {
            PatKind::Value(value) => {
                let value = self.constant_for(value, ty)?;
                Ok(match value.kind {
                    Kind::Construct(variant, ..) => Pat::Parts(variant, Vec::new()),
                    _ => Pat::Compare(vec![(BinaryOp::Eq, Rc::new(value))]),
                })
            }
            PatKind::Range(start, end, op) => {
                let bounds =
                    [(BinaryOp::Ge, start), (*op, end)].into_iter().filter_map(|(op, it)| Some((op, it.as_ref()?)));
                Ok(Pat::Compare(
                    bounds.map(|(op, it)| Ok((op, Rc::new(self.constant_for(it, ty)?)))).collect::<Result<_>>()?,
                ))
            }
            PatKind::Tuple(path, parts, rest) => {
                let (variant, fields) = match path {
                    Some(path) => self.variant_pat(path, Namespace::Value, ty)?,
                    None if self.table.unknown(ty).is_some() => {
                        let tuple = Ty::App(Head::Tuple, parts.iter().map(|_| self.fresh()).collect());
                        self.equate(ty, &tuple, span)?;
                        (0, self.fields_of(ty, 0, span)?)
                    }
                    None => (0, self.fields_of(ty, 0, span)?),
                };
                let skipped = fields.len().checked_sub(parts.len()).filter(|skipped| *skipped == 0 || rest.is_some());
                let skipped = skipped.ok_or_else(|| wrong_count(span))?;
                let part = |(at, part): (usize, _)| {
                    let index = if rest.is_some_and(|rest| at >= rest) { at + skipped } else { at };
                    Ok((index as u32, self.pat(part, &fields[index].1, mode)?))
                };
                Ok(Pat::Parts(variant, parts.iter().enumerate().map(part).collect::<Result<_>>()?))
            }
            PatKind::Struct(path, parts) => {
                let (variant, fields) = self.variant_pat(path, Namespace::Type, ty)?;
                let part = |(name, part): &(_, ast::Pat)| {
                    let (index, ty) = field_among(&fields, name, part.span)?;
                    Ok((index, self.pat(part, ty, mode)?))
                };
                Ok(Pat::Parts(variant, parts.iter().map(part).collect::<Result<_>>()?))
            }
            PatKind::Slice(parts, rest) => self.slice_pat(parts, *rest, (ty, mode), span),
            _ => Err(Error::bug(span, "a pattern has no rule")),
        }
    }

    /// A constant to compare with. The references of a string are matched through like any others.
    fn constant_for(&mut self, value: &ast::Expr, ty: &Ty) -> Result<super::thir::Expr> {
        let mut value = self.expr(value, None)?;
        if let Some(pointee) = self.table.shallow(&value.ty).pointee().cloned() {
            let span = value.span;
            value = Kind::Deref(Box::new(value)).of(pointee, span);
        }
        self.equate(ty, &value.ty, value.span)?;
        Ok(value)
    }

    fn variant_pat(&mut self, path: &ast::Path, space: Namespace, ty: &Ty) -> Result<(u32, Vec<(ast::Name, Ty)>)> {
        let (named, variant, fields) = self.variant_named(path, space)?;
        self.equate(ty, &named, path.span)?;
        Ok((variant, fields))
    }

    fn slice_pat(
        &mut self,
        parts: &[ast::Pat],
        rest: Option<usize>,
        (ty, mode): (&Ty, Option<Mutability>),
        span: Span,
    ) -> Result<Pat> {
        let count = parts.len() - usize::from(rest.is_some());
        if ty.head() != Some(Head::Slice) {
            let len = if rest.is_some() { self.fresh() } else { Ty::Number(count as i128) };
            let array = Ty::app(Head::Array, [self.fresh(), len]);
            self.equate(ty, &array, span)?;
        }
        self.solve()?;
        let ty = self.table.resolve(ty);
        let rest_ty = match ty.length() {
            Some(len) => {
                let left = (len as usize).checked_sub(count).ok_or_else(|| wrong_count(span))?;
                Ty::app(Head::Array, [ty.args()[0].clone(), Ty::Number(left as i128)])
            }
            None => ty.clone(),
        };
        let part = |(at, part)| self.pat(part, if Some(at) == rest { &rest_ty } else { &ty.args()[0] }, mode);
        Ok(Pat::Slice(parts.iter().enumerate().map(part).collect::<Result<_>>()?, rest))
    }
}

fn wrong_count(span: Span) -> Box<Error> {
    Error::rust(span, "this pattern has the wrong number of parts")
}
