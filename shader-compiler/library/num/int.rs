//! The arithmetic that signed and unsigned integers share.

impl<T: Int> T {
    fn min_value() -> T { T::MIN }
    fn max_value() -> T { T::MAX }

    fn wrapping_add(self, rhs: T) -> T { gpu_add(self, rhs) }
    fn wrapping_sub(self, rhs: T) -> T { gpu_sub(self, rhs) }
    fn wrapping_mul(self, rhs: T) -> T { gpu_mul(self, rhs) }
    fn wrapping_neg(self) -> T { gpu_sub(0, self) }
    fn wrapping_div(self, rhs: T) -> T { self / wrapping_divisor(self, rhs) }
    fn wrapping_rem(self, rhs: T) -> T { self % wrapping_divisor(self, rhs) }
    fn wrapping_div_euclid(self, rhs: T) -> T { self.div_euclid(wrapping_divisor(self, rhs)) }
    fn wrapping_rem_euclid(self, rhs: T) -> T { self.rem_euclid(wrapping_divisor(self, rhs)) }

    fn unchecked_add(self, rhs: T) -> T { gpu_add(self, rhs) }
    fn unchecked_sub(self, rhs: T) -> T { gpu_sub(self, rhs) }
    fn unchecked_mul(self, rhs: T) -> T { gpu_mul(self, rhs) }

    fn overflowing_add(self, rhs: T) -> (T, bool) { (gpu_add(self, rhs), add_overflows(self, rhs)) }
    fn overflowing_sub(self, rhs: T) -> (T, bool) { (gpu_sub(self, rhs), sub_overflows(self, rhs)) }
    fn overflowing_mul(self, rhs: T) -> (T, bool) { (gpu_mul(self, rhs), mul_overflows(self, rhs)) }
    fn overflowing_neg(self) -> (T, bool) { (gpu_sub(0, self), sub_overflows(0, self)) }
    fn overflowing_div(self, rhs: T) -> (T, bool) { (self.wrapping_div(rhs), quotient_overflows(self, rhs)) }
    fn overflowing_rem(self, rhs: T) -> (T, bool) { (self.wrapping_rem(rhs), quotient_overflows(self, rhs)) }
    fn overflowing_div_euclid(self, rhs: T) -> (T, bool) {
        (self.wrapping_div_euclid(rhs), quotient_overflows(self, rhs))
    }
    fn overflowing_rem_euclid(self, rhs: T) -> (T, bool) {
        (self.wrapping_rem_euclid(rhs), quotient_overflows(self, rhs))
    }

    fn checked_add(self, rhs: T) -> Option<T> { unless_overflowed(self.overflowing_add(rhs)) }
    fn checked_sub(self, rhs: T) -> Option<T> { unless_overflowed(self.overflowing_sub(rhs)) }
    fn checked_mul(self, rhs: T) -> Option<T> { unless_overflowed(self.overflowing_mul(rhs)) }
    fn checked_neg(self) -> Option<T> { unless_overflowed(self.overflowing_neg()) }
    fn checked_div(self, rhs: T) -> Option<T> { if has_quotient(self, rhs) { Some(gpu_div(self, rhs)) } else { None } }
    fn checked_rem(self, rhs: T) -> Option<T> { if has_quotient(self, rhs) { Some(gpu_rem(self, rhs)) } else { None } }
    fn checked_div_euclid(self, rhs: T) -> Option<T> {
        if has_quotient(self, rhs) { Some(self.div_euclid(rhs)) } else { None }
    }
    fn checked_rem_euclid(self, rhs: T) -> Option<T> {
        if has_quotient(self, rhs) { Some(self.rem_euclid(rhs)) } else { None }
    }

    fn strict_add(self, rhs: T) -> T { strict_sum(self.overflowing_add(rhs)) }
    fn strict_sub(self, rhs: T) -> T { strict_difference(self.overflowing_sub(rhs)) }
    fn strict_mul(self, rhs: T) -> T {
        assert!(!mul_overflows(self, rhs), "attempt to multiply with overflow");
        gpu_mul(self, rhs)
    }
    fn strict_neg(self) -> T {
        assert!(!sub_overflows(0, self), "attempt to negate with overflow");
        gpu_sub(0, self)
    }
    fn strict_div(self, rhs: T) -> T { self / rhs }
    fn strict_rem(self, rhs: T) -> T { self % rhs }
    fn strict_div_euclid(self, rhs: T) -> T { self.div_euclid(rhs) }
    fn strict_rem_euclid(self, rhs: T) -> T { self.rem_euclid(rhs) }

    fn saturating_add(self, rhs: T) -> T { saturate_overflow(self.overflowing_add(rhs), is_below_zero(rhs)) }
    fn saturating_sub(self, rhs: T) -> T { saturate_overflow(self.overflowing_sub(rhs), !is_below_zero(rhs)) }
    fn saturating_mul(self, rhs: T) -> T { saturate_overflow(self.overflowing_mul(rhs), is_below_zero(self ^ rhs)) }
    fn saturating_div(self, rhs: T) -> T { saturate_overflow(self.overflowing_div(rhs), false) }

    fn abs_diff(self, other: T) -> Unsigned<T> { gpu_sub(gpu_max(self, other), gpu_min(self, other)) as Unsigned<T> }
    fn midpoint(self, rhs: T) -> T {
        let floor = gpu_add(self & rhs, gpu_shr(self ^ rhs, 1));
        gpu_select(is_below_zero(floor), gpu_add(floor, (self ^ rhs) & 1), floor)
    }
}

fn is_below_zero<T>(x: T) -> bool { is_signed::<T>() && x < 0 }

fn quotient_overflows<T>(a: T, b: T) -> bool { is_signed::<T>() && a == T::MIN && !b == 0 }

fn has_quotient<T>(a: T, b: T) -> bool { b != 0 && !quotient_overflows(a, b) }

// Dividing `MIN` by 1 gives the wrapped quotient and remainder of dividing it by -1.
fn wrapping_divisor<T>(a: T, b: T) -> T { gpu_select(quotient_overflows(a, b), 1, b) }

fn unless_overflowed<T>(result: (T, bool)) -> Option<T> { if result.1 { None } else { Some(result.0) } }

fn saturate_overflow<T>(result: (T, bool), downwards: bool) -> T {
    gpu_select(result.1, gpu_select(downwards, T::MIN, T::MAX), result.0)
}

fn strict_sum<T>(result: (T, bool)) -> T {
    assert!(!result.1, "attempt to add with overflow");
    result.0
}

fn strict_difference<T>(result: (T, bool)) -> T {
    assert!(!result.1, "attempt to subtract with overflow");
    result.0
}
