//! half's `f16` and `bf16`.

use shader_runtime::half::{bf16, f16};

use crate::inputs::{noise, pairs, signed, singles};

/// Some `f16`s of every exponent, the ties between them and their successors, and the floats on each side of those.
fn near_ties() -> Vec<[f32; 3]> {
    let widen = |bits: u16| if bits == 0x7C00 { 65_536.0 } else { f16::from_bits(bits).to_f32() };
    let ties = (0..0x7C00).step_by(97).chain([1, 2, 0x03FF, 0x0400, 0x7BFF]).flat_map(|bits| {
        let tie = widen(bits).midpoint(widen(bits + 1));
        [widen(bits), tie.next_down(), tie, tie.next_up(), -tie]
    });
    singles(ties.chain(signed(&[1e-20, 1e20]).into_iter().map(|x| x as f32)))
}

compare! {
    conversions(a, b, c: f32) in near_ties(), SINGLE, width 1;
    {
        let x = f16::from_f32(a);
    }
    exact [
        x.to_bits(), f16::from_f32_const(a).to_bits(), f16::from_f64_const(a as f64).to_bits(),
        // Without F16C, half ignores an `f64`'s low word.
        f16::from_f64(f32::from_bits(a.to_bits() & !7) as f64).to_bits(),
        x.to_f32(), x.to_f32_const(), x.to_f64(), x.to_f64_const(),
    ]
}

fn bit_patterns() -> Vec<[u16; 3]> {
    let sizes = [0, 1, 0x03FF, 0x0400, 0x3C00, 0x4200, 0x7BFF, 0x7C00, 0x7E00];
    pairs(sizes.into_iter().flat_map(|size| [size, size | 0x8000]).chain((0..10).map(|i| noise(i) as u16)))
}

compare! {
    methods(a, b, c: u16) in bit_patterns(), SINGLE, width 2;
    {
        let (x, y) = (f16::from_bits(a), f16::from_bits(b));
        // A comparison may take a denormal for zero.
        let p = if x.classify() == core::num::FpCategory::Subnormal { f16::ONE } else { x };
        let q = if y.classify() == core::num::FpCategory::Subnormal { f16::ONE } else { y };
    }
    exact [
        x.to_le_bytes(), x.to_be_bytes(), x.to_ne_bytes(), f16::from_le_bytes(a.to_le_bytes()),
        f16::from_be_bytes(a.to_be_bytes()), f16::from_ne_bytes(a.to_ne_bytes()), x.is_nan(), x.is_infinite(),
        x.is_finite(), x.is_normal(), x.classify() as u32, x.is_sign_positive(), x.is_sign_negative(), x.copysign(y),
        x.signum(), x.total_cmp(&y) as i32, x % y, p.min(q), p.max(q), p.clamp(f16::NEG_ONE, f16::PI),
    ]
}

compare! {
    constants(a, b, c: u32) in vec![[0; 3]], SINGLE, width 4;
    {}
    exact [
        (f16::RADIX, f16::MANTISSA_DIGITS, f16::DIGITS), (f16::MIN_EXP, f16::MAX_EXP, f16::MIN_10_EXP, f16::MAX_10_EXP),
        (f16::EPSILON, f16::MIN, f16::MAX, f16::MIN_POSITIVE), (f16::NAN, f16::INFINITY, f16::NEG_INFINITY),
        (f16::MIN_POSITIVE_SUBNORMAL, f16::MAX_SUBNORMAL), (f16::ONE, f16::ZERO, f16::NEG_ZERO, f16::NEG_ONE),
        (f16::E, f16::PI, f16::SQRT_2), (f16::FRAC_1_PI, f16::FRAC_1_SQRT_2, f16::FRAC_2_PI, f16::FRAC_2_SQRT_PI),
        (f16::FRAC_PI_2, f16::FRAC_PI_3, f16::FRAC_PI_4, f16::FRAC_PI_6), (f16::FRAC_PI_8, f16::LN_10, f16::LN_2),
        (f16::LOG10_E, f16::LOG10_2, f16::LOG2_E, f16::LOG2_10),
    ]
}

/// The upper halves of floats of every kind, each with lower halves around a tie.
fn near_brain_ties() -> Vec<[u32; 3]> {
    let uppers = (0..=0xFFFF).step_by(251).chain([1, 2, 0x7F, 0x80, 0x7F7F, 0x7F80, 0x8000, 0x8001, 0xFF80]);
    singles(uppers.flat_map(|upper| [0, 1, 0x7FFF, 0x8000, 0x8001].map(|lower| upper << 16 | lower)))
}

compare! {
    brain_conversions(a, b, c: u32) in near_brain_ties(), SINGLE, width 1;
    {
        let x = bf16::from_bits((a >> 16) as u16);
        // The same sign and fraction, with an exponent near those that an `f32` has.
        let high = a & 0x8000_0000 | (((a & 0x7FFF_FFFF) >> 3) + 0x3780_0000 + (a & 0x0100_0000));
        let wide = |high: u32| f64::from_bits(u64::from(high) << 32 | u64::from(a & 1));
    }
    exact [
        bf16::from_f32(f32::from_bits(a)).to_bits(), bf16::from_f32_const(f32::from_bits(a)).to_bits(),
        bf16::from_f64(wide(high)).to_bits(), bf16::from_f64_const(wide(a)).to_bits(), x.to_f32().to_bits(),
        f32::from(x).to_bits(), x.to_f32_const().to_bits(), x.to_f64(), x.to_f64_const(), f64::from(x),
        bf16::from(a as u8).to_bits(), bf16::from(a as i8).to_bits(),
    ]
}

fn brain_patterns() -> Vec<[u16; 3]> {
    let sizes = [0, 1, 0x7F, 0x80, 0x3F80, 0x4040, 0x7F7F, 0x7F80, 0x7F81, 0x7FC0];
    pairs(sizes.into_iter().flat_map(|size| [size, size | 0x8000]).chain((0..10).map(|i| noise(i) as u16)))
}

compare! {
    brain_methods(a, b, c: u16) in brain_patterns(), SINGLE, width 2;
    {
        let (x, y) = (bf16::from_bits(a), bf16::from_bits(b));
        // Arithmetic may take a denormal for zero.
        let [p, q] = [a, b].map(|bits| bf16::from_bits(bits & 0x81FF | 0x3E00));
        let mut running = p;
        running += q;
        running *= &p;
    }
    exact [
        x.to_le_bytes(), x.to_be_bytes(), x.to_ne_bytes(), bf16::from_le_bytes(a.to_le_bytes()).to_bits(),
        bf16::from_be_bytes(a.to_be_bytes()).to_bits(), bf16::from_ne_bytes(a.to_ne_bytes()).to_bits(), x.is_nan(),
        x.is_infinite(), x.is_finite(), x.is_normal(), x.classify() as u32, x.is_sign_positive(), x.is_sign_negative(),
        x.copysign(y).to_bits(), x.signum().to_bits(), x.total_cmp(&y) as i32, x.min(y).to_bits(), x.max(y).to_bits(),
        x.clamp(bf16::NEG_ONE, bf16::PI).to_bits(), (-x).to_bits(), (x == y, x < y), (x <= y, x > y),
        (p + q).to_bits(), (p - q).to_bits(), (p * q).to_bits(), (p / bf16::from(4u8)).to_bits(), (p % q).to_bits(),
        running.to_bits(), [p, q, p].iter().sum::<bf16>().to_bits(), [p, q].into_iter().product::<bf16>().to_bits(),
    ]
}

compare! {
    brain_constants(a, b, c: u32) in vec![[0; 3]], SINGLE, width 4;
    {}
    exact [
        (bf16::RADIX, bf16::MANTISSA_DIGITS, bf16::DIGITS),
        (bf16::MIN_EXP, bf16::MAX_EXP, bf16::MIN_10_EXP, bf16::MAX_10_EXP),
        [bf16::EPSILON, bf16::MIN, bf16::MAX, bf16::MIN_POSITIVE].map(bf16::to_bits),
        [bf16::NAN, bf16::INFINITY, bf16::NEG_INFINITY, bf16::default()].map(bf16::to_bits),
        [bf16::MIN_POSITIVE_SUBNORMAL, bf16::MAX_SUBNORMAL, bf16::ONE, bf16::ZERO].map(bf16::to_bits),
        [bf16::NEG_ZERO, bf16::NEG_ONE, bf16::E, bf16::PI].map(bf16::to_bits),
        [bf16::FRAC_1_PI, bf16::FRAC_1_SQRT_2, bf16::FRAC_2_PI, bf16::FRAC_2_SQRT_PI].map(bf16::to_bits),
        [bf16::FRAC_PI_2, bf16::FRAC_PI_3, bf16::FRAC_PI_4, bf16::FRAC_PI_6].map(bf16::to_bits),
        [bf16::FRAC_PI_8, bf16::LN_10, bf16::LN_2, bf16::SQRT_2].map(bf16::to_bits),
        [bf16::LOG10_E, bf16::LOG10_2, bf16::LOG2_E, bf16::LOG2_10].map(bf16::to_bits),
    ]
}
