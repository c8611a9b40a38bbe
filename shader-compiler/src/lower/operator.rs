//! Operators and casts.

use shader_ir::{Arith, Op, Scalar, Type};

use super::Builder;
use super::code::Code;
use super::place::Place;
use crate::diagnostic::{Result, Span};
use crate::infer::thir::{Expr, Kind};
use crate::infer::ty::{Head, Ty};
use crate::lang::{Helper, Wide};
use crate::parse::ast::{BinaryOp, Literal, Mutability, UnaryOp};

/// A scalar or a vector, maybe behind a reference.
fn builtin(ty: &Ty) -> Option<&Ty> {
    Some(ty.pointee().unwrap_or(ty)).filter(|ty| ty.scalar().is_some() || ty.head() == Some(Head::Vector))
}

impl Builder<'_, '_> {
    /// Loads the operand on top if it is a reference, and returns its type.
    fn operand(&mut self, ty: &Ty) -> Result<Type> {
        let lowered = self.cx.type_of(ty.pointee().unwrap_or(ty), self.span)?;
        self.code.extend(ty.pointee().map(|_| Code::Load(lowered.clone())));
        Ok(lowered)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr, span: Span) -> Result<()> {
        if let (UnaryOp::Neg, Kind::Literal(literal @ (Literal::Int(..) | Literal::Float(..)))) = (op, &operand.kind) {
            return self.literal(literal, &operand.ty, true);
        }
        let ty = self.ty(&operand.ty)?;
        self.value(operand)?;
        self.at(span);
        if builtin(&ty).is_some() { self.builtin_unary(op, &ty) } else { self.call_trait(op.method(), &[ty], 1) }
    }

    pub(super) fn builtin_unary(&mut self, op: UnaryOp, ty: &Ty) -> Result<()> {
        let lowered = self.operand(ty)?;
        let ty = ty.pointee().unwrap_or(ty);
        if self.cx.half_of(ty).is_some() {
            return self.call_wide(Wide::Unary(op), ty, 1);
        }
        if op == UnaryOp::Not && lowered.lane().is_float() || op == UnaryOp::Neg && lowered.lane() == Scalar::Bool {
            return self.invalid("operator");
        }
        self.push(if op == UnaryOp::Neg { Code::Neg } else { Code::Op(Op::Not, 1, lowered) });
        if *ty == Ty::USIZE {
            self.note_cut(ty);
        }
        Ok(())
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, span: Span) -> Result<()> {
        let types = [self.ty(&left.ty)?, self.ty(&right.ty)?];
        let is_builtin = if op.is_comparison() {
            types.iter().all(|ty| ty.scalar().is_some_and(|it| it != Scalar::Str))
        } else {
            types.iter().all(|ty| builtin(ty).is_some())
        };
        for side in [left, right] {
            if op.is_comparison() && !is_builtin { self.address(side, Mutability::Shared)? } else { self.value(side)? }
        }
        self.at(span);
        match is_builtin {
            true if op.is_comparison() => {
                self.note_operator(op, &types[0]);
                self.compare(op, &types[0])
            }
            true => self.builtin_binary(op, &types[0], &types[1]),
            false => self.call_trait(op.method(), &types, 2),
        }
    }

    /// Applies an operator to the two scalars or vectors on top.
    pub(super) fn builtin_binary(&mut self, op: BinaryOp, left: &Ty, right: &Ty) -> Result<()> {
        let [left_value, right_value] = [left, right].map(|ty| ty.pointee().unwrap_or(ty));
        let mut right_type = self.operand(right)?;
        let left_type = self.cx.type_of(left_value, self.span)?;
        let is_wide = self.cx.half_of(left_value).is_some();
        if op.is_shift() && (is_wide || self.cx.half_of(right_value).is_some()) {
            self.shift_count(right_value)?;
            right_type = Type::U32;
        }
        if is_wide {
            self.push(Code::Swap);
            self.operand(left)?;
            self.push(Code::Swap);
            return self.wide_operator(op, left_value);
        }
        let len = left_type.parts().max(right_type.parts());
        let splat = |ty: &Type| (ty.parts() < len).then_some(Code::Splat(len));
        self.code.extend(splat(&right_type));
        if left.pointee().is_some() || left_type.parts() < len {
            self.push(Code::Swap);
            self.operand(left)?;
            self.code.extend(splat(&left_type).into_iter().chain([Code::Swap]));
        }
        let lane = left_type.lane();
        let arith = match op {
            BinaryOp::Rem if lane.is_float() => {
                let vector = [left, right].into_iter().filter_map(builtin).find(|ty| ty.head().is_some());
                return match vector {
                    Some(vector) => self.call_library(Helper::VectorRemainder, vector.args(), 2),
                    None => self.call_library(Helper::FloatRemainder, &[Ty::Scalar(lane)], 2),
                };
            }
            BinaryOp::BitAnd if !lane.is_float() => Arith::And,
            BinaryOp::BitOr if !lane.is_float() => Arith::Or,
            BinaryOp::BitXor if !lane.is_float() => Arith::Xor,
            BinaryOp::Shl if lane.is_int() && right_type.lane().is_int() => Arith::Shl,
            BinaryOp::Shr if lane.is_int() && right_type.lane().is_int() => Arith::Shr,
            _ if lane == Scalar::Bool => return self.invalid("operator"),
            BinaryOp::Add => Arith::Add,
            BinaryOp::Sub => Arith::Sub,
            BinaryOp::Mul => Arith::Mul,
            BinaryOp::Div => Arith::Div,
            BinaryOp::Rem => Arith::Rem,
            _ => return self.invalid("operator"),
        };
        self.note_operator(op, left_value);
        self.push(Code::Arith(arith));
        Ok(())
    }

    pub(super) fn assign(&mut self, op: Option<BinaryOp>, place: &Expr, value: &Expr, span: Span) -> Result<()> {
        let types = [self.ty(&place.ty)?, self.ty(&value.ty)?];
        let Some(op) = op else {
            let ty = self.cx.type_of(&types[0], span)?;
            self.value(value)?;
            if let Kind::Local(local) = place.kind {
                self.write(&self.local(local), ty);
            } else {
                self.address(place, Mutability::Mutable)?;
                self.push(Code::Store(ty));
            }
            self.push(Code::UNIT);
            return Ok(());
        };
        // Rust evaluates the right side first only where it sees two of its own scalars.
        let is_primitive = |ty: &Ty| self.body.table.shallow(ty).scalar().is_some_and(|scalar| scalar != Scalar::F16);
        if is_primitive(&place.ty) && is_primitive(&value.ty) {
            return self.scope(None, |this| {
                this.value(value)?;
                let operand = this.type_of(&value.ty).map(|ty| this.declare(ty))?;
                let place = this.place(place, Mutability::Mutable)?;
                this.at(span);
                this.update(op, &place, &[Code::Get(operand)], &types)
            });
        }
        self.address(place, Mutability::Mutable)?;
        self.value(value)?;
        self.at(span);
        self.call_trait(op.assign_method(), &types, 2)
    }

    /// `place op= operand`, on scalars and vectors.
    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        place: &Place,
        operand: &[Code],
        [left, right]: &[Ty; 2],
    ) -> Result<()> {
        let ty = self.cx.type_of(left, self.span)?;
        self.code.extend(place.read(ty.clone()).into_iter().chain(operand.iter().cloned()));
        self.builtin_binary(op, left, right)?;
        self.write(place, ty);
        self.push(Code::UNIT);
        Ok(())
    }

    pub(super) fn cast(&mut self, value: &Expr, target: &Ty) -> Result<()> {
        let (source, target) = (self.ty(&value.ty)?, self.ty(target)?);
        if let (Kind::Construct(variant, ..), Some(id)) = (&value.kind, self.cx.as_enum(&source))
            && let Some(to) = target.scalar().filter(|to| to.is_int())
        {
            let discriminant = self.cx.session.discriminant(id, *variant as usize)?;
            self.integer(to, discriminant);
            return Ok(());
        }
        self.value(value)?;
        self.at(value.span);
        let from = match (source.scalar(), self.cx.as_enum(&source)) {
            _ if source == target => return Ok(()),
            (Some(from), _) => from,
            (_, Some(id)) if target.scalar().is_some_and(Scalar::is_int) => {
                let tag = Scalar::int(32, self.cx.session.discriminants(id)?.iter().any(|tag| *tag < 0));
                self.code.extend([Code::Extract(0), Code::Op(Op::Convert, 1, Type::Scalar(tag))]);
                tag
            }
            _ => return self.invalid("cast"),
        };
        let Some(to) = target.scalar().filter(|to| *to != Scalar::Bool) else { return self.invalid("cast") };
        let source = Ty::Scalar(from);
        self.note_cast(from, to);
        if self.cx.half_of(&source).or(self.cx.half_of(&target)).is_some() {
            self.wide_cast(&source, &target)?;
        } else if from.is_float() && to.is_int() {
            self.call_library(Helper::FloatToInt, &[source, target], 1)?;
        } else {
            self.push(Code::Op(Op::Convert, 1, Type::Scalar(to.machine())));
        }
        self.note_converted(from, to);
        Ok(())
    }
}
