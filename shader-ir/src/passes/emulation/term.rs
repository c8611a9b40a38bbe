//! Lets a pass write a formula with Rust's operators. Each writes one instruction, unless its operands are constants.

use std::cell::RefCell;
use std::ops;

use crate::build::fold;
use crate::*;

/// A value, and where the instructions on it go.
#[derive(Clone, Copy)]
pub struct Term<'s> {
    sheet: &'s dyn Sheet,
    pub value: Value,
}

/// A writer that many terms can share.
trait Sheet {
    fn type_of(&self, value: Value) -> Type;
    fn write(&self, op: Op, args: &[Value], ty: Type) -> Value;
}

impl Sheet for RefCell<&mut Writer<'_>> {
    fn type_of(&self, value: Value) -> Type {
        self.borrow().module.type_of(value)
    }

    fn write(&self, op: Op, args: &[Value], ty: Type) -> Value {
        let mut writer = self.borrow_mut();
        let folded = match (&op, &ty) {
            (Op::Extract(index), _) => writer.module.constant_parts(args[0]).map(|parts| parts[*index as usize]),
            (Op::Select, _) => args[0].bits().map(|holds| args[if holds == 0 { 2 } else { 1 }]),
            (Op::Convert | Op::Bitcast, _) if writer.module.type_of(args[0]) == ty => Some(args[0]),
            (Op::Arith(Arith::Shl | Arith::Shr), _) if args[1] == Value::u32(0) => Some(args[0]),
            (_, Type::Scalar(scalar)) => fold::scalar(&op, args, *scalar),
            _ => None,
        };
        folded.unwrap_or_else(|| writer.op(op, args, ty))
    }
}

/// Writes a formula of the operands.
pub fn calculate(
    writer: &mut Writer,
    operands: &[Value],
    formula: impl for<'s> FnOnce(&[Term<'s>]) -> Term<'s>,
) -> Value {
    let sheet = RefCell::new(writer);
    let terms: Vec<_> = operands.iter().map(|&value| Term { sheet: &sheet, value }).collect();
    formula(&terms).value
}

/// A term, or a literal that takes the type of the term beside it.
pub trait Operand: Copy {
    fn as_value(self, ty: Scalar) -> Value;
}

impl Operand for Term<'_> {
    fn as_value(self, _: Scalar) -> Value {
        self.value
    }
}

impl Operand for u64 {
    fn as_value(self, ty: Scalar) -> Value {
        Value::int(ty, self.into())
    }
}

impl Operand for f64 {
    fn as_value(self, ty: Scalar) -> Value {
        fold::float(ty, self).expect("a formula's floats have 32 bits or 64")
    }
}

impl Term<'_> {
    pub fn ty(self) -> Type {
        self.sheet.type_of(self.value)
    }

    pub fn lane(self) -> Scalar {
        self.ty().lane()
    }

    /// A literal of this term's type.
    pub fn like(self, literal: impl Operand) -> Self {
        Self { value: literal.as_value(self.lane()), ..self }
    }

    pub fn op(self, op: Op, others: &[Self], ty: Type) -> Self {
        let args: Vec<_> = [self].iter().chain(others).map(|term| term.value).collect();
        Self { value: self.sheet.write(op, &args, ty), ..self }
    }

    pub fn math(self, op: Math) -> Self {
        self.op(Op::Math(op), &[], self.ty())
    }

    pub fn min(self, other: impl Operand) -> Self {
        self.op(Op::Math(Math::Min), &[self.like(other)], self.ty())
    }

    pub fn max(self, other: impl Operand) -> Self {
        self.op(Op::Math(Math::Max), &[self.like(other)], self.ty())
    }

    pub fn is_below(self, other: impl Operand) -> Self {
        self.op(Op::Less, &[self.like(other)], Type::BOOL)
    }

    pub fn is(self, other: impl Operand) -> Self {
        self.op(Op::Equal, &[self.like(other)], Type::BOOL)
    }

    /// `yes` if this condition holds, and else `no`.
    pub fn select(self, yes: Self, no: impl Operand) -> Self {
        self.op(Op::Select, &[yes, yes.like(no)], yes.ty())
    }

    pub fn convert(self, to: Scalar) -> Self {
        self.op(Op::Convert, &[], Type::Scalar(to))
    }

    pub fn bitcast(self, to: Type) -> Self {
        self.op(Op::Bitcast, &[], to)
    }

    pub fn extract(self, index: u32) -> Self {
        self.op(Op::Extract(index), &[], self.ty().part(index))
    }

    /// A vector or an array.
    pub fn construct(parts: &[Self], ty: Type) -> Self {
        parts[0].op(Op::Construct, &parts[1..], ty)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident,)*) => {$(
        impl<T: Operand> ops::$operator<T> for Term<'_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                let is_shift = matches!(Arith::$op, Arith::Shl | Arith::Shr);
                let value = other.as_value(if is_shift { Scalar::U32 } else { self.lane() });
                self.op(Op::Arith(Arith::$op), &[Self { value, ..self }], self.ty())
            }
        }
    )*};
}

operators! {
    Add add Add,
    Sub sub Sub,
    Mul mul Mul,
    Div div Div,
    BitAnd bitand And,
    BitOr bitor Or,
    BitXor bitxor Xor,
    Shl shl Shl,
    Shr shr Shr,
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.op(Op::Not, &[], self.ty())
    }
}

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.op(Op::Neg, &[], self.ty())
    }
}
