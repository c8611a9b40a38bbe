//! `f32` and `f64`.

use shader_runtime::glam::FloatExt;

use crate::inputs::{awkward_lanes, build, noise, ordinary, pairs, signed, singles};

/// Ties, and the limits of the integer types.
fn edges(max: f64, epsilon: f64) -> Vec<f64> {
    let mut sizes = vec![0.1, 0.5 - epsilon / 4.0, 0.5, 1.0, 1.5, 2.5, 3.0, 7.25, 1e10, 1e-20];
    sizes.extend([1.0 / epsilon + 1.0, max]);
    sizes.extend([127.5, 128.0, 255.5, 256.0, 32_768.0, 65_535.5, 2_147_483_520.0, 2_147_483_647.5]);
    sizes.extend([31, 32, 63, 64].map(|bits| 2f64.powi(bits)));
    signed(&sizes)
}

/// Both sides of each change of formula. None is so near 1 that a device's logarithm has no digits left.
fn moderate() -> Vec<f64> {
    signed(&[1e-30, 1e-6, 0.003, 0.09, 0.11, 0.3, 0.45, 0.5, 0.8, 1.0, 1.25, 2.0, 3.0, 10.0, 27.0, 80.5, 89.25, 1e30])
}

macro_rules! floats {
    ($module:ident: $t:ident, $bits:ident, $precision:ident) => {
        mod $module {
            use super::*;

            compare! {
                constants(a, b, c: $t) in vec![[0.0; 3]], $precision, width 4;
                {}
                exact [
                    ($t::RADIX, $t::MANTISSA_DIGITS, $t::DIGITS), ($t::EPSILON, $t::MIN, $t::MAX, $t::MIN_POSITIVE),
                    ($t::MIN_EXP, $t::MAX_EXP, $t::MIN_10_EXP, $t::MAX_10_EXP),
                    ($t::NAN, $t::INFINITY, $t::NEG_INFINITY),
                    core::$t::consts::PI, core::$t::consts::TAU, core::$t::consts::FRAC_PI_2,
                    core::$t::consts::FRAC_PI_3, core::$t::consts::FRAC_PI_4, core::$t::consts::FRAC_PI_6,
                    core::$t::consts::FRAC_PI_8, core::$t::consts::FRAC_1_PI, core::$t::consts::FRAC_2_PI,
                    core::$t::consts::FRAC_2_SQRT_PI, core::$t::consts::SQRT_2, core::$t::consts::FRAC_1_SQRT_2,
                    core::$t::consts::E, core::$t::consts::LN_2, core::$t::consts::LN_10, core::$t::consts::LOG2_E,
                    core::$t::consts::LOG2_10, core::$t::consts::LOG10_E, core::$t::consts::LOG10_2,
                    core::$t::consts::EULER_GAMMA, core::$t::consts::GOLDEN_RATIO,
                ]
            }

            // These take and give bits, so they are exact on denormals too.
            compare! {
                representation(a, b, c: $bits) in pairs(
                    [0.0, $t::from_bits(1), $t::MIN_POSITIVE.next_down(), $t::MIN_POSITIVE, 1.0, 3.0, $t::MAX]
                        .into_iter()
                        .chain([$t::INFINITY, $t::NAN])
                        .flat_map(|x| [x.to_bits(), (-x).to_bits()])
                        .chain((0..12).map(|i| noise(i) as $bits))
                ), $precision, width 8;
                {
                    let (x, y) = ($t::from_bits(a), $t::from_bits(b));
                    let remainder = x % y;
                }
                exact [
                    x.to_bits(), x.to_le_bytes(), x.to_be_bytes(), x.to_ne_bytes(),
                    $t::from_le_bytes(a.to_le_bytes()).to_bits(), $t::from_be_bytes(a.to_be_bytes()).to_bits(),
                    $t::from_ne_bytes(a.to_ne_bytes()).to_bits(), x.is_sign_positive(), x.is_sign_negative(),
                    x.copysign(y).to_bits(), x.signum(), x.is_nan(), x.is_infinite(), x.is_finite(), x.is_normal(),
                    x.is_subnormal(), x.classify() as u32, x.total_cmp(&y) as i32, x.next_up().to_bits(),
                    x.next_down().to_bits(), if remainder.is_nan() { 1 } else { remainder.to_bits() },
                ]
            }

            compare! {
                arithmetic(a, b, c: $t)
                    in pairs(edges($t::MAX.into(), $t::EPSILON.into()).into_iter().map(|x| x as $t)),
                    $precision, width 2;
                {
                    let (low, high) = if b < c { (b, c) } else { (-1.0, 2.0) };
                }
                exact [
                    a.abs(), a.floor(), a.ceil(), a.trunc(), a.fract(), a.round(), a.round_ties_even(),
                    // Rust leaves open which of two zeros is the lesser.
                    (a.min(b).abs(), a.min(b) < 0.0), (a.max(b).abs(), a.max(b) < 0.0),
                    a.clamp(low, high), a.midpoint(b), a.abs_sub(b), a.to_degrees(), a.to_radians(), a % b,
                    a.rem_euclid(b), a as u8, a as i8, a as u16, a as i16, a as u32, a as i32, a as u64, a as i64,
                ]
            }

            compare! {
                elementary(a, b, c: $t) in pairs(moderate().into_iter().map(|x| x as $t)), $precision, width 2;
                {
                    let angle = if a.is_finite() { a % 3.0 } else { a };
                    let tame = if a.abs() > 0.4 && a.abs() < 4.0 { a } else { 1.5 };
                }
                rounded [a.recip(), a.sqrt(), a.cbrt(), a.hypot(b), a.div_euclid(b), a.powi(0), a.powi(2), a.powi(-1)]
                elementary [
                    tame.powi(5), tame.powi(b as i32 % 50), a.powf(b), a.exp(), a.exp2(), a.exp_m1(), a.ln(), a.log2(),
                    a.log10(), a.log(b), a.ln_1p(), a.sinh(), a.cosh(), a.tanh(), a.asinh(), a.acosh(), a.atanh(),
                    a.asin(), a.acos(), a.atan(), a.atan2(b),
                ]
                circular [angle.sin(), angle.cos(), angle.sin_cos(), (angle * 0.4).tan()]
            }

            compare! {
                blending(a, b, c: $t) in build(awkward_lanes::<1>(300), |[x]| x as $t), $precision, width 1;
                {}
                exact [
                    a.lerp(b, c), a.lerp_monotonic(b, c), a.saturate(), a.step(b), a.fract_gl(), a.move_towards(b, c),
                ]
                composite [a.mul_add(b, c), $t::inverse_lerp(a, b, c), a.remap(b, c, 2.0, 5.0), a.smoothstep(b, c)]
            }
        }
    };
}

floats!(single: f32, u32, SINGLE);
floats!(double: f64, u64, DOUBLE);

/// Numbers of every size, and those nearest to multiples of π/2, where reducing an angle loses the most.
fn whole_range() -> Vec<[f64; 3]> {
    let quarter_turns = (1..40).map(|turns| f64::from(turns) * core::f64::consts::FRAC_PI_2);
    let hard = [6_381_956_970_095_103.0 * 2f64.powi(797), 1e22, f64::MAX, f64::MIN_POSITIVE, 709.7, 710.4, -708.0];
    let spread = (0..400).flat_map(|i| [f64::from_bits(noise(i)), ordinary(i), ordinary(i) * 170.0]);
    singles(quarter_turns.chain(hard).chain(spread).filter(|x| x.is_normal()))
}

compare! {
    double_in_software(a, b, c: f64) in whole_range(), DOUBLE, width 2;
    {}
    elementary [
        a.sin(), a.cos(), a.tan(), a.exp(), a.exp2(), a.exp_m1(), a.abs().ln(), a.abs().log2(), a.abs().log10(),
        a.ln_1p(), a.abs().powf(b), (1.0 + a / 1024.0).powf(b * 100.0), a.cbrt(), a.hypot(b), a.sinh(), a.cosh(),
        a.tanh(), a.atan(), a.atan2(b), (a / 4.0).asin(), (a / 4.0).acos(),
    ]
}
