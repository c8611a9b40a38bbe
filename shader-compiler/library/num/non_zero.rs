//! Integers that are not zero.

// module: core::num
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NonZero<T>(T);
pub type NonZeroU8 = NonZero<u8>;
pub type NonZeroU16 = NonZero<u16>;
pub type NonZeroU32 = NonZero<u32>;
pub type NonZeroU64 = NonZero<u64>;
pub type NonZeroUsize = NonZero<usize>;
pub type NonZeroI8 = NonZero<i8>;
pub type NonZeroI16 = NonZero<i16>;
pub type NonZeroI32 = NonZero<i32>;
pub type NonZeroI64 = NonZero<i64>;
pub type NonZeroIsize = NonZero<isize>;

impl<T> NonZero<T> {
    const MIN: Self = NonZero(if is_signed::<T>() { T::MIN } else { 1 });
    const MAX: Self = NonZero(T::MAX);
    const BITS: u32 = T::BITS;
    fn new(value: T) -> Option<Self> { if value != 0 { Some(NonZero(value)) } else { None } }
    fn new_unchecked(value: T) -> Self { NonZero(value) }
    fn get(self) -> T { self.0 }
    fn leading_zeros(self) -> u32 { self.0.leading_zeros() }
    fn trailing_zeros(self) -> u32 { self.0.trailing_zeros() }
    fn checked_mul(self, other: Self) -> Option<Self> { self.0.checked_mul(other.0).map(NonZero) }
    fn saturating_mul(self, other: Self) -> Self { NonZero(self.0.saturating_mul(other.0)) }
    fn checked_pow(self, exponent: u32) -> Option<Self> { self.0.checked_pow(exponent).map(NonZero) }
    fn saturating_pow(self, exponent: u32) -> Self { NonZero(self.0.saturating_pow(exponent)) }
    fn count_ones(self) -> NonZero<u32> { NonZero(self.0.count_ones()) }
}
impl<T: UnsignedInt> NonZero<T> {
    fn ilog2(self) -> u32 { self.0.ilog2() }
    fn ilog10(self) -> u32 { self.0.ilog10() }
    fn is_power_of_two(self) -> bool { self.0.is_power_of_two() }
    fn checked_add(self, other: T) -> Option<Self> { self.0.checked_add(other).map(NonZero) }
    fn saturating_add(self, other: T) -> Self { NonZero(self.0.saturating_add(other)) }
    fn checked_next_power_of_two(self) -> Option<Self> { self.0.checked_next_power_of_two().map(NonZero) }
    fn isqrt(self) -> Self { NonZero(self.0.isqrt()) }
    fn midpoint(self, other: Self) -> Self { NonZero(self.0.midpoint(other.0)) }
    fn div_ceil(self, other: Self) -> Self { NonZero(self.0.div_ceil(other.0)) }
}
impl<T: SignedInt> NonZero<T> {
    fn is_positive(self) -> bool { self.0 > 0 }
    fn is_negative(self) -> bool { self.0 < 0 }
    fn abs(self) -> Self { NonZero(self.0.abs()) }
    fn unsigned_abs(self) -> NonZero<Unsigned<T>> { NonZero(self.0.unsigned_abs()) }
}
impl<T> Neg for NonZero<T> {
    type Output = NonZero<T>;
    fn neg(self) -> Self { NonZero(-self.0) }
}
impl<T> BitOr<NonZero<T>> for NonZero<T> {
    type Output = NonZero<T>;
    fn bitor(self, rhs: Self) -> Self { NonZero(self.0 | rhs.0) }
}
impl<T: Int> BitOr<T> for NonZero<T> {
    type Output = NonZero<T>;
    fn bitor(self, rhs: T) -> Self { NonZero(self.0 | rhs) }
}
impl<T> BitOrAssign<NonZero<T>> for NonZero<T> {
    fn bitor_assign(&mut self, rhs: Self) { self.0 |= rhs.0; }
}
impl<T: Int> BitOrAssign<T> for NonZero<T> {
    fn bitor_assign(&mut self, rhs: T) { self.0 |= rhs; }
}
impl<T: Int> From<NonZero<T>> for T {
    fn from(value: NonZero<T>) -> T { value.0 }
}
impl<T: Int> Div<NonZero<T>> for T {
    type Output = T;
    fn div(self, rhs: NonZero<T>) -> T { gpu_div(self, rhs.0) }
}
impl<T: Int> DivAssign<NonZero<T>> for T {
    fn div_assign(&mut self, rhs: NonZero<T>) { *self = gpu_div(*self, rhs.0); }
}
impl<T: Int> Rem<NonZero<T>> for T {
    type Output = T;
    fn rem(self, rhs: NonZero<T>) -> T { gpu_rem(self, rhs.0) }
}
impl<T: Int> RemAssign<NonZero<T>> for T {
    fn rem_assign(&mut self, rhs: NonZero<T>) { *self = gpu_rem(*self, rhs.0); }
}
