//! Operators, casts and indexing.

use shader_ir::Scalar;

use super::Infer;
use super::coerce::dereferenced;
use super::table::Unknown;
use super::thir::{Expr, Kind};
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::lang::{Helper, LangItem};
use crate::parse::ast::{self, BinaryOp, ExprKind, Literal, UnaryOp};

impl Infer<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, hint: Option<&Ty>, span: Span) -> Result<Expr> {
        let operand = self.expr(operand, hint.filter(|hint| self.table.is_scalar(hint)))?;
        let ty = match self.known(&operand.ty, span)? {
            ty if self.table.is_scalar(&ty) => ty,
            ty => self.output_of(op.method().0, "Output", [ty].into(), span)?,
        };
        Ok(Kind::Unary(op, Box::new(operand)).of(ty, span))
    }

    /// An operand. One of type `!` can be anything.
    fn operand(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let mut value = self.expr(expr, None)?;
        value.ty = self.settled(&value.ty)?;
        if value.ty != Ty::Never {
            return Ok(value);
        }
        let any = self.fresh();
        self.coerce(value, &any)
    }

    fn require_trait(&mut self, trait_: LangItem, left: &Ty, right: &Ty, span: Span) -> Result<()> {
        let trait_ = self.session.program.lang_item(trait_)?;
        self.require(&Predicate::Implements(trait_, [left.clone(), right.clone()].into()), span)?;
        self.solve()
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &ast::Expr, right: &ast::Expr, span: Span) -> Result<Expr> {
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let ty = if !op.is_comparison() {
            match self.builtin_binary(op, &left.ty, &right.ty) {
                Some(ty) => ty,
                None => self.output_of(op.method().0, "Output", [left.ty.clone(), right.ty.clone()].into(), span)?,
            }
        } else if self.table.is_scalar(&left.ty) && self.table.is_scalar(&right.ty) {
            self.equate(&left.ty, &right.ty, right.span).map(|()| Ty::BOOL)?
        } else {
            self.require_trait(op.method().0, &left.ty, &right.ty, span).map(|()| Ty::BOOL)?
        };
        Ok(Kind::Binary(op, Box::new(left), Box::new(right)).of(ty, span))
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        place: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        let mut place = self.expr(place, None)?;
        let value = match op {
            None => self.coerced(value, &place.ty)?,
            Some(op) => {
                place.ty = self.settled(&place.ty)?;
                let value = self.operand(value)?;
                if self.builtin_binary(op, &place.ty, &value.ty).is_none() {
                    self.require_trait(op.assign_method().0, &place.ty, &value.ty, span)?;
                }
                value
            }
        };
        Ok(Kind::Assign(op, Box::new(place), Box::new(value)).of(Ty::unit(), span))
    }

    pub(super) fn cast(&mut self, source: &ast::Expr, ty: &ast::Type, span: Span) -> Result<Expr> {
        let ty = self.written_type(ty)?;
        if self.invites_coercion(&ty) {
            return self.coerced(source, &ty);
        }
        let value = self.expr(source, None)?;
        if self.raw_pointee(&ty).is_some() {
            return self.cast_to_pointer(value, &ty);
        }
        let source_ty = self.table.shallow(&value.ty);
        if self.raw_pointee(source_ty).is_some() || source_ty.is_function() || source_ty.is_fn_pointer() {
            return self.call_library(Helper::AddressOf, value, &ty);
        }
        // A cast types a literal that it is applied to, but no variable.
        let literal = match (literal_in(source), self.table.shallow(&ty).scalar()) {
            (Some(Literal::Int(_, None)), Some(Scalar::Char)) => Some(Ty::Scalar(Scalar::U8)),
            (Some(Literal::Int(_, None) | Literal::Float(_, None)), Some(_)) => Some(ty.clone()),
            _ => None,
        };
        if let Some(literal) = literal {
            self.table.unify(&value.ty, &literal);
        }
        Ok(Kind::Cast(Box::new(value)).of(ty, span))
    }

    pub(super) fn index(&mut self, base: &ast::Expr, index: &ast::Expr, span: Span) -> Result<Expr> {
        let (base, index) = (self.expr(base, None)?, self.expr(index, None)?);
        let base_ty = self.known(&base.ty, span)?;
        let index_ty = self.settled(&index.ty)?;
        let is_number = self.table.is_scalar(&index_ty) || self.table.unknown(&index_ty) == Some(Unknown::Any);
        let steps = self.deref_steps(&base_ty, span)?;
        let trait_ = self.session.program.lang_item(LangItem::Index)?;
        for (step, ty) in steps.iter().enumerate() {
            let args: Args = [ty.clone(), index_ty.clone()].into();
            let element = match ty.head() {
                Some(Head::Array | Head::Slice | Head::Vector)
                    if is_number && self.table.unify(&index_ty, &Ty::USIZE) =>
                {
                    ty.args()[0].clone()
                }
                Some(Head::Ref(_)) => continue,
                _ if !self.probe(|this| this.may_implement(trait_, &args, span)) => continue,
                _ => self.output_of(LangItem::Index, "Output", args, span)?,
            };
            return Ok(Kind::Index(Box::new(dereferenced(base, &steps[..=step])), Box::new(index)).of(element, span));
        }
        Err(Error::rust(span, format!("a shader can't index `{}` by `{}`", self.show(&base_ty), self.show(&index_ty))))
    }
}

fn literal_in(expr: &ast::Expr) -> Option<&Literal> {
    match &expr.kind {
        ExprKind::Literal(literal) => Some(literal),
        ExprKind::Unary(_, inner) | ExprKind::Block(_, Some(inner)) => literal_in(inner),
        _ => None,
    }
}
