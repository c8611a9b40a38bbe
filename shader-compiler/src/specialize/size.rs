//! Acts on the notes about `usize`. `specialize::size_width` says what they are for.

use shader_ir::{Arith, Op, Value};

use super::val::Val;
use super::{Path, Specializer};
use crate::diagnostic::Result;
use crate::lower::code::{SizeNote, Taint};

/// No stride is this large. Such a factor is a hash's.
const LARGE_FACTOR: i128 = 1 << 24;

impl Specializer<'_, '_> {
    pub(super) fn size_note(&mut self, note: SizeNote, path: &Path) -> Result<()> {
        self.ir.node = path.node;
        let operand = |depth: usize| match path.stack.iter().nth_back(depth) {
            Some(Val::Leaf(value)) => Some(*value),
            // Of a pair, such as `overflowing_sub` gives, the number comes first.
            Some(Val::Parts(parts)) if let [Val::Leaf(value), Val::Leaf(_)] = &parts[..] => Some(*value),
            _ => None,
        };
        let differs = match (note, operand(1), operand(0)) {
            (SizeNote::Differs, ..) => true,
            (SizeNote::MustFit(_), ..) if !matches!(path.stack.last(), Some(Val::Leaf(_))) => true,
            (SizeNote::MustFit(size), _, Some(value)) => !self.ir.range(value).fits(size),
            (SizeNote::MustNotBeZero, _, Some(value)) => self.ir.range(value).low <= 0,
            (SizeNote::Grows(op), Some(left), Some(right)) => self.outgrows(op, left, right)?,
            (SizeNote::Widens(op), Some(left), Some(right)) => {
                self.note_widening(op, left, right);
                false
            }
            (SizeNote::Has(Taint::Large | Taint::Data), _, Some(value)) if self.is_built_in(value) => false,
            (SizeNote::Has(Taint::Data), _, Some(value)) => {
                self.cx.sizes.of(Taint::Data).sources.extend(value.bits().is_none().then_some(value));
                false
            }
            (SizeNote::Has(taint), _, Some(value)) if !self.is_small(value) => {
                self.cx.sizes.of(taint).sources.insert(value);
                false
            }
            (SizeNote::Lacks(taint, count), ..) => {
                (0..count as usize).filter_map(operand).for_each(|value| self.must_lack(taint, value));
                false
            }
            (SizeNote::LeftLacks(taint), Some(left), _) => {
                self.must_lack(taint, left);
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
        Ok(())
    }

    fn must_lack(&mut self, taint: Taint, value: Value) {
        if !matches!(taint, Taint::Large) || !self.is_small(value) {
            self.cx.sizes.of(taint).sinks.push(value);
        }
    }

    /// `a as usize * b as usize` is the usual way to get a product that doesn't overflow.
    fn note_widening(&mut self, op: Arith, left: Value, right: Value) {
        let mut have = |taint| [left, right].map(|value| self.cx.sizes.of(taint).sources.contains(&value));
        let (large, data) = (have(Taint::Large), have(Taint::Data));
        let is_factor =
            |side: usize| op == Arith::Mul && ([left, right][side].bits().is_some() || data[side] && large[1 - side]);
        if [0, 1].into_iter().all(|side| large[side] || is_factor(side)) && self.may_overflow(op, left, right) {
            let result = self.ir.arith(op, left, right);
            self.cx.sizes.of(Taint::Widened).sources.insert(result);
        }
    }

    fn may_overflow(&self, op: Arith, left: Value, right: Value) -> bool {
        let size = self.ir.module.type_of(left).lane();
        self.ir.range(left).arith(op, self.ir.range(right)).is_none_or(|result| !result.fits(size))
    }

    fn is_small(&self, value: Value) -> bool {
        self.ir.range(value).is_within(0, i128::from(i32::MAX) - 1)
    }

    /// An invocation's id counts as an index, and not as data.
    fn is_built_in(&self, value: Value) -> bool {
        self.ir.definition(value).is_some_and(|it| match it.0 {
            Op::Extract(_) => self.is_built_in(it.1[0]),
            _ => matches!(it.0, Op::Input(_)),
        })
    }

    /// Whether an operator is plainly meant for more than 32 bits.
    fn outgrows(&mut self, op: Arith, left: Value, right: Value) -> Result<bool> {
        let (a, b) = (self.ir.range(left), self.ir.range(right));
        let may_overflow = self.may_overflow(op, left, right);
        let is_long_shift = b.low >= 32 || (32..64).contains(&b.high);
        Ok(match op {
            Arith::Add => may_overflow,
            Arith::Mul => may_overflow && a.low.max(b.low) >= LARGE_FACTOR,
            Arith::Shl if may_overflow && !is_long_shift => {
                // Data is shifted for the sake of its bits. An index is shifted to multiply it, and overflows likewise.
                self.must_lack(Taint::Data, left);
                let is_constant = a.low == a.high && b.low == b.high;
                if !is_constant {
                    self.check_shifted_index(left, right)?;
                }
                is_constant || b.low >= 24
            }
            // A long shift to the right is no overflow, so nothing would report it.
            Arith::Shr => b.high >= 32,
            _ => is_long_shift,
        })
    }
}
