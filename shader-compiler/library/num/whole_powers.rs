//! Powers, logarithms and roots whose result a float holds exactly. A device's own are a few ULP off, so that
//! `5.0.powf(2.0) as u32` would be 24.

// `powf`. Each test of the exponent comes first, so a constant one leaves only its own path.
fn float_power<T>(base: T, exponent: T) -> T {
    let is_whole = gpu_trunc(exponent) == exponent;
    let multiplies = is_whole && is_worth_multiplying(base, gpu_abs(exponent));
    let count_bits = if bits_of::<T>() == 32 { 4 } else { 6 };
    let product = if multiplies { small_power(base, gpu_convert(gpu_abs(exponent)), count_bits) } else { base };
    if multiplies && exponent >= 0.0 {
        product
    } else if multiplies && product.is_normal() {
        exact_reciprocal(product)
    } else {
        let size = gpu_abs(base);
        let mut magnitude: T = if bits_of::<T>() == 32 {
            gpu_convert(f32_power(gpu_convert(size), gpu_convert(exponent)))
        } else {
            gpu_convert(f64_power(gpu_convert(size), gpu_convert(exponent)))
        };
        if is_whole {
            let exact = exact_exp2(exponent * binary_exponent(size) as T, magnitude);
            magnitude = gpu_select(size.is_normal() & has_no_fraction_bits(size), exact, magnitude);
        }
        signed_power(base, exponent, magnitude)
    }
}

// Unless the base is a power of two, no power past 3^15 fits in an `f32`, and none past 3^33 in an `f64`.
//
// Fifteen roundings are still better than the logarithm of `f32`. That of `f64` is better than a few, so a large power
// is multiplied out only if the base has so few digits that it may be exact.
fn is_worth_multiplying<T>(base: T, count: T) -> bool {
    if bits_of::<T>() == 32 {
        count <= 15.0
    } else {
        count <= 4.0 || count <= 33.0 && count * (52 - gpu_min(base.to_bits().trailing_zeros(), 52)) as T <= 52.0
    }
}

// For a count of so many bits, without a loop.
fn small_power<T>(base: T, count: u32, count_bits: u32) -> T {
    let mut power = gpu_select(count & 1 == 1, base, 1.0);
    let mut square = base;
    'unroll: for bit in 1..count_bits {
        square = square * square;
        power = gpu_select(gpu_shr(count, bit) & 1 == 1, power * square, power);
    }
    power
}

fn exact_reciprocal<T>(x: T) -> T {
    if fast_floats() {
        x.recip()
    } else {
        let mirrored = float_power_of_two::<T>(gpu_sub(0, binary_exponent(x))).copysign(x);
        gpu_select(has_no_fraction_bits(x) & x.is_normal() & mirrored.is_normal(), mirrored, x.recip())
    }
}

// 2^x if x is whole and that is normal, and otherwise the estimate.
fn exact_exp2<T>(x: T, estimate: T) -> T {
    let whole = gpu_trunc(gpu_min(gpu_max(x, (T::MIN_EXP - 1) as T), (T::MAX_EXP - 1) as T));
    gpu_select(whole == x, float_power_of_two::<T>(gpu_convert(whole)), estimate)
}

// Near a power of ten, this measures from that power, which makes its own logarithm whole.
fn exact_log10(x: f32, estimate: f32) -> f32 {
    let whole = gpu_round_even(estimate);
    if gpu_abs(estimate - whole) < 3e-5 {
        let power = small_power(10.0f32, gpu_convert(gpu_abs(whole)), 6);
        // The factor keeps the divisor within the range in which Vulkan bounds the error.
        let excess = gpu_select(whole < 0.0, x * power - 1.0, (x - power) * 0.25 / (power * 0.25));
        whole + excess * f32::LOG10_E
    } else {
        estimate
    }
}

// An exact cube root has at most a third of the digits, so it is the estimate rounded to those.
fn exact_cbrt<T>(x: T, estimate: T) -> T {
    let dropped = T::MANTISSA_DIGITS - (T::MANTISSA_DIGITS + 2) / 3;
    let half_unit = gpu_shl(1 as Unsigned<T>, dropped - 1);
    let short = T::from_bits(gpu_shl(gpu_shr(gpu_add(estimate.to_bits(), half_unit), dropped), dropped));
    gpu_select(short * short * short == x, short, estimate)
}

// True of the powers of two, the zeros and the infinities.
fn has_no_fraction_bits<T>(x: T) -> bool { gpu_shl(x.to_bits(), bits_of::<T>() - T::MANTISSA_DIGITS + 1) == 0 }

// The whole part of the logarithm of a normal number's magnitude.
fn binary_exponent<T>(x: T) -> i32 {
    gpu_sub(gpu_shr(float_magnitude(x), T::MANTISSA_DIGITS - 1) as i32, T::MAX_EXP - 1)
}
