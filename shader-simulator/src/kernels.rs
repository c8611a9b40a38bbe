//! The operations on scalars. A value is its bits, zero-extended to 64, and a kernel does a row of lanes at once.

use half::f16;
use shader_ir::{Arith, Math, Scalar};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Arith(Arith),
    Overflows(Arith),
    Math(Math),
    Neg,
    Not,
    Equal,
    Less,
    LessEqual,
    Select,
    Convert,
    /// The same bits, as another type.
    Bitcast,
}

/// An operation on operands of the type `from`, with a result of the type `to`.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub operation: Operation,
    pub from: Scalar,
    pub to: Scalar,
    rows: Rows,
    widths: Widths,
}

type Rows = fn(&mut [u64], [&[u64]; 3], Widths);

/// What lets one kernel serve integers of all widths.
#[derive(Clone, Copy)]
struct Widths {
    /// The bits above an operand.
    unused: u32,
    is_signed: bool,
    /// The bits of a result.
    mask: u64,
}

impl Widths {
    /// An operand, extended to 64 bits as its sign says.
    fn extended(self, bits: u64) -> u64 {
        if self.is_signed { ((bits << self.unused) as i64 >> self.unused) as u64 } else { bits }
    }

    fn number(self, bits: u64) -> i128 {
        if self.is_signed { (self.extended(bits) as i64).into() } else { bits.into() }
    }

    fn fits(self, number: i128) -> bool {
        self.number(number as u64 & u64::MAX >> self.unused) == number
    }

    /// A key that orders operands as unsigned numbers.
    fn rank(self, bits: u64) -> u64 {
        bits ^ u64::from(self.is_signed) << (63 - self.unused)
    }
}

/// A function of rows, from an expression of one lane's bits.
macro_rules! rows {
    (|$widths:pat_param, $a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
        |results: &mut [u64], [a, b, c]: [&[u64]; 3], widths: Widths| {
            for (result, ((&$a, &$b), &$c)) in results.iter_mut().zip(a.iter().zip(b).zip(c)) {
                let $widths = widths;
                *result = u64::from($result) & widths.mask;
            }
        }
    };
}

impl Kernel {
    /// An `f16` is only selected and converted.
    pub fn new(operation: Operation, from: Scalar, to: Scalar) -> Self {
        let rows = match (operation, from) {
            (Operation::Select, _) => rows!(|_, holds, yes, no| if holds == 0 { no } else { yes }),
            (Operation::Bitcast, _) => rows!(|_, a, _, _| a),
            (Operation::Convert, _) => conversion(from, to),
            (_, Scalar::F32) => single::rows(operation),
            (_, Scalar::F64) => double::rows(operation),
            _ => on_integers(operation),
        };
        let widths = Widths { unused: 64 - from.bits(), is_signed: from.is_signed(), mask: to.mask() };
        Self { operation, from, to, rows, widths }
    }

    /// The rows of the operands are at least as long as that of the results.
    pub fn run(&self, results: &mut [u64], operands: [&[u64]; 3]) {
        (self.rows)(results, operands, self.widths);
    }

    pub fn apply(&self, operands: [u64; 3]) -> u64 {
        let mut result = [0];
        self.run(&mut result, operands.each_ref().map(std::slice::from_ref));
        result[0]
    }
}

/// Lanes that are not active compute too, on anything, so no operand may panic.
fn on_integers(operation: Operation) -> Rows {
    match operation {
        Operation::Arith(Arith::Add) => rows!(|_, a, b, _| a.wrapping_add(b)),
        Operation::Arith(Arith::Sub) => rows!(|_, a, b, _| a.wrapping_sub(b)),
        Operation::Arith(Arith::Mul) => rows!(|_, a, b, _| a.wrapping_mul(b)),
        Operation::Arith(Arith::Div) => rows!(|w, a, b, _| w.number(a).checked_div(w.number(b)).unwrap_or(0) as u64),
        Operation::Arith(Arith::Rem) => rows!(|w, a, b, _| w.number(a).checked_rem(w.number(b)).unwrap_or(0) as u64),
        Operation::Arith(Arith::And) => rows!(|_, a, b, _| a & b),
        Operation::Arith(Arith::Or) => rows!(|_, a, b, _| a | b),
        Operation::Arith(Arith::Xor) => rows!(|_, a, b, _| a ^ b),
        Operation::Arith(Arith::Shl) => rows!(|_, a, by, _| a << (by & 63)),
        Operation::Arith(Arith::Shr) => rows!(|w, a, by, _| (w.number(a) >> (by & 63)) as u64),
        Operation::Overflows(Arith::Add) => rows!(|w, a, b, _| !w.fits(w.number(a) + w.number(b))),
        Operation::Overflows(Arith::Sub) => rows!(|w, a, b, _| !w.fits(w.number(a) - w.number(b))),
        Operation::Overflows(Arith::Mul) => rows!(|w, a, b, _| !w.fits(w.number(a).saturating_mul(w.number(b)))),
        Operation::Neg => rows!(|_, a, _, _| a.wrapping_neg()),
        Operation::Not => rows!(|_, a, _, _| !a),
        Operation::Equal => rows!(|_, a, b, _| a == b),
        Operation::Less => rows!(|w, a, b, _| w.rank(a) < w.rank(b)),
        Operation::Math(Math::Min) => rows!(|w, a, b, _| if w.rank(a) < w.rank(b) { a } else { b }),
        Operation::Math(Math::Max) => rows!(|w, a, b, _| if w.rank(a) < w.rank(b) { b } else { a }),
        Operation::Math(Math::Abs) => rows!(|w, a, _, _| w.number(a).unsigned_abs() as u64),
        Operation::Math(Math::MulHigh) => rows!(|_, a, b, _| a.wrapping_mul(b) >> 32),
        Operation::Math(Math::CountOnes) => rows!(|_, a, _, _| a.count_ones()),
        Operation::Math(Math::ReverseBits) => rows!(|_, a, _, _| (a as u32).reverse_bits()),
        Operation::Math(Math::FindMsb) => rows!(|_, a, _, _| a.checked_ilog2().unwrap_or(u32::MAX)),
        Operation::Math(Math::FindLsb) => rows!(|_, a, _, _| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        _ => unreachable!("the verifier lets no integer come to this operation"),
    }
}

macro_rules! on_floats {
    ($module:ident, $float:ty) => {
        mod $module {
            use super::*;

            fn float(bits: u64) -> $float {
                <$float>::from_bits(bits as _)
            }

            macro_rules! method {
                ($name:ident) => {
                    rows!(|_, a, _, _| float(a).$name().to_bits())
                };
                ($name:ident(_)) => {
                    rows!(|_, a, b, _| float(a).$name(float(b)).to_bits())
                };
            }

            pub(super) fn rows(operation: Operation) -> Rows {
                use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
                match operation {
                    Operation::Arith(Arith::Add) => method!(add(_)),
                    Operation::Arith(Arith::Sub) => method!(sub(_)),
                    Operation::Arith(Arith::Mul) => method!(mul(_)),
                    Operation::Arith(Arith::Div) => method!(div(_)),
                    Operation::Arith(Arith::Rem) => method!(rem(_)),
                    Operation::Neg => method!(neg),
                    Operation::Equal => rows!(|_, a, b, _| float(a) == float(b)),
                    Operation::Less => rows!(|_, a, b, _| float(a) < float(b)),
                    Operation::LessEqual => rows!(|_, a, b, _| float(a) <= float(b)),
                    Operation::Math(Math::Fma) => rows!(|_, a, b, c| float(a).mul_add(float(b), float(c)).to_bits()),
                    Operation::Math(Math::InverseSqrt) => rows!(|_, a, _, _| float(a).sqrt().recip().to_bits()),
                    Operation::Math(Math::Min) => method!(min(_)),
                    Operation::Math(Math::Max) => method!(max(_)),
                    Operation::Math(Math::Atan2) => method!(atan2(_)),
                    Operation::Math(Math::Pow) => method!(powf(_)),
                    Operation::Math(Math::Abs) => method!(abs),
                    Operation::Math(Math::Floor) => method!(floor),
                    Operation::Math(Math::Ceil) => method!(ceil),
                    Operation::Math(Math::Trunc) => method!(trunc),
                    Operation::Math(Math::RoundEven) => method!(round_ties_even),
                    Operation::Math(Math::Round) => method!(round),
                    Operation::Math(Math::Sqrt) => method!(sqrt),
                    Operation::Math(Math::Sin) => method!(sin),
                    Operation::Math(Math::Cos) => method!(cos),
                    Operation::Math(Math::Tan) => method!(tan),
                    Operation::Math(Math::Asin) => method!(asin),
                    Operation::Math(Math::Acos) => method!(acos),
                    Operation::Math(Math::Atan) => method!(atan),
                    Operation::Math(Math::Sinh) => method!(sinh),
                    Operation::Math(Math::Cosh) => method!(cosh),
                    Operation::Math(Math::Tanh) => method!(tanh),
                    Operation::Math(Math::Exp) => method!(exp),
                    Operation::Math(Math::Exp2) => method!(exp2),
                    Operation::Math(Math::Ln) => method!(ln),
                    Operation::Math(Math::Log2) => method!(log2),
                    _ => unreachable!("this operation takes no float, or is made of others"),
                }
            }
        }
    };
}

on_floats!(single, f32);
on_floats!(double, f64);

/// The value of a float of any width.
pub fn as_f64(scalar: Scalar, bits: u64) -> f64 {
    match scalar.bits() {
        16 => f16::from_bits(bits as u16).into(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The bits of the nearest float of any width.
pub fn from_f64(scalar: Scalar, value: f64) -> u64 {
    match scalar.bits() {
        16 => f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

fn conversion(from: Scalar, to: Scalar) -> Rows {
    fn float(widths: Widths, bits: u64) -> f64 {
        as_f64(Scalar::int(64 - widths.unused, false), bits)
    }
    match (from.is_float(), to) {
        (false, Scalar::Bool) => rows!(|_, a, _, _| a != 0),
        (false, Scalar::F16) => rows!(|w, a, _, _| from_f64(Scalar::F16, w.number(a) as f64)),
        (false, Scalar::F32) if from.is_signed() => rows!(|w, a, _, _| (w.extended(a) as i64 as f32).to_bits()),
        (false, Scalar::F32) => rows!(|_, a, _, _| (a as f32).to_bits()),
        (false, Scalar::F64) => rows!(|w, a, _, _| (w.number(a) as f64).to_bits()),
        (false, _) => rows!(|w, a, _, _| w.extended(a)),
        (true, Scalar::Bool) => rows!(|w, a, _, _| float(w, a) != 0.0),
        (true, Scalar::F16) => rows!(|w, a, _, _| from_f64(Scalar::F16, float(w, a))),
        (true, Scalar::F32) => rows!(|w, a, _, _| from_f64(Scalar::F32, float(w, a))),
        (true, Scalar::F64) => rows!(|w, a, _, _| float(w, a).to_bits()),
        (true, _) if to.is_signed() => rows!(|w, a, _, _| float(w, a) as i64 as u64),
        (true, _) => rows!(|w, a, _, _| float(w, a) as u64),
    }
}
