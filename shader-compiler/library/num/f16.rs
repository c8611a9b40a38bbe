//! half's `f16`. Vulkan lets a conversion round either way and flush denormals, so these are done on bits.

impl f16 {
    const RADIX: u32 = 2;
    const MANTISSA_DIGITS: u32 = 11;
    const DIGITS: u32 = 3;
    const MIN_EXP: i32 = -13;
    const MAX_EXP: i32 = 16;
    const MIN_10_EXP: i32 = -4;
    const MAX_10_EXP: i32 = 4;
    const EPSILON: f16 = f16::from_bits(0x1400);
    const INFINITY: f16 = f16::from_bits(0x7C00);
    const MAX: f16 = f16::from_bits(0x7BFF);
    const MIN: f16 = f16::from_bits(0xFBFF);
    const MIN_POSITIVE: f16 = f16::from_bits(0x0400);
    const NAN: f16 = f16::from_bits(0x7E00);
    const NEG_INFINITY: f16 = f16::from_bits(0xFC00);
    const MIN_POSITIVE_SUBNORMAL: f16 = f16::from_bits(0x0001);
    const MAX_SUBNORMAL: f16 = f16::from_bits(0x03FF);
    const ONE: f16 = f16::from_bits(0x3C00);
    const ZERO: f16 = f16::from_bits(0x0000);
    const NEG_ZERO: f16 = f16::from_bits(0x8000);
    const NEG_ONE: f16 = f16::from_bits(0xBC00);
    const E: f16 = f16::from_bits(0x4170);
    const PI: f16 = f16::from_bits(0x4248);
    const FRAC_1_PI: f16 = f16::from_bits(0x3518);
    const FRAC_1_SQRT_2: f16 = f16::from_bits(0x39A8);
    const FRAC_2_PI: f16 = f16::from_bits(0x3918);
    const FRAC_2_SQRT_PI: f16 = f16::from_bits(0x3C83);
    const FRAC_PI_2: f16 = f16::from_bits(0x3E48);
    const FRAC_PI_3: f16 = f16::from_bits(0x3C30);
    const FRAC_PI_4: f16 = f16::from_bits(0x3A48);
    const FRAC_PI_6: f16 = f16::from_bits(0x3830);
    const FRAC_PI_8: f16 = f16::from_bits(0x3648);
    const LN_10: f16 = f16::from_bits(0x409B);
    const LN_2: f16 = f16::from_bits(0x398C);
    const LOG10_E: f16 = f16::from_bits(0x36F3);
    const LOG10_2: f16 = f16::from_bits(0x34D1);
    const LOG2_E: f16 = f16::from_bits(0x3DC5);
    const LOG2_10: f16 = f16::from_bits(0x42A5);
    const SQRT_2: f16 = f16::from_bits(0x3DA8);

    fn to_bits(self) -> u16 { gpu_bitcast(self) }
    fn from_bits(bits: u16) -> f16 { gpu_bitcast(bits) }
    fn to_le_bytes(self) -> [u8; 2] { self.to_bits().to_le_bytes() }
    fn to_be_bytes(self) -> [u8; 2] { self.to_bits().to_be_bytes() }
    fn to_ne_bytes(self) -> [u8; 2] { self.to_bits().to_ne_bytes() }
    fn from_le_bytes(bytes: [u8; 2]) -> f16 { f16::from_bits(u16::from_le_bytes(bytes)) }
    fn from_be_bytes(bytes: [u8; 2]) -> f16 { f16::from_bits(u16::from_be_bytes(bytes)) }
    fn from_ne_bytes(bytes: [u8; 2]) -> f16 { f16::from_bits(u16::from_ne_bytes(bytes)) }

    fn from_f32(value: f32) -> f16 { if fast_floats() { gpu_convert(value) } else { f16::from_f32_const(value) } }
    fn from_f32_const(value: f32) -> f16 { f16::from_bits(narrow_to_half(value) as u16) }
    fn to_f32(self) -> f32 { if fast_floats() { gpu_convert(self) } else { self.to_f32_const() } }
    fn to_f32_const(self) -> f32 { widen_from_half(self.to_bits() as u32) }
    // half rounds twice, through `f32`, where the CPU has F16C.
    fn from_f64(value: f64) -> f16 { f16::from_f32(value as f32) }
    // half ignores the low word here.
    fn from_f64_const(value: f64) -> f16 {
        f16::from_f32_const(gpu_select(value.is_nan(), value, f64::from_bits(value.to_bits() & !0xFFFF_FFFF)) as f32)
    }
    fn to_f64(self) -> f64 { self.to_f32() as f64 }
    fn to_f64_const(self) -> f64 { self.to_f32_const() as f64 }

    fn is_nan(self) -> bool { float_magnitude(self) > 0x7C00 }
    fn is_infinite(self) -> bool { float_magnitude(self) == 0x7C00 }
    fn is_finite(self) -> bool { float_magnitude(self) < 0x7C00 }
    fn is_normal(self) -> bool { self.is_finite() & (float_magnitude(self) >= 0x0400) }
    fn classify(self) -> FpCategory { float_category(self) }
    fn is_sign_positive(self) -> bool { float_sign_bit(self) == 0 }
    fn is_sign_negative(self) -> bool { float_sign_bit(self) != 0 }
    fn copysign(self, sign: f16) -> f16 { f16::from_bits(float_magnitude(self) | float_sign_bit(sign)) }
    fn signum(self) -> f16 { gpu_select(self.is_nan(), self, f16::ONE.copysign(self)) }

    fn total_cmp(&self, other: &f16) -> Ordering { float_rank(*self).cmp(&float_rank(*other)) }
    fn min(self, other: f16) -> f16 { gpu_select(self.is_nan() | (other < self), other, self) }
    fn max(self, other: f16) -> f16 { gpu_select(self.is_nan() | (other > self), other, self) }
    fn clamp(self, min: f16, max: f16) -> f16 {
        assert!(min <= max, "assertion failed: min <= max");
        gpu_select(self > max, max, gpu_select(self < min, min, self))
    }
}

// Rounds to nearest, ties to even. A carry out of the fraction raises the exponent, up to infinity.
fn narrow_to_half(value: f32) -> u32 {
    let magnitude = float_magnitude(value);
    let rebiased = gpu_sub(magnitude, 0x3800_0000);
    let normal = gpu_min(gpu_shr(gpu_add(rebiased, gpu_add(0x0FFF, gpu_shr(rebiased, 13) & 1)), 13), 0x7C00);
    let units: u32 = gpu_convert(gpu_round_even(f32::from_bits(gpu_min(magnitude, 0x3880_0000)) * 16777216.0));
    let number = gpu_select(magnitude < 0x3880_0000, units, normal);
    let nan = 0x7E00 | (gpu_shr(magnitude, 13) & 0x03FF);
    gpu_select(magnitude > 0x7F80_0000, nan, number) | gpu_shr(float_sign_bit(value), 16)
}

fn widen_from_half(bits: u32) -> f32 {
    let magnitude = bits & 0x7FFF;
    let normal = gpu_add(gpu_shl(magnitude, 13), gpu_select(magnitude < 0x7C00, 0x3800_0000, 0x7000_0000));
    let denormal = (magnitude as f32 * 5.9604645e-8).to_bits();
    f32::from_bits(gpu_select(magnitude < 0x0400, denormal, normal) | gpu_shl(bits & 0x8000, 16))
}
