//! Expressions as values.

use shader_ir::printed::Printed;
use shader_ir::{MessageKind, Op, Scalar, Type, Value};

use super::Builder;
use super::code::{Code, SizeNote, Target};
use crate::diagnostic::{Error, Result};
use crate::infer::thir::{Expr, Kind, Stmt};
use crate::infer::ty::Ty;
use crate::parse::ast::{Format, Literal, Usage};

/// Whether a condition has a `let`.
pub(super) fn binds(condition: &Expr) -> bool {
    match &condition.kind {
        Kind::And(left, right) => binds(left) || binds(right),
        kind => matches!(kind, Kind::Let(..)),
    }
}

impl Builder<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Result<()> {
        (self.span, self.size) = (expr.span, self.size + 1);
        match &expr.kind {
            Kind::Literal(literal) => self.literal(literal, &expr.ty, false)?,
            Kind::Local(_) | Kind::Field(..) | Kind::Deref(_) | Kind::Index(..) | Kind::Unsize(_) => self.read(expr)?,
            Kind::Borrow(mutability, place) => self.address(place, *mutability)?,
            Kind::Const(id, _) if self.cx.session.program.splice_id(*id).is_some() => self.read(expr)?,
            Kind::Const(id, args) => {
                let args = args.iter().map(|arg| self.ty(arg)).collect::<Result<Vec<_>>>()?;
                let (id, args) = self.cx.session.concrete(*id).implementation(*id, &args.into(), expr.span)?;
                let is_cut = self.note_member(&self.cx.session.program.item(id), &args, 0);
                let function = self.cx.item(id, args.clone());
                self.at(expr.span);
                self.push(Code::Evaluate(function));
                args.first().filter(|_| is_cut).into_iter().for_each(|ty| self.note_cut(ty));
            }
            Kind::ConstParam(param) => match (self.ty(param)?, self.ty(&expr.ty)?) {
                (Ty::Number(number), Ty::Scalar(scalar)) => self.whole_number(scalar, number),
                _ => return self.invalid("const parameter"),
            },
            Kind::Function => self.push(Code::UNIT),
            Kind::Closure(index) => self.closure(*index)?,
            Kind::Erase(value) => self.erase(value)?,
            Kind::Diverged(inner) => {
                // Without reporting, the code after a panic runs on with zero.
                self.value(inner)?;
                let ty = self.type_of(&expr.ty)?;
                self.code.extend([Code::Pop, Code::Zero(ty)]);
            }
            Kind::Swizzle(vector, lanes) => {
                self.value(vector)?;
                let ty = self.type_of(&expr.ty)?;
                self.push(Code::Op(Op::Shuffle(lanes[..].into()), 1, ty));
            }
            Kind::Call(callee, args) => self.call(callee, args, &expr.ty)?,
            Kind::Unary(op, operand) => self.unary(*op, operand, expr.span)?,
            Kind::Binary(op, left, right) => self.binary(*op, left, right, expr.span)?,
            Kind::Assign(op, place, value) => self.assign(*op, place, value, expr.span)?,
            Kind::Cast(value) => self.cast(value, &expr.ty)?,
            Kind::Sequence(parts) => {
                self.type_of(&expr.ty)?;
                parts.iter().try_for_each(|part| self.value(part))?;
                self.push(Code::Pack(parts.len() as u32));
            }
            Kind::Repeat(value) => {
                let len = self.type_of(&expr.ty)?.parts();
                self.value(value)?;
                self.push(Code::Repeat(len));
            }
            Kind::Construct(variant, fields, base) => self.construct(&expr.ty, *variant, fields, base.as_deref())?,
            Kind::Report(format, args) => self.report(format, args, expr)?,
            Kind::Refuse(message) => self.push(Code::Refuse(message.clone())),
            _ => self.control(expr)?,
        }
        Ok(())
    }

    fn control(&mut self, expr: &Expr) -> Result<()> {
        let or_unit = |this: &mut Self, value: &Option<Box<Expr>>| match value {
            Some(value) => this.value(value),
            None => {
                this.push(Code::UNIT);
                Ok(())
            }
        };
        match &expr.kind {
            Kind::And(left, right) | Kind::Or(left, right) => {
                self.value(left)?;
                self.at(left.span);
                let right = self.nested(|this| this.value(right))?;
                self.push(match expr.kind {
                    Kind::And(..) => Code::If(right, vec![Code::Const(Value::FALSE)]),
                    _ => Code::If(vec![Code::Const(Value::TRUE)], right),
                });
            }
            Kind::Block(stmts, tail) if stmts.is_empty() => or_unit(self, tail)?,
            Kind::Block(stmts, tail) => self.scope(None, |this| {
                stmts.iter().try_for_each(|stmt| this.stmt(stmt))?;
                or_unit(this, tail)
            })?,
            Kind::Labelled(label, block) => self.scope(Some(label.0), |this| this.value(block))?,
            Kind::If(condition, then, otherwise) if binds(condition) => {
                let then = |this: &mut Self, fail| this.condition(condition, fail).and_then(|()| this.value(then));
                self.either(then, |this| or_unit(this, otherwise))?;
            }
            Kind::If(condition, then, otherwise) => {
                self.value(condition)?;
                self.at(condition.span);
                let branches = (self.nested(|this| this.value(then))?, self.nested(|this| or_unit(this, otherwise))?);
                self.push(Code::If(branches.0, branches.1));
            }
            Kind::Match(value, arms) => {
                let result = self.type_of(&expr.ty)?;
                self.match_expr(value, arms, result)?;
            }
            Kind::Loop(label, unroll, body) => {
                let body =
                    self.nested(|this| this.scope(None, |this| this.with_temporaries(|this| this.value(body))))?;
                self.at(expr.span);
                self.push(Code::Scope(Some(label.0), vec![Code::Loop(label.0, *unroll, body)]));
            }
            Kind::Break(label, value) => {
                or_unit(self, value)?;
                self.push(Code::Jump(Target::End(label.0)));
            }
            Kind::Continue(label) => self.code.extend([Code::UNIT, Code::Jump(Target::Again(label.0))]),
            _ => return self.invalid("`let` outside a condition"),
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<()> {
        match stmt {
            Stmt::Let { pat, value, otherwise } => {
                self.with_temporaries(|this| this.let_stmt(pat, value.as_ref(), otherwise.as_deref()))
            }
            Stmt::Expr(expr) => {
                self.scope(None, |this| this.with_temporaries(|this| this.value(expr)))?;
                self.push(Code::Pop);
                Ok(())
            }
        }
    }

    fn whole_number(&mut self, scalar: Scalar, number: i128) {
        if scalar.is_size() && !(scalar.range().0..=scalar.range().1).contains(&number) {
            self.push(Code::Size(SizeNote::Differs));
        }
        self.integer(scalar, number);
    }

    pub(super) fn literal(&mut self, literal: &Literal, ty: &Ty, negated: bool) -> Result<()> {
        let scalar = self.ty(ty)?.scalar();
        let sign = if negated { -1 } else { 1 };
        let value = match (literal, scalar) {
            (Literal::Int(number, _), Some(scalar)) => {
                self.whole_number(scalar, (*number as i128).wrapping_mul(sign));
                return Ok(());
            }
            (Literal::Float(text, _), Some(Scalar::F32)) => {
                text.parse::<f32>().ok().map(|it| Value::Const(Scalar::F32, (it * sign as f32).to_bits().into()))
            }
            (Literal::Float(text, _), Some(Scalar::F64)) => {
                text.parse::<f64>().ok().map(|it| Value::Const(Scalar::F64, (it * sign as f64).to_bits()))
            }
            (Literal::Bool(value), _) => Some(Value::Const(Scalar::Bool, (*value).into())),
            (Literal::Char(value), _) => Some(Value::u32((*value).into())),
            (Literal::Str(text), _) => {
                let index = self.cx.strings.iter().position(|known| known == text).unwrap_or(self.cx.strings.len());
                if index == self.cx.strings.len() {
                    self.cx.strings.push(text.clone());
                }
                self.push(Code::Const(Value::u32(index as u32)));
                self.hold(Type::U32);
                return Ok(());
            }
            _ => None,
        };
        value.map(|value| self.push(Code::Const(value))).map_or_else(|| self.invalid("literal"), Ok)
    }

    /// Builds a value of `ty` around the fields of one variant, which `fields` pushes in order.
    pub(super) fn variant(
        &mut self,
        ty: &Ty,
        variant: u32,
        fields: impl FnOnce(&mut Self) -> Result<usize>,
    ) -> Result<()> {
        let lowered = self.cx.type_of(ty, self.span)?;
        let first = self.cx.first_field(ty, variant);
        if let Some(id) = self.cx.as_enum(ty) {
            let tag = self.cx.session.discriminants(id)?[variant as usize];
            self.push(Code::Const(Value::u32(tag as u32)));
            self.code.extend((1..first).map(|_| Code::Undefined));
        }
        let end = first + fields(self)? as u32;
        self.code.extend((end..lowered.parts()).map(|_| Code::Undefined));
        self.push(Code::Pack(lowered.parts()));
        self.code.extend(lowered.is_leaf().then_some(Code::Vector(lowered)));
        Ok(())
    }

    fn construct(&mut self, ty: &Ty, variant: u32, fields: &[(u32, Expr)], base: Option<&Expr>) -> Result<()> {
        let ty = self.ty(ty)?;
        if base.is_none() && (0..).zip(fields).all(|(position, (index, _))| position == *index) {
            return self.variant(&ty, variant, |this| {
                fields.iter().try_for_each(|(_, it)| this.value(it)).map(|()| fields.len())
            });
        }
        // The fields are evaluated in the order written, and then put in the order declared.
        self.scope(None, |this| {
            let types = this.cx.fields(&ty, variant, this.span)?;
            let mut slots = vec![None; types.len()];
            for (index, field) in fields {
                this.value(field)?;
                let lowered = this.type_of(&field.ty)?;
                slots[*index as usize] = Some(this.declare(lowered));
            }
            let base = base.map(|base| this.place(base, crate::parse::ast::Mutability::Shared)).transpose()?;
            this.variant(&ty, variant, |this| {
                for (index, (slot, ty)) in (0..).zip(slots.iter().zip(&types)) {
                    match (slot, &base) {
                        (Some(slot), _) => this.push(Code::Get(*slot)),
                        (None, Some(base)) => {
                            this.code.extend(base.then([Code::Field(index)]).read(this.cx.type_of(ty, this.span)?))
                        }
                        (None, None) => return this.invalid("struct"),
                    }
                }
                Ok(types.len())
            })
        })
    }

    fn report(&mut self, format: &std::rc::Rc<Format>, args: &[Expr], expr: &Expr) -> Result<()> {
        let mut shapes = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            let ty = self.ty(&arg.ty)?;
            let mut shape = self.cx.printed(&ty, arg.span)?;
            let is_displayed = format.slots.contains(&(index, Usage::Display));
            if is_displayed && !has_display(&shape) {
                shape = Printed::Hidden(self.cx.session.show(&ty));
            }
            if let Some(name) = shape.hidden().filter(|_| format.kind != MessageKind::Panic) {
                let help = match name.starts_with(['&', '[']) {
                    true => "print its elements in a loop",
                    false => "print its parts, or use `{:?}` on a type with `#[derive(Debug)]`",
                };
                let message = format!("a shader can't print `{name}`; {help}");
                return Err(Error::shader(arg.span, message));
            }
            match shape {
                Printed::Hidden(_) => self.address(arg, crate::parse::ast::Mutability::Shared)?,
                _ => self.value(arg)?,
            }
            shapes.push(shape);
        }
        self.at(expr.span);
        self.push(Code::Report(format.clone(), shapes.into()));
        Ok(())
    }
}

/// Whether the host knows what `{}` shows.
fn has_display(shape: &Printed) -> bool {
    match shape {
        Printed::Ref(_, inner) => has_display(inner),
        other => {
            matches!(
                other,
                Printed::Scalar(_)
                    | Printed::Halves(_)
                    | Printed::Vector(..)
                    | Printed::Matrix(..)
                    | Printed::Quaternion(..)
            )
        }
    }
}
