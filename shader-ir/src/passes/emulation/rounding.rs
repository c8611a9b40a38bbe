//! Division and the square root, rounded as the CPU rounds them. Vulkan lets either be a few units in the last place off,
//! and lets an `f64`'s be no better than an `f32`'s.
//!
//! The operands are taken apart into integers. The device's floats give an estimate of the result's significand, with
//! one bit to spare, and the remainder, which integers give exactly, says how far off that is:
//!
//! ```text
//! 41.0 / 41.0    n = d = 0xA40000            the significands
//!                q = 0xFFFFFF                the device's n / d, times 2^24
//!                (n << 24) - q * d = d       so q is 1 short, and with that nothing remains
//! ```
//!
//! A remainder is small, so the products that it comes from may wrap.

use super::lane_by_lane;
use super::term::{Term, calculate};
use crate::*;

/// An estimate is off by half as many units at most. Starting this much lower makes the remainder positive.
const MARGIN: u64 = 24;

pub fn round_correctly(module: &mut Module) {
    module.rewrite(|writer, inst| {
        let rounds = matches!(inst.op, Op::Arith(Arith::Div) | Op::Math(Math::Sqrt));
        if !rounds || !writer.module.result_type(&inst).lane().is_float() {
            return writer.keep(inst);
        }
        let ty = writer.module.result_type(&inst);
        let types = vec![ty.clone(); inst.args.len()];
        let result = lane_by_lane(writer, (&inst.args, &types), ty, |writer, lanes| calculate(writer, lanes, rounded));
        writer.finish(&inst, result);
    });
}

/// The root of one operand, or the quotient of two. An `f32` has enough bits that rounding twice does an `f16` no harm.
fn rounded<'s>(operands: &[Term<'s>]) -> Term<'s> {
    let lane = operands[0].lane();
    let format = if lane == Scalar::F64 { DOUBLE } else { SINGLE };
    let a = operands[0].convert(format.float);
    let result = match operands.get(1) {
        Some(b) => format.quotient(a, b.convert(format.float)),
        None => format.root(a),
    };
    result.convert(lane)
}

#[derive(Clone, Copy)]
struct Format {
    float: Scalar,
    bits: Scalar,
    fraction_bits: u64,
    bias: u64,
    /// How many of Newton's steps bring the device's reciprocal to a few units in the last place.
    refinements: u32,
}

const SINGLE: Format = Format { float: Scalar::F32, bits: Scalar::U32, fraction_bits: 23, bias: 127, refinements: 0 };
const DOUBLE: Format = Format { float: Scalar::F64, bits: Scalar::U64, fraction_bits: 52, bias: 1023, refinements: 2 };

/// A result's significand with one more bit, rounded down, and whether that is all of it.
struct Unrounded<'s> {
    significand: Term<'s>,
    is_exact: Term<'s>,
}

impl Format {
    fn leading_bit(self) -> u64 {
        1 << self.fraction_bits
    }

    fn sign_bit(self) -> u64 {
        1 << (self.bits.bits() - 1)
    }

    fn infinity(self) -> u64 {
        (2 * self.bias + 1) << self.fraction_bits
    }

    fn nan(self) -> u64 {
        self.infinity() | self.leading_bit() >> 1
    }

    /// A significand with its leading bit in place, even for a subnormal, and the biased exponent, as an `i32`.
    fn unpack(self, magnitude: Term<'_>) -> (Term<'_>, Term<'_>) {
        let highest = highest_bit(magnitude.max(1).min(self.leading_bit()));
        let shift = highest.like(self.fraction_bits) - highest;
        let significand = magnitude << shift & (self.leading_bit() - 1) | self.leading_bit();
        let exponent = (magnitude >> self.fraction_bits).convert(Scalar::U32).max(1) - shift;
        (significand, exponent.convert(Scalar::I32))
    }

    /// The bits of the nearest float, and of the even one in a tie.
    fn pack<'s>(self, Unrounded { significand, is_exact }: Unrounded<'s>, exponent: Term<'s>) -> Term<'s> {
        let subnormal_by = (exponent.like(1) - exponent).max(0).min(self.fraction_bits + 3).convert(Scalar::U32);
        let with_half = significand >> subnormal_by;
        let is_exact = is_exact & (with_half << subnormal_by).is(significand);
        let kept = with_half >> 1;
        let rounds_up = with_half & (kept | (!is_exact).convert(self.bits)) & 1;
        // The significand's leading bit carries into the exponent, and so does a rounding that overflows it.
        let scale = (exponent.max(1).min(2 * self.bias + 1) - 1).convert(self.bits);
        ((scale << self.fraction_bits) + kept + rounds_up).min(self.infinity())
    }

    /// The greatest integer whose `remainder` is not negative. `step` is by how much that falls from one integer to the
    /// next, and `inverse_step` is roughly its reciprocal.
    fn settle<'s>(
        self,
        (estimate, inverse_step): (Term<'s>, Term<'s>),
        remainder: impl Fn(Term<'s>) -> Term<'s>,
        step: impl Fn(Term<'s>) -> Term<'s>,
    ) -> Unrounded<'s> {
        let low = estimate.convert(self.bits) - MARGIN;
        // This is right, or 1 short.
        let near = low + (remainder(low).convert(self.float) * inverse_step - 0.5).convert(self.bits);
        let (left, step) = (remainder(near), step(near));
        let is_short = !left.is_below(step);
        Unrounded { significand: near + is_short.convert(self.bits), is_exact: left.is(0) | left.is(step) }
    }

    fn quotient<'s>(self, a: Term<'s>, b: Term<'s>) -> Term<'s> {
        let [a, b] = [a, b].map(|operand| operand.bitcast(Type::Scalar(self.bits)));
        let sign = (a ^ b) & self.sign_bit();
        let [a, b] = [a, b].map(|operand| operand & (self.sign_bit() - 1));
        let ((dividend, a_exponent), (divisor, b_exponent)) = (self.unpack(a), self.unpack(b));

        // The quotient of the significands is made to lie from 1 up to 2.
        let doubles = dividend.is_below(divisor);
        let dividend = dividend << doubles.convert(Scalar::U32);
        let exponent = a_exponent - b_exponent - doubles.convert(Scalar::I32) + self.bias;
        let float = divisor.convert(self.float);
        let inverse = (0..self.refinements).fold(float.like(1.0) / float, |y, _| y * (y.like(2.0) - float * y));
        let estimate = dividend.convert(self.float) * inverse * (2 * self.leading_bit()) as f64;
        let scaled = dividend << (self.fraction_bits + 1);
        let finite = self.pack(self.settle((estimate, inverse), |q| scaled - q * divisor, |_| divisor), exponent);

        let is_infinite = a.is(self.infinity()) | b.is(0);
        let is_zero = a.is(0) | b.is(self.infinity());
        let is_nan = is_infinite & is_zero | !a.max(b).is_below(self.infinity() + 1);
        let magnitude = is_infinite.select(a.like(self.infinity()), is_zero.select(a.like(0), finite));
        is_nan.select(a.like(self.nan()), magnitude | sign).bitcast(Type::Scalar(self.float))
    }

    fn root(self, a: Term<'_>) -> Term<'_> {
        let bits = a.bitcast(Type::Scalar(self.bits));
        let (significand, exponent) = self.unpack(bits & (self.sign_bit() - 1));

        // With an even exponent, the significand lies from 1 up to 4.
        let twice_the_exponent = exponent + self.bias;
        let significand = significand << (twice_the_exponent & 1).convert(Scalar::U32);
        let unit = self.leading_bit() as f64;
        let float = significand.convert(self.float) * unit.recip();
        let refine = |y, _| float * y * y * y * -0.5 + y * 1.5;
        let inverse = (0..self.refinements).fold(float.math(Math::InverseSqrt), refine);
        let estimates = (float * inverse * (2.0 * unit), inverse * (4.0 * unit).recip());
        let scaled = significand << (self.fraction_bits + 2);
        let finite = self.pack(self.settle(estimates, |q| scaled - q * q, |q| q + q + 1), twice_the_exponent >> 1);

        let is_own_root = (bits << 1).is(0) | bits.is(self.infinity());
        let result = is_own_root.select(bits, bits.is_below(self.infinity()).select(finite, self.nan()));
        result.bitcast(Type::Scalar(self.float))
    }
}

/// Of an integer that is not zero.
fn highest_bit(value: Term<'_>) -> Term<'_> {
    let of_low_half = value.convert(Scalar::U32).math(Math::FindMsb);
    if value.lane() == Scalar::U32 {
        return of_low_half;
    }
    let high = (value >> 32).convert(Scalar::U32);
    high.is(0).select(of_low_half, high.math(Math::FindMsb) + 32)
}
