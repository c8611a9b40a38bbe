//! What only signed integers have, or have in their own way.

impl<T: SignedInt> T {
    const MIN: T = gpu_shl(1, bits_of::<T>() - 1);
    const MAX: T = !T::MIN;

    fn cast_unsigned(self) -> Unsigned<T> { self as Unsigned<T> }
    fn is_positive(self) -> bool { self > 0 }
    fn is_negative(self) -> bool { self < 0 }
    fn signum(self) -> T { gpu_min(gpu_max(self, -1), 1) }

    fn abs(self) -> T {
        if overflow_checks() { assert!(self != T::MIN, "attempt to negate with overflow"); }
        gpu_abs(self)
    }
    fn strict_abs(self) -> T {
        assert!(self != T::MIN, "attempt to negate with overflow");
        gpu_abs(self)
    }
    fn wrapping_abs(self) -> T { gpu_abs(self) }
    fn unsigned_abs(self) -> Unsigned<T> { gpu_abs(self) as Unsigned<T> }
    fn overflowing_abs(self) -> (T, bool) { (gpu_abs(self), self == T::MIN) }
    fn checked_abs(self) -> Option<T> { unless_overflowed(self.overflowing_abs()) }
    fn saturating_abs(self) -> T { saturate_overflow(self.overflowing_abs(), false) }
    fn saturating_neg(self) -> T { saturate_overflow(self.overflowing_neg(), false) }
    fn unchecked_neg(self) -> T { self.wrapping_neg() }

    fn div_euclid(self, rhs: T) -> T {
        let quotient = self / rhs;
        let remainder = gpu_sub(self, gpu_mul(quotient, rhs));
        gpu_select(remainder < 0, gpu_sub(quotient, rhs.signum()), quotient)
    }
    fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        gpu_select(remainder < 0, gpu_add(remainder, gpu_abs(rhs)), remainder)
    }

    fn wrapping_add_unsigned(self, rhs: Unsigned<T>) -> T { gpu_add(self, rhs as T) }
    fn wrapping_sub_unsigned(self, rhs: Unsigned<T>) -> T { gpu_sub(self, rhs as T) }
    fn overflowing_add_unsigned(self, rhs: Unsigned<T>) -> (T, bool) {
        let sum = gpu_add(self, rhs as T);
        (sum, sum < self)
    }
    fn overflowing_sub_unsigned(self, rhs: Unsigned<T>) -> (T, bool) {
        let difference = gpu_sub(self, rhs as T);
        (difference, difference > self)
    }
    fn checked_add_unsigned(self, rhs: Unsigned<T>) -> Option<T> {
        unless_overflowed(self.overflowing_add_unsigned(rhs))
    }
    fn checked_sub_unsigned(self, rhs: Unsigned<T>) -> Option<T> {
        unless_overflowed(self.overflowing_sub_unsigned(rhs))
    }
    fn saturating_add_unsigned(self, rhs: Unsigned<T>) -> T {
        saturate_overflow(self.overflowing_add_unsigned(rhs), false)
    }
    fn saturating_sub_unsigned(self, rhs: Unsigned<T>) -> T {
        saturate_overflow(self.overflowing_sub_unsigned(rhs), true)
    }
    fn strict_add_unsigned(self, rhs: Unsigned<T>) -> T { strict_sum(self.overflowing_add_unsigned(rhs)) }
    fn strict_sub_unsigned(self, rhs: Unsigned<T>) -> T { strict_difference(self.overflowing_sub_unsigned(rhs)) }

    fn checked_isqrt(self) -> Option<T> { if self < 0 { None } else { Some(integer_root(self)) } }
}
