//! Exponentials, logarithms and hyperbolic functions. `f64`'s own are in `f64_exponential.rs`.

impl f32 {
    fn exp(self) -> f32 { gpu_exp(self) }
    fn exp2(self) -> f32 { if fast_floats() { gpu_exp2(self) } else { exact_exp2(self, gpu_exp2(self)) } }
    fn ln(self) -> f32 { native_logarithm(self, gpu_ln(self)) }
    fn log2(self) -> f32 {
        let is_exact = !fast_floats() && has_no_fraction_bits(self);
        native_logarithm(self, gpu_select(is_exact, binary_exponent(self) as f32, gpu_log2(self)))
    }
    fn log10(self) -> f32 {
        let estimate = native_logarithm(self, gpu_log2(self)) * f32::LOG10_2;
        if fast_floats() { estimate } else { exact_log10(self, estimate) }
    }
    fn powf(self, n: f32) -> f32 { if fast_floats() { gpu_pow(self, n) } else { float_power(self, n) } }
    // The instruction overflows for large arguments, and loses the digits of small ones.
    fn tanh(self) -> f32 {
        let native = gpu_tanh(gpu_fast_clamp(self, -10.0, 10.0));
        let small = self * power_series(self * self, [1.0, -0.33333334, 0.13333334], 3);
        if fast_floats() { native } else { gpu_select(gpu_abs(self) > 0.1, native, small) }
    }
}

impl<T: Float> T {
    fn log(self, base: T) -> T { self.ln() / base.ln() }
    fn exp_m1(self) -> T { gpu_select(gpu_abs(self) < 0.5, exp_m1_series(self), self.exp() - 1.0).copysign(self) }
    fn ln_1p(self) -> T {
        let ratio = self / (self + 2.0);
        // Half of a tiny number may be flushed to zero.
        let near_zero = gpu_select(gpu_abs(self) < 1e-20, self, inverse_tangent_series(ratio, ratio * ratio) * 2.0);
        gpu_select(gpu_abs(ratio) < 0.18, near_zero, (self + 1.0).ln())
    }

    fn sinh(self) -> T {
        if is_fast_f32::<T>() {
            gpu_sinh(self)
        } else {
            let (rising, falling) = half_exponentials(gpu_abs(self));
            let near_zero = self + self * sine_series(self * self);
            gpu_select(gpu_abs(self) < 1.0, near_zero, (rising - falling).copysign(self))
        }
    }
    fn cosh(self) -> T {
        if is_fast_f32::<T>() {
            gpu_cosh(self)
        } else {
            let (rising, falling) = half_exponentials(gpu_abs(self));
            rising + falling
        }
    }

    // These three round and overflow where std's formulas do.
    fn asinh(self) -> T {
        let size = gpu_abs(self);
        let inverse = size.recip();
        (size + size / (inverse.hypot(1.0) + inverse)).ln_1p().copysign(self)
    }
    fn acosh(self) -> T {
        gpu_select(self < 1.0, T::NAN, (self + gpu_sqrt(self - 1.0) * gpu_sqrt(self + 1.0)).ln())
    }
    fn atanh(self) -> T { ((self + self) / (-self + 1.0)).ln_1p() * 0.5 }
}

// Whether to take an instruction that only `f32` has.
fn is_fast_f32<T>() -> bool { fast_floats() && bits_of::<T>() == 32 }

// Devices take a denormal for zero here, even those that otherwise keep it.
fn native_logarithm(x: f32, logarithm: f32) -> f32 {
    if fast_floats() { logarithm } else { logarithm_edges(x, logarithm, gpu_abs(x) < f32::MIN_POSITIVE) }
}

fn logarithm_edges<T>(x: T, logarithm: T, is_zero: bool) -> T {
    let above_zero = gpu_select(x == T::INFINITY, x, logarithm);
    gpu_select(is_zero, T::NEG_INFINITY, gpu_select(x > 0.0, above_zero, T::NAN))
}

// For a base that is not negative.
fn f32_power(base: f32, exponent: f32) -> f32 { gpu_exp2(exponent * native_logarithm(base, gpu_log2(base))) }

// Completes `powf`, given the power of the base's magnitude.
fn signed_power<T>(base: T, exponent: T, magnitude: T) -> T {
    let is_whole = gpu_trunc(exponent) == exponent;
    let is_odd = is_whole & (gpu_trunc(exponent * 0.5) != exponent * 0.5);
    let is_one = (exponent == 0.0) | (base == 1.0) | ((base == -1.0) & is_whole);
    let magnitude = gpu_select(is_one, 1.0, magnitude);
    let is_complex = (base < 0.0) & (base > T::NEG_INFINITY) & !is_whole;
    gpu_select(is_complex, T::NAN, gpu_select(is_odd, magnitude.copysign(base), magnitude))
}

// e^x / 2 and e^-x / 2. Going through e^(x/2) lets the first be finite where e^x is not.
fn half_exponentials<T>(x: T) -> (T, T) {
    let root = (x * 0.5).exp();
    let rising = root * 0.5 * root;
    (rising, gpu_min(rising, 1e30).recip() * 0.25)
}
