//! Quotients that are then cut to a whole number. Vulkan lets a division be 2.5 ULP off, and most GPUs give 0.99999994
//! for `41.0 / 41.0`, which truncates to 0.

// `a / b` as the CPU rounds it, if all three are normal.
//
// The device divides the significands, and the remainder, which integers give exactly, says how many units in the last
// place it was off by. The remainder is small, so the products that it comes from may wrap. No quotient is a tie.
fn rounded_quotient<T>(a: T, b: T) -> T {
    if fast_floats() {
        a / b
    } else {
        let fraction_bits = T::MANTISSA_DIGITS - 1;
        let (numerator, numerator_scale) = significand_and_scale(float_magnitude(a), fraction_bits);
        let (divisor, divisor_scale) = significand_and_scale(float_magnitude(b), fraction_bits);
        // The quotient of the significands lies from 1 up to 2.
        let doubling = (numerator < divisor) as u32;
        let dividend = gpu_shl(numerator, doubling);
        let ratio = gpu_convert::<Unsigned<T>, T>(dividend) / gpu_convert::<Unsigned<T>, T>(gpu_max(divisor, 1));
        let units = gpu_min(ratio, 2.0) * float_power_of_two::<T>(fraction_bits as i32);
        let estimate = gpu_convert::<T, Unsigned<T>>(units);

        // Starting 32 units low makes the remainder positive.
        let low = gpu_sub(estimate, 32);
        let remainder = gpu_sub(gpu_shl(dividend, fraction_bits), gpu_mul(low, divisor));
        let significand = gpu_add(low, gpu_div(gpu_add(remainder, gpu_shr(divisor, 1)), gpu_max(divisor, 1)));

        // The significand's leading bit carries into the exponent.
        let scale = gpu_add(gpu_sub(numerator_scale, gpu_add(divisor_scale, doubling)), (T::MAX_EXP - 2) as u32);
        let magnitude = gpu_add(gpu_shl(scale as Unsigned<T>, fraction_bits), significand);
        let is_normal = a.is_normal() & b.is_normal() & (scale < (T::MAX_EXP * 2 - 2) as u32);
        gpu_select(is_normal, T::from_bits(magnitude | (float_sign_bit(a) ^ float_sign_bit(b))), a / b)
    }
}
