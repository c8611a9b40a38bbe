//! Integers that are held as two halves: those of 128 bits, and `usize` and `isize` where they have the host's width.
//! Their operations are calls of `library/num/wide.rs`.

use shader_ir::{Op, Scalar, Type, Value};

use super::code::Code;
use super::{Builder, Lowering, SizeWidth};
use crate::diagnostic::Result;
use crate::infer::ty::Ty;
use crate::lang::{Helper, Wide};
use crate::parse::ast::BinaryOp;

impl Lowering<'_> {
    /// The type of each half of an integer that has two.
    pub fn half_of(&self, ty: &Ty) -> Option<Scalar> {
        match ty.scalar()? {
            Scalar::U128 | Scalar::I128 => Some(Scalar::U64),
            Scalar::Usize | Scalar::Isize if self.size_width == SizeWidth::Host => Some(Scalar::U32),
            _ => None,
        }
    }

    pub(super) fn bits(&self, scalar: Scalar) -> u32 {
        self.half_of(&Ty::Scalar(scalar)).map_or(scalar.bits(), |half| 2 * half.bits())
    }
}

impl Builder<'_, '_> {
    /// Pushes an integer of any type.
    pub(super) fn integer(&mut self, scalar: Scalar, value: i128) {
        match self.cx.half_of(&Ty::Scalar(scalar)) {
            Some(half) => {
                self.code.extend([value, value >> half.bits()].map(|part| Code::Const(Value::int(half, part))));
                self.push(Code::Pack(2));
            }
            None => self.push(Code::Const(Value::int(scalar.machine(), value))),
        }
    }

    /// Calls the library's function for a wide integer.
    pub(super) fn call_wide(&mut self, op: Wide, ty: &Ty, count: usize) -> Result<()> {
        let Some((half, scalar)) = self.cx.half_of(ty).zip(ty.scalar()) else { return self.invalid("operator") };
        self.call_library(Helper::Wide(op), &[Ty::Scalar(half), Ty::Number(scalar.is_signed().into())], count)
    }

    /// Compares the two scalars on top.
    pub(super) fn compare(&mut self, op: BinaryOp, ty: &Ty) -> Result<()> {
        if self.cx.half_of(ty).is_none() {
            self.push(Code::Compare(op));
            return Ok(());
        }
        self.code.extend(matches!(op, BinaryOp::Gt | BinaryOp::Le).then_some(Code::Swap));
        self.call_wide(if matches!(op, BinaryOp::Eq | BinaryOp::Ne) { Wide::Equal } else { Wide::Less }, ty, 2)?;
        let is_negated = matches!(op, BinaryOp::Ne | BinaryOp::Le | BinaryOp::Ge);
        self.code.extend(is_negated.then_some(Code::Op(Op::Not, 1, Type::BOOL)));
        Ok(())
    }

    /// Applies an operator to the two values on top, of which the first is a wide integer.
    pub(super) fn wide_operator(&mut self, op: BinaryOp, ty: &Ty) -> Result<()> {
        self.call_wide(Wide::Binary(op), ty, 2)
    }

    /// Turns the count of a shift into a `u32`, which is too large if the count is.
    pub(super) fn shift_count(&mut self, ty: &Ty) -> Result<()> {
        self.call_library(Helper::ShiftCount, std::slice::from_ref(ty), 1)
    }

    /// `as`, between scalars of which one at least is a wide integer.
    pub(super) fn wide_cast(&mut self, from: &Ty, to: &Ty) -> Result<()> {
        let is_float = |ty: &Ty| ty.scalar().is_some_and(Scalar::is_float);
        let is_signed = |ty: &Ty| Ty::Number(ty.scalar().is_some_and(Scalar::is_signed).into());
        let (op, args) = match (self.cx.half_of(from).map(Ty::Scalar), self.cx.half_of(to).map(Ty::Scalar)) {
            (Some(a), Some(b)) if a == b => return Ok(()),
            (Some(a), Some(b)) => (Wide::Resized, vec![a, is_signed(from), b]),
            (Some(half), None) => {
                (if is_float(to) { Wide::ToFloat } else { Wide::Cut }, vec![half, is_signed(from), to.clone()])
            }
            (None, Some(half)) if is_float(from) => (Wide::FromFloat, vec![half, is_signed(to), from.clone()]),
            (None, Some(half)) => (Wide::Extended, vec![half, is_signed(from), from.clone()]),
            (None, None) => return self.invalid("cast"),
        };
        self.call_library(Helper::Wide(op), &args, 1)
    }

    /// Turns the `u32` on top into a `usize`.
    pub(super) fn as_size(&mut self) {
        if self.cx.size_width == SizeWidth::Host {
            self.code.extend([Code::Const(Value::u32(0)), Code::Pack(2)]);
        }
    }

    /// Turns the `usize` on top into a `u32`. One that doesn't fit becomes an index that no slice has.
    pub(super) fn as_index(&mut self) -> Result<()> {
        match self.cx.size_width {
            SizeWidth::Host => self.call_library(Helper::Wide(Wide::Index), &[], 1),
            SizeWidth::Narrow => Ok(()),
        }
    }

    /// An intrinsic on wide integers. Returns `false` if it needs nothing special.
    pub(super) fn wide_intrinsic(&mut self, op: &Op, generics: &[Ty], count: usize) -> Result<bool> {
        let Some(wide) = generics.iter().find(|ty| self.cx.half_of(ty).is_some()) else { return Ok(false) };
        match *op {
            Op::Convert => self.wide_cast(&generics[0], &generics[1])?,
            Op::Arith(op) => self.call_wide(Wide::Arith(op), wide, count)?,
            Op::Math(op) => self.call_wide(Wide::Math(op), wide, count)?,
            Op::Overflows(op) => self.call_wide(Wide::Overflows(op), wide, count)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
