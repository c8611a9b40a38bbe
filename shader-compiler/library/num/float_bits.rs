//! The representation of `f32` and `f64`: bits, signs, classes and neighbours.

// module: core::num
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}

impl<T: Float> T {
    fn to_bits(self) -> Unsigned<T> { gpu_bitcast(self) }
    fn from_bits(v: Unsigned<T>) -> T { gpu_bitcast(v) }
    fn to_le_bytes(self) -> Bytes<T> { self.to_bits().to_le_bytes() }
    fn to_be_bytes(self) -> Bytes<T> { self.to_bits().to_be_bytes() }
    fn to_ne_bytes(self) -> Bytes<T> { self.to_bits().to_ne_bytes() }
    fn from_le_bytes(bytes: Bytes<T>) -> T { T::from_bits(<Unsigned<T>>::from_le_bytes(bytes)) }
    fn from_be_bytes(bytes: Bytes<T>) -> T { T::from_bits(<Unsigned<T>>::from_be_bytes(bytes)) }
    fn from_ne_bytes(bytes: Bytes<T>) -> T { T::from_le_bytes(bytes) }

    fn is_sign_positive(self) -> bool { float_sign_bit(self) == 0 }
    fn is_sign_negative(self) -> bool { float_sign_bit(self) != 0 }
    fn copysign(self, sign: T) -> T { T::from_bits(float_magnitude(self) | float_sign_bit(sign)) }
    fn signum(self) -> T {
        let one: T = 1.0;
        if fast_floats() { one.copysign(self) } else { gpu_select(self.is_nan(), self, one.copysign(self)) }
    }

    fn is_nan(self) -> bool { self != self }
    fn is_infinite(self) -> bool { gpu_abs(self) == T::INFINITY }
    fn is_finite(self) -> bool { gpu_abs(self) < T::INFINITY }
    fn is_normal(self) -> bool { self.is_finite() & (gpu_abs(self) >= T::MIN_POSITIVE) }
    fn is_subnormal(self) -> bool { self.classify() == FpCategory::Subnormal }
    fn classify(self) -> FpCategory { float_category(self) }
    fn total_cmp(&self, other: &T) -> Ordering { float_rank(*self).cmp(&float_rank(*other)) }

    fn next_up(self) -> T { float_neighbour(self, false) }
    fn next_down(self) -> T { float_neighbour(self, true) }
}

// These work on bits, for `f16` too, so that a device that flushes denormals still gives Rust's answer.

fn float_magnitude<T>(x: T) -> Unsigned<T> { x.to_bits() & gpu_shr(<Unsigned<T>>::MAX, 1) }

fn float_sign_bit<T>(x: T) -> Unsigned<T> { x.to_bits() & !gpu_shr(<Unsigned<T>>::MAX, 1) }

fn float_category<T>(x: T) -> FpCategory {
    let magnitude = float_magnitude(x);
    if magnitude > T::INFINITY.to_bits() {
        FpCategory::Nan
    } else if magnitude == T::INFINITY.to_bits() {
        FpCategory::Infinite
    } else if magnitude >= T::MIN_POSITIVE.to_bits() {
        FpCategory::Normal
    } else if magnitude != 0 {
        FpCategory::Subnormal
    } else {
        FpCategory::Zero
    }
}

// An integer that sorts as IEEE 754's total order does.
fn float_rank<T>(x: T) -> Signed<T> {
    let magnitude = float_magnitude(x) as Signed<T>;
    gpu_select(x.is_sign_negative(), !magnitude, magnitude)
}

fn float_neighbour<T>(x: T, downwards: bool) -> T {
    let (bits, magnitude, infinity) = (x.to_bits(), float_magnitude(x), T::INFINITY.to_bits());
    let outwards = x.is_sign_negative() == downwards;
    let inner = gpu_select(magnitude == 0, !gpu_shr(<Unsigned<T>>::MAX, 1) ^ bits | 1, gpu_sub(bits, 1));
    let outer = gpu_select(magnitude == infinity, bits, gpu_add(bits, 1));
    T::from_bits(gpu_select(magnitude > infinity, bits, gpu_select(outwards, outer, inner)))
}

// 2 to a power whose result is normal.
fn float_power_of_two<T>(exponent: i32) -> T {
    T::from_bits(gpu_shl(gpu_add(exponent, T::MAX_EXP - 1) as Unsigned<T>, T::MANTISSA_DIGITS - 1))
}
