//! Acts on the notes about `usize`. `passes::size` says what they are for.

use super::val::Val;
use super::{Path, Specializer};
use crate::ir::{Arith, Value};
use crate::lower::code::SizeNote;
use crate::scalar::Scalar;

/// No stride is this large. Such a factor is a hash's.
const LARGE_FACTOR: i128 = 1 << 24;

impl Specializer<'_, '_> {
    pub(super) fn size_note(&mut self, note: SizeNote, path: &Path) {
        self.node = path.node;
        let operand = |depth: usize| match path.stack.iter().nth_back(depth) {
            Some(Val::Leaf(value)) => Some(*value),
            // Of a pair, such as `overflowing_sub` gives, the number comes first.
            Some(Val::Parts(parts)) if let [Val::Leaf(value), Val::Leaf(_)] = &parts[..] => Some(*value),
            _ => None,
        };
        let differs = match (note, operand(1), operand(0)) {
            (SizeNote::Differs, ..) => true,
            (SizeNote::MustFit(_), ..) if !matches!(path.stack.last(), Some(Val::Leaf(_))) => true,
            (SizeNote::MustFit(size), _, Some(value)) => !self.range(value).fits(size),
            (SizeNote::MustNotBeZero, _, Some(value)) => self.range(value).low <= 0,
            (SizeNote::Grows(op), Some(left), Some(right)) => self.outgrows(op, left, right),
            (SizeNote::Cut, _, Some(value)) if !self.range(value).is_within(0, i128::from(i32::MAX) - 1) => {
                self.cx.sizes.cut.insert(value);
                false
            }
            (SizeNote::Whole(count), ..) => {
                self.cx.sizes.whole.extend((0..count as usize).filter_map(operand));
                false
            }
            _ => false,
        };
        self.cx.sizes.differs |= differs;
    }

    /// Whether an operator is plainly meant for more than 32 bits.
    fn outgrows(&self, op: Arith, left: Value, right: Value) -> bool {
        let (size, a, b) = (self.module.type_of(left).lane(), self.range(left), self.range(right));
        let may_overflow = a.arith(op, b).is_none_or(|result| !result.fits(size));
        match op {
            Arith::Add => may_overflow,
            Arith::Mul => may_overflow && a.low.max(b.low) >= LARGE_FACTOR,
            Arith::Shl => b.low >= 32 || may_overflow && (b.low >= 24 || a.low == a.high && b.low == b.high),
            _ => b.low >= Scalar::U32.bits().into(),
        }
    }
}
