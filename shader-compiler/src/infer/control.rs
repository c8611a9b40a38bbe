//! Blocks, branches and loops.

use super::coerce::Alike;
use super::thir::{Arm, Expr, Kind, Stmt};
use super::ty::*;
use super::{Infer, Label};
use crate::diagnostic::{Error, Result, Span};
use crate::parse::ast::{self, ExprKind, LabelId};

/// The branches of an `if` or a `match`, which share one type.
struct Branches {
    alike: Alike,
    all_diverge: bool,
    all_never: bool,
}

impl Infer<'_> {
    pub(super) fn control(&mut self, expr: &ast::Expr, hint: Option<&Ty>) -> Result<Expr> {
        let span = expr.span;
        let (kind, ty) = match &expr.kind {
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let left = Box::new(self.coerced(left, &Ty::BOOL)?);
                let diverges = self.body.diverges;
                let right = Box::new(self.coerced(right, &Ty::BOOL)?);
                self.body.diverges = diverges;
                (
                    if matches!(expr.kind, ExprKind::And(..)) { Kind::And(left, right) } else { Kind::Or(left, right) },
                    Ty::BOOL,
                )
            }
            ExprKind::Let(pat, value) => {
                let value = self.expr(value, None)?;
                (Kind::Let(self.pat(pat, &value.ty, None)?, Box::new(value)), Ty::BOOL)
            }
            ExprKind::Block(stmts, tail) => return self.block(stmts, tail.as_deref(), hint, span),
            ExprKind::If(condition, then, otherwise) => {
                let condition = Box::new(self.coerced(condition, &Ty::BOOL)?);
                let mut branches = self.branches(if otherwise.is_some() { hint.cloned() } else { Some(Ty::unit()) });
                for branch in [then].into_iter().chain(otherwise) {
                    self.branch(branch, &mut branches)?;
                }
                if otherwise.is_none() {
                    (branches.all_diverge, branches.all_never) = (false, false);
                }
                let mut values = std::mem::take(&mut branches.alike.values).into_iter().map(Box::new);
                let then = values.next().ok_or_else(|| Error::bug(span, "an `if` has no branch"))?;
                return Ok(self.join(Kind::If(condition, then, values.next()), branches, span));
            }
            ExprKind::Match(value, arms) => return self.match_expr(value, arms, hint, span),
            ExprKind::Labelled(label, block) => {
                let ty = self.branches(hint.cloned()).alike.ty;
                let diverges = self.body.diverges;
                let (block, is_used) = self.with_label(*label, &ty, block, &ty)?;
                if is_used {
                    self.body.diverges = diverges;
                }
                (Kind::Labelled(*label, block), ty)
            }
            ExprKind::Loop(label, unroll, body) => {
                let ty = self.branches(hint.cloned()).alike.ty;
                let diverges = self.body.diverges;
                let (body, is_used) = self.with_label(*label, &ty, body, &Ty::unit())?;
                self.body.diverges = diverges;
                (Kind::Loop(*label, *unroll, body), if is_used { ty } else { Ty::Never })
            }
            ExprKind::Break(label, value) => {
                let target = self.body.labels.iter_mut().rfind(|known| known.id == *label);
                let target = target.ok_or_else(|| Error::rust(span, "there is no such label"))?;
                target.is_used = true;
                let ty = target.ty.clone();
                let value = match value {
                    Some(value) => Some(Box::new(self.coerced(value, &ty)?)),
                    None => self.equate(&ty, &Ty::unit(), span).map(|()| None)?,
                };
                (Kind::Break(*label, value), Ty::Never)
            }
            ExprKind::Continue(label) => (Kind::Continue(*label), Ty::Never),
            _ => return Err(Error::bug(span, "an expression has no rule")),
        };
        Ok(kind.of(ty, span))
    }

    /// Also returns whether anything breaks to the label.
    fn with_label(&mut self, id: LabelId, ty: &Ty, body: &ast::Expr, body_ty: &Ty) -> Result<(Box<Expr>, bool)> {
        self.body.labels.push(Label { id, ty: ty.clone(), is_used: false });
        let body = Box::new(self.coerced(body, body_ty)?);
        Ok((body, self.body.labels.pop().is_some_and(|label| label.is_used)))
    }

    fn branches(&mut self, hint: Option<Ty>) -> Branches {
        let ty = hint.filter(|hint| self.table.unknown(hint).is_none() && *self.table.shallow(hint) != Ty::Never);
        let alike = Alike { ty: ty.unwrap_or_else(|| self.fresh()), values: Vec::new() };
        Branches { alike, all_diverge: true, all_never: true }
    }

    fn branch(&mut self, expr: &ast::Expr, branches: &mut Branches) -> Result<()> {
        let diverges = std::mem::take(&mut self.body.diverges);
        let value = self.expr(expr, Some(&branches.alike.ty))?;
        branches.all_never &= *self.table.shallow(&value.ty) == Ty::Never;
        branches.all_diverge &= std::mem::replace(&mut self.body.diverges, diverges);
        self.add_alike(&mut branches.alike, value)
    }

    fn join(&mut self, kind: Kind, branches: Branches, span: Span) -> Expr {
        self.body.diverges |= branches.all_diverge;
        let joined = kind.of(branches.alike.ty, span);
        if branches.all_never { Kind::Diverged(Box::new(joined)).of(Ty::Never, span) } else { joined }
    }

    fn match_expr(&mut self, value: &ast::Expr, source: &[ast::Arm], hint: Option<&Ty>, span: Span) -> Result<Expr> {
        let value = self.expr(value, None)?;
        let pats = source.iter().map(|arm| self.pat(&arm.pat, &value.ty, None)).collect::<Result<Vec<_>>>()?;
        let mut branches = self.branches(hint.cloned());
        let mut guards = Vec::new();
        for arm in source {
            let diverges = self.body.diverges;
            guards.push(arm.guard.as_ref().map(|guard| self.coerced(guard, &Ty::BOOL)).transpose()?);
            self.body.diverges = diverges;
            self.branch(&arm.body, &mut branches)?;
        }
        let bodies = std::mem::take(&mut branches.alike.values);
        let arms = pats.into_iter().zip(guards).zip(bodies).map(|((pat, guard), body)| Arm { pat, guard, body });
        Ok(self.join(Kind::Match(Box::new(value), arms.collect()), branches, span))
    }

    fn block(&mut self, source: &[ast::Stmt], tail: Option<&ast::Expr>, hint: Option<&Ty>, span: Span) -> Result<Expr> {
        let outer = std::mem::take(&mut self.body.diverges);
        let stmts = source.iter().map(|stmt| self.stmt(stmt)).collect::<Result<_>>()?;
        let tail = tail.map(|tail| self.expr(tail, hint).map(Box::new)).transpose()?;
        let ty = match &tail {
            Some(tail) => tail.ty.clone(),
            None if self.body.diverges => Ty::Never,
            None => Ty::unit(),
        };
        self.body.diverges |= outer;
        Ok(Kind::Block(stmts, tail).of(ty, span))
    }

    fn stmt(&mut self, stmt: &ast::Stmt) -> Result<Stmt> {
        let (pat, ty, value, otherwise) = match stmt {
            ast::Stmt::Expr(expr) => return Ok(Stmt::Expr(self.expr(expr, None)?)),
            ast::Stmt::Let { pat, ty, value, otherwise } => (pat, ty, value, otherwise),
        };
        let ty = match ty {
            Some(ty) => self.written_type(ty)?,
            None => self.fresh(),
        };
        let value = value.as_ref().map(|value| self.coerced(value, &ty)).transpose()?;
        let diverges = self.body.diverges;
        let otherwise = otherwise.as_ref().map(|otherwise| self.expr(otherwise, None).map(Box::new)).transpose()?;
        self.body.diverges = diverges;
        Ok(Stmt::Let { pat: self.pat(pat, &ty, None)?, value, otherwise })
    }
}
