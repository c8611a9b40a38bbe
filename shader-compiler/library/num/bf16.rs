//! half's `bf16`, which is the upper half of an `f32`. It computes in `f32`, as half does.

// module: half
#[derive(Clone, Copy, Default)]
pub struct bf16(u16);
impl bf16 {
    const RADIX: u32 = 2;
    const MANTISSA_DIGITS: u32 = 8;
    const DIGITS: u32 = 2;
    const MIN_EXP: i32 = -125;
    const MAX_EXP: i32 = 128;
    const MIN_10_EXP: i32 = -37;
    const MAX_10_EXP: i32 = 38;
    const EPSILON: bf16 = bf16(0x3C00);
    const INFINITY: bf16 = bf16(0x7F80);
    const MAX: bf16 = bf16(0x7F7F);
    const MIN: bf16 = bf16(0xFF7F);
    const MIN_POSITIVE: bf16 = bf16(0x0080);
    const NAN: bf16 = bf16(0x7FC0);
    const NEG_INFINITY: bf16 = bf16(0xFF80);
    const MIN_POSITIVE_SUBNORMAL: bf16 = bf16(0x0001);
    const MAX_SUBNORMAL: bf16 = bf16(0x007F);
    const ONE: bf16 = bf16(0x3F80);
    const ZERO: bf16 = bf16(0x0000);
    const NEG_ZERO: bf16 = bf16(0x8000);
    const NEG_ONE: bf16 = bf16(0xBF80);
    const E: bf16 = bf16(0x402E);
    const PI: bf16 = bf16(0x4049);
    const FRAC_1_PI: bf16 = bf16(0x3EA3);
    const FRAC_1_SQRT_2: bf16 = bf16(0x3F35);
    const FRAC_2_PI: bf16 = bf16(0x3F23);
    const FRAC_2_SQRT_PI: bf16 = bf16(0x3F90);
    const FRAC_PI_2: bf16 = bf16(0x3FC9);
    const FRAC_PI_3: bf16 = bf16(0x3F86);
    const FRAC_PI_4: bf16 = bf16(0x3F49);
    const FRAC_PI_6: bf16 = bf16(0x3F06);
    const FRAC_PI_8: bf16 = bf16(0x3EC9);
    const LN_10: bf16 = bf16(0x4013);
    const LN_2: bf16 = bf16(0x3F31);
    const LOG10_E: bf16 = bf16(0x3EDE);
    const LOG10_2: bf16 = bf16(0x3E9A);
    const LOG2_E: bf16 = bf16(0x3FB9);
    const LOG2_10: bf16 = bf16(0x4055);
    const SQRT_2: bf16 = bf16(0x3FB5);

    fn to_bits(self) -> u16 { self.0 }
    fn from_bits(bits: u16) -> bf16 { bf16(bits) }
    fn to_le_bytes(self) -> [u8; 2] { self.0.to_le_bytes() }
    fn to_be_bytes(self) -> [u8; 2] { self.0.to_be_bytes() }
    fn to_ne_bytes(self) -> [u8; 2] { self.0.to_ne_bytes() }
    fn from_le_bytes(bytes: [u8; 2]) -> bf16 { bf16(u16::from_le_bytes(bytes)) }
    fn from_be_bytes(bytes: [u8; 2]) -> bf16 { bf16(u16::from_be_bytes(bytes)) }
    fn from_ne_bytes(bytes: [u8; 2]) -> bf16 { bf16(u16::from_ne_bytes(bytes)) }

    fn from_f32(value: f32) -> bf16 {
        let upper = gpu_shr(value.to_bits(), 16);
        let nearest = gpu_shr(gpu_add(value.to_bits(), gpu_add(0x7FFF, upper & 1)), 16);
        bf16(gpu_select(float_magnitude(value) > 0x7F80_0000, upper | 0x40, nearest) as u16)
    }
    fn from_f32_const(value: f32) -> bf16 { bf16::from_f32(value) }
    fn to_f32(self) -> f32 { f32::from_bits(gpu_shl(self.0 as u32 | gpu_select(self.is_nan(), 0x40u32, 0), 16)) }
    fn to_f32_const(self) -> f32 { self.to_f32() }
    // half ignores the low word, except in a NaN. A denormal is counted in units, since a device may flush it.
    fn from_f64(value: f64) -> bf16 {
        let high = gpu_shr(value.to_bits(), 32) as u32;
        let (sign, magnitude) = (gpu_shr(high, 16) & 0x8000, high & 0x7FFF_FFFF);
        let rebiased = gpu_sub(magnitude, 0x3800_0000);
        let normal = gpu_min(gpu_shr(gpu_add(rebiased, gpu_add(0x0FFF, gpu_shr(rebiased, 13) & 1)), 13), 0x7F80);
        let small = f64::from_bits(gpu_shl(gpu_min(magnitude, 0x3810_0000) as u64, 32));
        let units: u32 = gpu_convert(gpu_round_even(small * f64::from_bits(0x4840_0000_0000_0000)));
        let number = gpu_select(magnitude < 0x3810_0000, units, normal);
        bf16((sign | gpu_select(value.is_nan(), 0x7FC0 | (gpu_shr(high, 13) & 0x7F), number)) as u16)
    }
    fn from_f64_const(value: f64) -> bf16 { bf16::from_f64(value) }
    fn to_f64(self) -> f64 {
        let denormal = bf16_magnitude(self) as f64 * f64::from_bits(0x37A0_0000_0000_0000);
        let signed = gpu_select(self.is_sign_negative(), f64::from_bits(denormal.to_bits() | 1 << 63), denormal);
        gpu_select(bf16_magnitude(self) < 0x80, signed, self.to_f32() as f64)
    }
    fn to_f64_const(self) -> f64 { self.to_f64() }

    fn is_nan(self) -> bool { bf16_magnitude(self) > 0x7F80 }
    fn is_infinite(self) -> bool { bf16_magnitude(self) == 0x7F80 }
    fn is_finite(self) -> bool { bf16_magnitude(self) < 0x7F80 }
    fn is_normal(self) -> bool { self.is_finite() & (bf16_magnitude(self) >= 0x80) }
    fn classify(self) -> FpCategory { float_category(self.to_f32()) }
    fn is_sign_positive(self) -> bool { self.0 < 0x8000 }
    fn is_sign_negative(self) -> bool { self.0 >= 0x8000 }
    fn copysign(self, sign: bf16) -> bf16 { bf16(self.0 & 0x7FFF | sign.0 & 0x8000) }
    fn signum(self) -> bf16 { gpu_select(self.is_nan(), self, bf16::ONE.copysign(self)) }

    fn total_cmp(&self, other: &bf16) -> Ordering {
        f32::from_bits(gpu_shl(self.0 as u32, 16)).total_cmp(&f32::from_bits(gpu_shl(other.0 as u32, 16)))
    }
    fn min(self, other: bf16) -> bf16 { gpu_select(self.is_nan() | (other < self), other, self) }
    fn max(self, other: bf16) -> bf16 { gpu_select(self.is_nan() | (other > self), other, self) }
    fn clamp(self, min: bf16, max: bf16) -> bf16 {
        assert!(min <= max, "assertion failed: min <= max");
        gpu_select(self > max, max, gpu_select(self < min, min, self))
    }
}

fn bf16_magnitude(value: bf16) -> u32 { value.0 as u32 & 0x7FFF }
// An integer that orders as the number does, with one zero.
fn bf16_rank(value: bf16) -> i32 {
    let magnitude = bf16_magnitude(value) as i32;
    gpu_select(value.is_sign_negative(), gpu_sub(0, magnitude), magnitude)
}

impl PartialEq for bf16 {
    fn eq(&self, other: &bf16) -> bool { !self.is_nan() & (bf16_rank(*self) == bf16_rank(*other)) }
}
impl PartialOrd for bf16 {
    fn partial_cmp(&self, other: &bf16) -> Option<Ordering> {
        if self.is_nan() | other.is_nan() { None } else { Some(bf16_rank(*self).cmp(&bf16_rank(*other))) }
    }
}

impl From<bf16> for f32 {
    fn from(value: bf16) -> f32 { value.to_f32() }
}
impl From<bf16> for f64 {
    fn from(value: bf16) -> f64 { value.to_f64() }
}
impl From<u8> for bf16 {
    fn from(value: u8) -> bf16 { bf16::from_f32(value as f32) }
}
impl From<i8> for bf16 {
    fn from(value: i8) -> bf16 { bf16::from_f32(value as f32) }
}

trait Bf16Operand {}
impl Bf16Operand for bf16 {}
impl Bf16Operand for &bf16 {}

impl Neg for bf16 {
    type Output = bf16;
    fn neg(self) -> bf16 { bf16(self.0 ^ 0x8000) }
}
impl Neg for &bf16 {
    type Output = bf16;
    fn neg(self) -> bf16 { -*self }
}
impl<R: Bf16Operand> Add<R> for bf16 {
    type Output = bf16;
    fn add(self, rhs: R) -> bf16 { bf16::from_f32(self.to_f32() + rhs.to_f32()) }
}
impl<R: Bf16Operand> Add<R> for &bf16 {
    type Output = bf16;
    fn add(self, rhs: R) -> bf16 { *self + rhs }
}
impl<R: Bf16Operand> AddAssign<R> for bf16 {
    fn add_assign(&mut self, rhs: R) { *self = *self + rhs; }
}
impl<R: Bf16Operand> Sub<R> for bf16 {
    type Output = bf16;
    fn sub(self, rhs: R) -> bf16 { bf16::from_f32(self.to_f32() - rhs.to_f32()) }
}
impl<R: Bf16Operand> Sub<R> for &bf16 {
    type Output = bf16;
    fn sub(self, rhs: R) -> bf16 { *self - rhs }
}
impl<R: Bf16Operand> SubAssign<R> for bf16 {
    fn sub_assign(&mut self, rhs: R) { *self = *self - rhs; }
}
impl<R: Bf16Operand> Mul<R> for bf16 {
    type Output = bf16;
    fn mul(self, rhs: R) -> bf16 { bf16::from_f32(self.to_f32() * rhs.to_f32()) }
}
impl<R: Bf16Operand> Mul<R> for &bf16 {
    type Output = bf16;
    fn mul(self, rhs: R) -> bf16 { *self * rhs }
}
impl<R: Bf16Operand> MulAssign<R> for bf16 {
    fn mul_assign(&mut self, rhs: R) { *self = *self * rhs; }
}
impl<R: Bf16Operand> Div<R> for bf16 {
    type Output = bf16;
    fn div(self, rhs: R) -> bf16 { bf16::from_f32(self.to_f32() / rhs.to_f32()) }
}
impl<R: Bf16Operand> Div<R> for &bf16 {
    type Output = bf16;
    fn div(self, rhs: R) -> bf16 { *self / rhs }
}
impl<R: Bf16Operand> DivAssign<R> for bf16 {
    fn div_assign(&mut self, rhs: R) { *self = *self / rhs; }
}
impl<R: Bf16Operand> Rem<R> for bf16 {
    type Output = bf16;
    fn rem(self, rhs: R) -> bf16 { bf16::from_f32(self.to_f32() % rhs.to_f32()) }
}
impl<R: Bf16Operand> Rem<R> for &bf16 {
    type Output = bf16;
    fn rem(self, rhs: R) -> bf16 { *self % rhs }
}
impl<R: Bf16Operand> RemAssign<R> for bf16 {
    fn rem_assign(&mut self, rhs: R) { *self = *self % rhs; }
}
impl<R: Bf16Operand> Sum<R> for bf16 {
    fn sum<I: Iterator<Item = R>>(iter: I) -> bf16 { bf16::from_f32(iter.map(|it| it.to_f32()).sum()) }
}
impl<R: Bf16Operand> Product<R> for bf16 {
    fn product<I: Iterator<Item = R>>(iter: I) -> bf16 { bf16::from_f32(iter.map(|it| it.to_f32()).product()) }
}
