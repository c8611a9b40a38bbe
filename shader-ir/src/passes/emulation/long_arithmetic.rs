//! Arithmetic on a 64-bit integer, in its two words.

use super::retype::PAIR;
use super::term::Term;
use crate::*;

/// What the high word counts in.
const WORD: f64 = (1u64 << 32) as f64;

/// An estimate of a quotient is made smaller by this much, which is three times what its floats can be off by.
const SHORTFALL: f64 = 1.0 / (1 << 19) as f64;

/// Each round of a division leaves less than 2^-18 of the quotient to find.
const DIVISION_ROUNDS: u32 = 4;

#[derive(Clone, Copy)]
pub struct Long<'s> {
    pub low: Term<'s>,
    pub high: Term<'s>,
    is_signed: bool,
}

impl<'s> Long<'s> {
    pub fn of(pair: Term<'s>, scalar: Scalar) -> Self {
        Self { low: pair.extract(0), high: pair.extract(1), is_signed: scalar.is_signed() }
    }

    pub fn unsigned(low: Term<'s>, high: Term<'s>) -> Self {
        Self { low, high, is_signed: false }
    }

    pub fn pair(self) -> Term<'s> {
        Term::construct(&[self.low, self.high], PAIR)
    }

    fn with(self, low: Term<'s>, high: Term<'s>) -> Self {
        Self { low, high, ..self }
    }

    /// This if the condition holds, and else `other`.
    fn if_else(self, condition: Term<'s>, other: Self) -> Self {
        self.with(condition.select(self.low, other.low), condition.select(self.high, other.high))
    }

    /// The high word as an `i32` or a `u32`, which compares and shifts as the whole does.
    pub fn typed_high(self) -> Term<'s> {
        self.high.convert(Scalar::int(32, self.is_signed))
    }

    fn is_negative(self) -> Term<'s> {
        self.high.convert(Scalar::I32).is_below(0)
    }

    pub fn is(self, other: Self) -> Term<'s> {
        self.low.is(other.low) & self.high.is(other.high)
    }

    pub fn is_below(self, other: Self) -> Term<'s> {
        self.typed_high().is_below(other.typed_high()) | self.high.is(other.high) & self.low.is_below(other.low)
    }

    pub fn plus(self, other: Self) -> Self {
        let low = self.low + other.low;
        self.with(low, self.high + other.high + low.is_below(self.low).convert(Scalar::U32))
    }

    pub fn minus(self, other: Self) -> Self {
        self.with(self.low - other.low, self.high - other.high - self.low.is_below(other.low).convert(Scalar::U32))
    }

    pub fn negated(self) -> Self {
        self.with(self.low.like(0), self.low.like(0)).minus(self)
    }

    pub fn magnitude(self) -> Self {
        let magnitude = if self.is_signed { self.negated().if_else(self.is_negative(), self) } else { self };
        Self { is_signed: false, ..magnitude }
    }

    pub fn times(self, other: Self) -> Self {
        let carry = high_product(self.low, other.low);
        self.with(self.low * other.low, carry + self.low * other.high + self.high * other.low)
    }

    /// A word can't be shifted by 32, so the bits that cross between the words move by 1 and then by the rest.
    pub fn shifted_left(self, by: Term<'s>) -> Self {
        let within = by & 31;
        let (low, high) = (self.low << within, self.high << within | self.low >> 1 >> (within ^ 31));
        self.with(low, high).if_else(by.is_below(32), self.with(low.like(0), low))
    }

    pub fn shifted_right(self, by: Term<'s>) -> Self {
        let within = by & 31;
        let low = self.low >> within | self.high << 1 << (within ^ 31);
        let high = (self.typed_high() >> within).convert(Scalar::U32);
        let fill = if self.is_signed { sign_word(self.high) } else { low.like(0) };
        self.with(low, high).if_else(by.is_below(32), self.with(high, fill))
    }

    /// The quotient and the remainder. Each round takes away a multiple of the divisor that floats say is nearly all
    /// that fits, and never more.
    pub fn divided(self, divisor: Self) -> (Self, Self) {
        if self.is_signed {
            let (quotient, remainder) = self.magnitude().divided(divisor.magnitude());
            let is_negative = self.is_negative();
            return (
                quotient.negated().if_else(is_negative ^ divisor.is_negative(), quotient),
                remainder.negated().if_else(is_negative, remainder),
            );
        }
        let roughly = |long: Self| long.high.convert(Scalar::F32) * WORD + long.low.convert(Scalar::F32);
        let float = roughly(divisor);
        let inverse = float.like(1.0 - SHORTFALL) / float;
        let zero = self.low.like(0);
        let (mut quotient, mut remainder) = (self.with(zero, zero), self);
        for _ in 0..DIVISION_ROUNDS {
            let more = Self::truncated(roughly(remainder) * inverse);
            quotient = quotient.plus(more);
            remainder = remainder.minus(more.times(divisor));
        }
        let is_short = !remainder.is_below(divisor);
        let last = self.with(is_short.convert(Scalar::U32), zero);
        (quotient.plus(last), remainder.minus(divisor).if_else(is_short, remainder))
    }

    pub fn overflows(self, op: Arith, other: Self) -> Term<'s> {
        match (op, self.is_signed) {
            (Arith::Add, false) => self.plus(other).is_below(self),
            (Arith::Sub, false) => self.is_below(other),
            // The result moves from `self` the way that `other` says, unless it wrapped.
            (Arith::Add, true) => self.plus(other).is_below(self) ^ other.is_negative(),
            (Arith::Sub, true) => self.is_below(self.minus(other)) ^ other.is_negative(),
            (Arith::Mul, false) => {
                let spills = high_product(self.low, other.high) | high_product(self.high, other.low);
                let carries = self.times(other).high.is_below(high_product(self.low, other.low));
                !(self.high.min(other.high) | spills).is(0) | carries
            }
            (Arith::Mul, true) => {
                let (a, b) = (self.magnitude(), other.magnitude());
                let signs_differ = (self.is_negative() ^ other.is_negative()).convert(Scalar::U32);
                let least_too_large = Self::unsigned(signs_differ, a.high.like(1 << 31));
                a.overflows(Arith::Mul, b) | !a.times(b).is_below(least_too_large)
            }
            _ => unreachable!("`{}` is not asked whether it overflows", op.name()),
        }
    }

    /// A float that fits, or a shorter integer.
    pub fn converted(value: Term<'s>, to: Scalar) -> Self {
        let from = value.lane();
        if !from.is_float() {
            let low = value.convert(Scalar::U32);
            return Self::unsigned(low, if from.is_signed() { sign_word(low) } else { low.like(0) });
        }
        let value = if from == Scalar::F16 { value.convert(Scalar::F32) } else { value };
        let magnitude = Self::truncated(value.math(Math::Abs));
        if to.is_signed() { magnitude.negated().if_else(value.is_below(0.0), magnitude) } else { magnitude }
    }

    /// Of a float that is not negative. No step rounds.
    fn truncated(float: Term<'s>) -> Self {
        let high = (float * WORD.recip()).convert(Scalar::U32);
        Self::unsigned((float - high.convert(float.lane()) * WORD).convert(Scalar::U32), high)
    }

    pub fn convert(self, to: Scalar) -> Term<'s> {
        match to {
            Scalar::Bool => !(self.low | self.high).is(0),
            Scalar::F64 => self.typed_high().convert(to) * WORD + self.low.convert(to),
            Scalar::F16 => self.convert(Scalar::F32).convert(to),
            Scalar::F32 if self.is_signed => {
                let magnitude = self.magnitude().convert(to);
                self.is_negative().select(-magnitude, magnitude)
            }
            // To round only once, the top 31 bits are converted, and the lowest of them stands for all below it. Some
            // devices convert 32 bits in two steps.
            Scalar::F32 => {
                let excess = self.high.is(0).select(self.low >> 31, self.high.math(Math::FindMsb) + 2);
                let top = self.shifted_right(excess);
                let is_inexact = !top.shifted_left(excess).is(self);
                let scale = ((excess + 127) << 23).bitcast(Type::Scalar(to));
                (top.low | is_inexact.convert(Scalar::U32)).convert(to) * scale
            }
            _ => self.low.convert(to),
        }
    }
}

fn high_product<'s>(a: Term<'s>, b: Term<'s>) -> Term<'s> {
    a.op(Op::Math(Math::MulHigh), &[b], Type::U32)
}

/// The word's top bit, in all of its bits.
fn sign_word(word: Term<'_>) -> Term<'_> {
    (word.convert(Scalar::I32) >> 31).convert(Scalar::U32)
}
