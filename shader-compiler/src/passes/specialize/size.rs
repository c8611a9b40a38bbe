//! Acts on the notes about `usize`. `passes::size` says what they are for.

use super::val::Val;
use super::{Path, Specializer};
use crate::ir::{Arith, Op, Value};
use crate::lower::code::{SizeNote, Taint};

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
            (SizeNote::Has(Taint::Large), _, Some(value)) if self.is_built_in(value) => false,
            (SizeNote::Has(taint), _, Some(value)) if !self.is_small(value) => {
                self.cx.sizes.of(taint).sources.insert(value);
                false
            }
            (SizeNote::Lacks(Taint::Large, _), _, Some(value)) if self.is_small(value) => false,
            (SizeNote::Lacks(taint, count), ..) => {
                self.cx.sizes.of(taint).sinks.extend((0..count as usize).filter_map(operand));
                false
            }
            (SizeNote::Compared, Some(left), Some(right)) => {
                let may_be_large = [left, right].into_iter().filter(|value| !self.is_small(*value)).collect();
                self.cx.sizes.compared.push(may_be_large);
                false
            }
            _ => false,
        };
        self.cx.sizes.differs |= differs;
    }

    fn is_small(&self, value: Value) -> bool {
        self.range(value).is_within(0, i128::from(i32::MAX) - 1)
    }

    /// An invocation's id counts as an index, and not as data.
    fn is_built_in(&self, value: Value) -> bool {
        self.definition(value).is_some_and(|it| match it.0 {
            Op::Extract(_) => self.is_built_in(it.1[0]),
            _ => matches!(it.0, Op::Input(_)),
        })
    }

    /// Whether an operator is plainly meant for more than 32 bits.
    fn outgrows(&mut self, op: Arith, left: Value, right: Value) -> bool {
        let (size, a, b) = (self.module.type_of(left).lane(), self.range(left), self.range(right));
        let may_overflow = a.arith(op, b).is_none_or(|result| !result.fits(size));
        let is_long_shift = b.low >= 32 || (32..64).contains(&b.high);
        match op {
            Arith::Add => may_overflow,
            Arith::Mul => may_overflow && a.low.max(b.low) >= LARGE_FACTOR,
            Arith::Shl => {
                // No check reports the bits that a shift loses.
                self.cx.sizes.of(Taint::Large).sinks.extend(may_overflow.then_some(left));
                is_long_shift || may_overflow && (b.low >= 24 || a.low == a.high && b.low == b.high)
            }
            _ => is_long_shift,
        }
    }
}
