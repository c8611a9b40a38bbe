//! What only unsigned integers have, or have in their own way.

impl<T: UnsignedInt> T {
    const MIN: T = 0;
    const MAX: T = !T::MIN;

    fn cast_signed(self) -> Signed<T> { self as Signed<T> }

    fn div_euclid(self, rhs: T) -> T { self / rhs }
    fn rem_euclid(self, rhs: T) -> T { self % rhs }
    fn div_ceil(self, rhs: T) -> T {
        let quotient = self / rhs;
        gpu_select(gpu_mul(quotient, rhs) == self, quotient, gpu_add(quotient, 1))
    }
    fn is_multiple_of(self, rhs: T) -> bool { gpu_select(rhs == 0, self, gpu_rem(self, gpu_max(rhs, 1))) == 0 }
    fn next_multiple_of(self, rhs: T) -> T { self + gap_to_multiple(self, rhs) }
    fn checked_next_multiple_of(self, rhs: T) -> Option<T> {
        if rhs == 0 { None } else { self.checked_add(gap_to_multiple(self, rhs)) }
    }

    fn is_power_of_two(self) -> bool { self != 0 && self & gpu_sub(self, 1) == 0 }
    fn next_power_of_two(self) -> T { ones_below_power_of_two(self) + 1 }
    fn checked_next_power_of_two(self) -> Option<T> { ones_below_power_of_two(self).checked_add(1) }

    fn wrapping_add_signed(self, rhs: Signed<T>) -> T { gpu_add(self, rhs as T) }
    fn wrapping_sub_signed(self, rhs: Signed<T>) -> T { gpu_sub(self, rhs as T) }
    fn overflowing_add_signed(self, rhs: Signed<T>) -> (T, bool) {
        let sum = gpu_add(self, rhs as T);
        (sum, (sum < self) != (rhs < 0))
    }
    fn overflowing_sub_signed(self, rhs: Signed<T>) -> (T, bool) {
        let difference = gpu_sub(self, rhs as T);
        (difference, (difference > self) != (rhs < 0))
    }
    fn checked_add_signed(self, rhs: Signed<T>) -> Option<T> { unless_overflowed(self.overflowing_add_signed(rhs)) }
    fn checked_sub_signed(self, rhs: Signed<T>) -> Option<T> { unless_overflowed(self.overflowing_sub_signed(rhs)) }
    fn saturating_add_signed(self, rhs: Signed<T>) -> T { saturate_overflow(self.overflowing_add_signed(rhs), rhs < 0) }
    fn saturating_sub_signed(self, rhs: Signed<T>) -> T { saturate_overflow(self.overflowing_sub_signed(rhs), rhs > 0) }
    fn strict_add_signed(self, rhs: Signed<T>) -> T { strict_sum(self.overflowing_add_signed(rhs)) }
    fn strict_sub_signed(self, rhs: Signed<T>) -> T { strict_difference(self.overflowing_sub_signed(rhs)) }
    fn checked_signed_diff(self, rhs: T) -> Option<Signed<T>> {
        let difference = gpu_sub(self, rhs) as Signed<T>;
        unless_overflowed((difference, (difference < 0) != (self < rhs)))
    }

    fn carrying_add(self, rhs: T, carry: bool) -> (T, bool) {
        let sum = gpu_add(self, rhs);
        (gpu_add(sum, carry as T), add_overflows(self, rhs) | add_overflows(sum, carry as T))
    }
    fn borrowing_sub(self, rhs: T, borrow: bool) -> (T, bool) {
        let difference = gpu_sub(self, rhs);
        (gpu_sub(difference, borrow as T), sub_overflows(self, rhs) | sub_overflows(difference, borrow as T))
    }
    fn carrying_mul(self, rhs: T, carry: T) -> (T, T) {
        let (low, carried) = gpu_mul(self, rhs).overflowing_add(carry);
        (low, gpu_add(upper_product(self, rhs), carried as T))
    }
    fn carrying_mul_add(self, rhs: T, carry: T, add: T) -> (T, T) {
        let (low, high) = self.carrying_mul(rhs, carry);
        (gpu_add(low, add), gpu_add(high, add_overflows(low, add) as T))
    }
}

fn gap_to_multiple<T>(x: T, step: T) -> T {
    let remainder = x % step;
    gpu_select(remainder == 0, 0, gpu_sub(step, remainder))
}

// One less than the least power of two that is at least `x`, which always fits.
fn ones_below_power_of_two<T>(x: T) -> T { T::MAX.unbounded_shr(gpu_sub(gpu_max(x, 1), 1).leading_zeros()) }

// The upper half of the product at twice the width.
fn upper_product<T>(a: T, b: T) -> T {
    if bits_of::<T>() == 32 {
        gpu_mul_high(a as u32, b as u32) as T
    } else {
        let half = bits_of::<T>() / 2;
        let mask = gpu_shr(T::MAX, half);
        let (a_low, a_high, b_low, b_high) = (a & mask, gpu_shr(a, half), b & mask, gpu_shr(b, half));
        let first = gpu_add(gpu_mul(a_high, b_low), gpu_shr(gpu_mul(a_low, b_low), half));
        let second = gpu_add(gpu_mul(a_low, b_high), first & mask);
        gpu_add(gpu_mul(a_high, b_high), gpu_add(gpu_shr(first, half), gpu_shr(second, half)))
    }
}
