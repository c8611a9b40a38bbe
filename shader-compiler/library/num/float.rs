//! The arithmetic of `f32` and `f64`.

impl<T: Float> T {
    fn abs(self) -> T { gpu_abs(self) }
    fn floor(self) -> T { gpu_floor(self) }
    fn ceil(self) -> T { gpu_ceil(self) }
    fn trunc(self) -> T { gpu_trunc(self) }
    fn fract(self) -> T { self - gpu_trunc(self) }
    fn round_ties_even(self) -> T { gpu_round_even(self) }
    fn round(self) -> T {
        if fast_floats() {
            gpu_round(self)
        } else {
            let whole = gpu_trunc(gpu_abs(self));
            gpu_select(gpu_abs(self) - whole >= 0.5, whole + 1.0, whole).copysign(self)
        }
    }
    fn to_int_unchecked<I>(self) -> I { gpu_convert(self) }

    fn min(self, other: T) -> T { gpu_min(self, other) }
    fn max(self, other: T) -> T { gpu_max(self, other) }
    fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max, or either was NaN. min = {:?}, max = {:?}", min, max);
        if fast_floats() {
            gpu_fast_clamp(self, min, max)
        } else {
            gpu_select(self > max, max, gpu_select(self < min, min, self))
        }
    }
    fn midpoint(self, other: T) -> T {
        let sum = self + other;
        gpu_select(sum.is_finite(), sum * 0.5, self * 0.5 + other * 0.5)
    }
    fn abs_sub(self, other: T) -> T { gpu_select(self <= other, 0.0, self - other) }

    fn mul_add(self, a: T, b: T) -> T { gpu_fma(self, a, b) }
    fn recip(self) -> T { (1.0 as T) / self }
    fn to_degrees(self) -> T { self * 57.29577951308232 }
    fn to_radians(self) -> T { self * 0.017453292519943295 }
    fn div_euclid(self, rhs: T) -> T {
        let quotient = gpu_trunc(rounded_quotient(self, rhs));
        gpu_select(self % rhs < 0.0, gpu_select(rhs > 0.0, quotient - 1.0, quotient + 1.0), quotient)
    }
    fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        gpu_select(remainder < 0.0, remainder + gpu_abs(rhs), remainder)
    }

    fn powi(self, n: i32) -> T {
        let power: T = power_by_squaring(self, n.unsigned_abs(), 1.0, |a, b| a * b);
        if n < 0 { exact_reciprocal(power) } else { power }
    }
    fn sqrt(self) -> T { if fast_floats() { gpu_sqrt(self) } else { gpu_select(self < 0.0, T::NAN, gpu_sqrt(self)) } }
    fn cbrt(self) -> T {
        let size = gpu_abs(self);
        let guess = (size.log2() / 3.0).exp2();
        let root = guess - (guess - size / (guess * guess)) / 3.0;
        let root = if fast_floats() { root } else { exact_cbrt(size, root) };
        gpu_select(guess.is_normal(), root.copysign(self), self)
    }
    fn hypot(self, other: T) -> T {
        if fast_floats() { gpu_sqrt(self * self + other * other) } else { scaled_hypot(self, other) }
    }
}

// Scaling by a power of two is exact, and keeps the squares from overflowing or vanishing.
fn scaled_hypot<T>(a: T, b: T) -> T {
    let (limit, shift) = (T::MAX_EXP / 8 * 3, T::MAX_EXP / 4 * 3);
    let size = gpu_max(gpu_abs(a), gpu_abs(b));
    let (huge, tiny) = (size > float_power_of_two::<T>(limit), size < float_power_of_two::<T>(-limit));
    let exponent = gpu_select(huge, -shift, gpu_select(tiny, shift, 0));
    let (x, y) = (a * float_power_of_two::<T>(exponent), b * float_power_of_two::<T>(exponent));
    gpu_select(size == T::INFINITY, size, gpu_sqrt(x * x + y * y) * float_power_of_two::<T>(gpu_sub(0, exponent)))
}
