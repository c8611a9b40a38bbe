//! The operations that can panic. A check doesn't branch: the code after it runs on, with harmless values.

use std::rc::Rc;

use shader_ir::build::Mode;
use shader_ir::printed::Printed;
use shader_ir::*;

use super::val::Val;
use super::values::Values;
use super::{Bounds, Specializer};
use crate::Profile;
use crate::diagnostic::{Error, Result};
use crate::parse::ast::BinaryOp;

impl Specializer<'_, '_> {
    fn add_message(
        &mut self,
        format: Rc<Format>,
        arguments: Rc<[Printed]>,
        parameter: Option<u32>,
    ) -> Result<MessageId> {
        if self.is_evaluating {
            // rustc evaluates the same constant, and only its `usize` can be wider.
            self.cx.sizes.differs = true;
            return Err(Error::rust(self.ir.span, format!("this constant panics: {}", format.text)));
        }
        if self.ir.mode == Mode::Writing {
            self.ir.module.messages.push(Message {
                format,
                arguments,
                span: self.ir.span,
                caller: self.frame.trace.caller,
                parameter,
            });
        }
        // Nothing is written unless the message was.
        Ok(MessageId(self.ir.module.messages.len().saturating_sub(1) as u32))
    }

    /// Panics unless the condition holds, in every lane. The text may show `usize` values.
    fn check(&mut self, holds: Value, text: &str, values: &[Value], parameter: Option<u32>) -> Result<()> {
        let holds = if self.ir.module.type_of(holds) == Type::BOOL {
            holds
        } else {
            self.ir.op(Op::All, &[holds], &Type::BOOL)
        };
        if self.ir.truth(holds) != Some(true) {
            let slots = (0..values.len()).map(|index| (index, Usage::Display)).collect();
            let format = Rc::new(Format { kind: MessageKind::Panic, text: text.into(), slots });
            let message =
                self.add_message(format, vec![Printed::Scalar(Scalar::U32); values.len()].into(), parameter)?;
            self.ir.write(Op::Check(message), [&[holds], values].concat(), None);
        }
        Ok(())
    }

    fn check_not(&mut self, fails: Value, text: &str) -> Result<()> {
        let holds = self.ir.not(fails);
        self.check(holds, text, &[], None)
    }

    pub(super) fn profile(&self) -> Profile {
        self.cx.session.program.map.profile
    }

    fn checks_overflow(&self, lane: Scalar) -> bool {
        lane.is_int() && (self.profile().overflow_checks || self.is_evaluating)
    }

    pub(super) fn index(&mut self, slice: &Val, index: &Val) -> Result<Val> {
        let (start, len) = (self.ir.part(slice, 0), self.ir.part(slice, 1));
        let (mut index, len) = (self.ir.leaf(index, &Type::U32), self.ir.leaf(&len, &Type::U32));
        if self.bounds == Bounds::Unchecked {
            return Ok(self.offset(start, index, Value::TRUE));
        }
        let mut guard = self.ir.test(Op::Less, index, len);
        let parameter = self.parameter_behind(slice);
        self.check(guard, "index out of bounds: the len is {0} but the index is {1}", &[len, index], parameter)?;
        if self.bounds == Bounds::Clamp && guard != Value::TRUE {
            let last = self.ir.arith(Arith::Sub, len, Value::u32(1));
            (index, guard) = (
                self.ir.op(Op::Math(Math::Min), &[index, last], &Type::U32),
                self.ir.test(Op::Less, Value::u32(0), len),
            );
        }
        Ok(self.offset(start, index, guard))
    }

    pub(super) fn checked_neg(&mut self, value: Value) -> Result<Value> {
        let ty = self.ir.module.type_of(value);
        if self.checks_overflow(ty.lane()) {
            let least = self.ir.uniform(&ty, ty.lane().range().0 as u64);
            let overflows = self.ir.test(Op::Equal, value, least);
            self.check_not(overflows, "attempt to negate with overflow")?;
        }
        Ok(self.ir.op(Op::Neg, &[value], &ty))
    }

    pub(super) fn checked_arith(&mut self, op: Arith, a: Value, b: Value) -> Result<Value> {
        let ty = self.ir.module.type_of(a);
        let verb = match op {
            _ if !ty.lane().is_int() => return Ok(self.ir.arith(op, a, b)),
            Arith::Div | Arith::Rem => return self.checked_division(op, a, b),
            Arith::Shl | Arith::Shr => return self.checked_shift(op, a, b),
            Arith::Add if self.checks_overflow(ty.lane()) => "add",
            Arith::Sub if self.checks_overflow(ty.lane()) => "subtract",
            Arith::Mul if self.checks_overflow(ty.lane()) => "multiply",
            _ => return Ok(self.ir.arith(op, a, b)),
        };
        let pairs =
            if ty.parts() == 0 { vec![(a, b)] } else { self.ir.lanes(a).into_iter().zip(self.ir.lanes(b)).collect() };
        for (a, b) in pairs {
            let overflows = self.ir.test(Op::Overflows(op), a, b);
            if overflows != Value::FALSE {
                self.check_not(overflows, &format!("attempt to {verb} with overflow"))?;
            }
        }
        Ok(self.ir.arith(op, a, b))
    }

    fn checked_division(&mut self, op: Arith, a: Value, b: Value) -> Result<Value> {
        let ty = self.ir.module.type_of(a);
        let [zero, one, minus_one, least] =
            [0, 1, u64::MAX, ty.lane().range().0 as u64].map(|bits| self.ir.uniform(&ty, bits));
        let [by_zero, overflow] = match op {
            Arith::Div => ["attempt to divide by zero", "attempt to divide with overflow"],
            _ => [
                "attempt to calculate the remainder with a divisor of zero",
                "attempt to calculate the remainder with overflow",
            ],
        };
        let is_zero = self.ir.test(Op::Equal, b, zero);
        self.check_not(is_zero, by_zero)?;
        let mut is_bad = is_zero;
        if ty.lane().is_signed() {
            let is_minus_one = self.ir.test(Op::Equal, b, minus_one);
            if self.ir.uniform_bits(is_minus_one) != Some(0) {
                let is_least = self.ir.test(Op::Equal, a, least);
                let overflows = self.ir.arith(Arith::And, is_least, is_minus_one);
                self.check_not(overflows, overflow)?;
                is_bad = self.ir.arith(Arith::Or, is_zero, overflows);
            }
        }
        let divisor = self.ir.select(is_bad, one, b);
        let result = self.ir.arith(op, a, divisor);
        Ok(if op == Arith::Div { self.ir.select(is_zero, zero, result) } else { result })
    }

    /// With overflow checks, reports the bits that a `usize` of 32 bits loses in a left shift, and the host's keeps.
    pub(super) fn check_shifted_index(&mut self, index: Value, by: Value) -> Result<()> {
        if !self.profile().overflow_checks {
            return Ok(());
        }
        let shifted = self.checked_shift(Arith::Shl, index, by)?;
        let back = self.checked_shift(Arith::Shr, shifted, by)?;
        let is_whole = self.ir.test(Op::Equal, back, index);
        self.check(is_whole, "attempt to shift left with overflow", &[], None)
    }

    fn checked_shift(&mut self, op: Arith, a: Value, by: Value) -> Result<Value> {
        let (bits, by_type) = (self.ir.module.type_of(a).lane().bits(), self.ir.module.type_of(by));
        let count_type = by_type.with_lane(Scalar::U32);
        if self.checks_overflow(by_type.lane()) {
            let unsigned = by_type.with_lane(by_type.lane().with_sign(false));
            let count = self.ir.op(Op::Convert, &[by], &unsigned);
            let limit = self.ir.uniform(&unsigned, bits.into());
            let fits = self.ir.test(Op::Less, count, limit);
            self.check(
                fits,
                &format!("attempt to shift {} with overflow", if op == Arith::Shl { "left" } else { "right" }),
                &[],
                None,
            )?;
        }
        let count = self.ir.op(Op::Convert, &[by], &count_type);
        let mask = self.ir.uniform(&count_type, (bits - 1).into());
        let count = self.ir.arith(Arith::And, count, mask);
        Ok(self.ir.arith(op, a, count))
    }

    pub(super) fn compare(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let ty = self.ir.module.type_of(a);
        let is_ordering = !matches!(op, BinaryOp::Eq | BinaryOp::Ne);
        let [a, b] = [a, b].map(|it| {
            if is_ordering && ty.lane() == Scalar::Bool {
                self.ir.op(Op::Convert, &[it], &ty.with_lane(Scalar::U32))
            } else {
                it
            }
        });
        let (test, a, b, is_negated) = match op {
            BinaryOp::Lt => (Op::Less, a, b, false),
            BinaryOp::Gt => (Op::Less, b, a, false),
            BinaryOp::Le if ty.lane().is_float() => (Op::LessEqual, a, b, false),
            BinaryOp::Ge if ty.lane().is_float() => (Op::LessEqual, b, a, false),
            BinaryOp::Le => (Op::Less, b, a, true),
            BinaryOp::Ge => (Op::Less, a, b, true),
            _ => (Op::Equal, a, b, op == BinaryOp::Ne),
        };
        let result = self.ir.test(test, a, b);
        if is_negated { self.ir.not(result) } else { result }
    }

    pub(super) fn report(
        &mut self,
        format: &Rc<Format>,
        shapes: &Rc<[Printed]>,
        values: &[Val],
        stack: &mut [Val],
    ) -> Result<Val> {
        let is_panic = format.kind == MessageKind::Panic;
        let mut args = if is_panic { vec![Value::FALSE] } else { Vec::new() };
        for (value, shape) in values.iter().zip(shapes.iter()) {
            self.scalars((value, Value::TRUE), shape, stack, &mut args)?;
        }
        let message = self.add_message(format.clone(), shapes.clone(), self.frame.trace.parameter)?;
        self.ir.write(if is_panic { Op::Check(message) } else { Op::Print(message) }, args, None);
        Ok(Val::parts(Vec::new()))
    }

    /// Appends the scalars that the host needs to print a value. A reference in a variant that an enum doesn't have may
    /// point anywhere, so it is read only if `is_present`.
    fn scalars(
        &mut self,
        (val, is_present): (&Val, Value),
        shape: &Printed,
        stack: &mut [Val],
        scalars: &mut Vec<Value>,
    ) -> Result<()> {
        match shape {
            Printed::Scalar(scalar) => scalars.push(self.ir.leaf(val, &Type::Scalar(scalar.machine()))),
            Printed::Ref(ty, inner) => {
                let pointer = val.clone().moved(|pointee| {
                    pointee.values[0] = self.ir.arith(Arith::And, pointee.values[0], is_present);
                });
                let pointee = self.load(stack, &pointer, ty)?;
                self.scalars((&pointee, is_present), inner, stack, scalars)?;
            }
            Printed::Enum(variants) => {
                let tag = self.ir.part(val, 0);
                let tag = self.ir.leaf(&tag, &Type::U32);
                scalars.push(tag);
                let mut indices = 1..;
                for (discriminant, variant) in variants {
                    let is_this = self.ir.test(Op::Equal, tag, Value::u32(*discriminant));
                    let is_present = self.ir.arith(Arith::And, is_present, is_this);
                    for ((_, field_shape), index) in variant.fields.iter().zip(&mut indices) {
                        let field = self.ir.part(val, index);
                        self.scalars((&field, is_present), field_shape, stack, scalars)?;
                    }
                }
            }
            _ => {
                for (index, part_shape) in (0..).zip(shape.parts()) {
                    let part = self.ir.part(val, index);
                    self.scalars((&part, is_present), &part_shape, stack, scalars)?;
                }
            }
        }
        Ok(())
    }
}
