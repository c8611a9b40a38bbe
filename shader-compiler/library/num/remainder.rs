//! `%` on floats. Rust's is exact, and `OpFRem` is not.

fn float_remainder<T>(a: T, b: T) -> T { if fast_floats() { gpu_fast_rem(a, b) } else { exact_remainder(a, b) } }

fn exact_remainder<T>(a: T, b: T) -> T {
    let (dividend, divisor, infinity) = (float_magnitude(a), float_magnitude(b), T::INFINITY.to_bits());
    if (dividend >= infinity) | (divisor > infinity) | (divisor == 0) {
        T::NAN
    } else if dividend < divisor {
        a
    } else {
        T::from_bits(divide_magnitudes(dividend, divisor, T::MANTISSA_DIGITS - 1) | float_sign_bit(a))
    }
}

// Long division of the significands, by as many bits in a step as the word has to spare.
fn divide_magnitudes<U>(dividend: U, divisor: U, fraction_bits: u32) -> U {
    let spare = bits_of::<U>() - fraction_bits - 1;
    let (numerator, numerator_scale) = significand_and_scale(dividend, fraction_bits);
    let (denominator, scale) = significand_and_scale(divisor, fraction_bits);
    let gap = gpu_sub(numerator_scale, scale);
    let mut remainder = gpu_rem(gpu_shl(numerator, gpu_min(gap, spare)), denominator);
    if gap > spare {
        let mut left = gpu_sub(gap, spare);
        while left != 0 {
            let step = gpu_min(left, spare);
            remainder = gpu_rem(gpu_shl(remainder, step), denominator);
            left = gpu_sub(left, step);
        }
    }
    // The leading bit of a normal result carries into the exponent.
    let shift = gpu_min(gpu_sub(remainder.leading_zeros(), spare), scale);
    let bits = gpu_add(gpu_shl(remainder, shift), gpu_shl(gpu_sub(scale, shift) as U, fraction_bits));
    gpu_select(remainder == 0, 0, bits)
}

// The number is the significand, shifted left by the scale, in units of the least denormal.
fn significand_and_scale<U>(magnitude: U, fraction_bits: u32) -> (U, u32) {
    let scale = gpu_sub(gpu_max(gpu_shr(magnitude, fraction_bits) as u32, 1), 1);
    (gpu_sub(magnitude, gpu_shl(scale as U, fraction_bits)), scale)
}
