//! half's `f16`.

use shader_runtime::half::f16;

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
