//! The circular functions of `f64`, which SPIR-V lacks.

// The binary digits of 2/π, after a word of zeros.
const TWO_OVER_PI_DIGITS: [u64; 20] = [
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561,
    0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484, 0xE99C7026B45F7E41,
    0x3991D639835339F4, 0x9C845F8BBDF9283B, 0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7,
    0x4F463F669E5FEA2D, 0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB,
];

const ATAN_OF_QUARTERS: [f64; 5] =
    [0.0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, 0.7853981633974483];

impl f64 {
    fn sin(self) -> f64 { self.sin_cos().0 }
    fn cos(self) -> f64 { self.sin_cos().1 }
    fn tan(self) -> f64 {
        let (sin, cos) = self.sin_cos();
        sin / cos
    }
    fn sin_cos(self) -> (f64, f64) {
        let size = gpu_abs(self);
        let (quadrant, angle) = if size < f64::FRAC_PI_4 { (0, size) } else { quarter_turns(size) };
        let angle = gpu_select(self.is_finite(), angle, f64::NAN);
        let square = -(angle * angle);
        let (near_sin, near_cos) = (angle + angle * sine_series(square), cosine_series(square) + 1.0);
        let is_odd = quadrant & 1 == 1;
        let (sin, cos) = (gpu_select(is_odd, near_cos, near_sin), gpu_select(is_odd, -near_sin, near_cos));
        let is_opposite = quadrant >= 2;
        (gpu_select(is_opposite != self.is_sign_negative(), -sin, sin), gpu_select(is_opposite, -cos, cos))
    }
}

// The nearest number of quarter turns, modulo 4, and the angle that is left, for x from π/4 up. This is Payne and
// Hanek's reduction: earlier digits of 2/π than these add only whole turns, and later ones too little to matter.
fn quarter_turns(x: f64) -> (u32, f64) {
    let (significand, scale) = significand_and_scale(float_magnitude(x), 52);
    let first_digit = gpu_sub(gpu_max(scale, 1012), 1012);
    let carry = upper_product(significand, two_over_pi_word(gpu_add(first_digit, 128)));
    let (middle, carry) = significand.carrying_mul(two_over_pi_word(gpu_add(first_digit, 64)), carry);
    let top = gpu_add(gpu_mul(significand, two_over_pi_word(first_digit)), carry);

    let quadrant = gpu_shr(gpu_add(top, 0x2000_0000_0000_0000), 62) as u32;
    // The signed fraction of a quarter turn, in pieces that convert exactly.
    let high = gpu_shr(gpu_shl(top, 2) as i64, 11) as f64 * float_power_of_two::<f64>(-53);
    let next = (gpu_shl(top & 0x1FF, 44) | gpu_shr(middle, 20)) as f64 * float_power_of_two::<f64>(-106);
    let last = (middle & 0xF_FFFF) as f64 * float_power_of_two::<f64>(-126);
    (quadrant, (high + next + last) * f64::FRAC_PI_2)
}

fn two_over_pi_word(first_digit: u32) -> u64 {
    let (word, shift) = (gpu_shr(first_digit, 6) as usize, first_digit & 63);
    let following = TWO_OVER_PI_DIGITS[gpu_add(word, 1)];
    gpu_shl(TWO_OVER_PI_DIGITS[word], shift) | following.unbounded_shr(gpu_sub(64, shift))
}

// atan(x) = atan(c) + atan((x - c) / (1 + x·c)), where c is the nearest quarter.
fn atan_f64_up_to_one(x: f64) -> f64 {
    let quarters = gpu_round_even(gpu_min(x, 1.0) * 4.0);
    let nearest = quarters * 0.25;
    let rest = (x - nearest) / (x * nearest + 1.0);
    ATAN_OF_QUARTERS[gpu_min(gpu_convert::<f64, usize>(quarters), 4)] + inverse_tangent_series(rest, -(rest * rest))
}
