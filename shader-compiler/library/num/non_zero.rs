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
    fn ilog2(self) -> u32 { self.0.ilog2() }
    fn ilog10(self) -> u32 { self.0.ilog10() }
    fn is_power_of_two(self) -> bool { self.0.is_power_of_two() }
    fn checked_add(self, other: T) -> Option<Self> { self.0.checked_add(other).map(NonZero) }
    fn saturating_add(self, other: T) -> Self { NonZero(self.0.saturating_add(other)) }
    fn checked_mul(self, other: Self) -> Option<Self> { self.0.checked_mul(other.0).map(NonZero) }
    fn saturating_mul(self, other: Self) -> Self { NonZero(self.0.saturating_mul(other.0)) }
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
