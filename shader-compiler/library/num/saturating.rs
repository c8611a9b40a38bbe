//! Integers whose operators stop at the type's limits.

// module: core::num
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Saturating<T>(pub T);

impl<T> Saturating<T> {
    const MIN: Self = Saturating(T::MIN);
    const MAX: Self = Saturating(T::MAX);
    fn pow(self, exponent: u32) -> Self { Saturating(self.0.saturating_pow(exponent)) }
}
impl<T: SignedInt> Saturating<T> {
    fn abs(self) -> Self { Saturating(self.0.saturating_abs()) }
}

impl<T> Neg for Saturating<T> {
    type Output = Saturating<T>;
    fn neg(self) -> Self { Saturating(self.0.saturating_neg()) }
}

impl<T> Add<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn add(self, rhs: Self) -> Self { Saturating(self.0.saturating_add(rhs.0)) }
}
impl<T> AddAssign<Saturating<T>> for Saturating<T> {
    fn add_assign(&mut self, rhs: Self) { *self = *self + rhs; }
}
impl<T: Int> AddAssign<T> for Saturating<T> {
    fn add_assign(&mut self, rhs: T) { *self = *self + Saturating(rhs); }
}

impl<T> Sub<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn sub(self, rhs: Self) -> Self { Saturating(self.0.saturating_sub(rhs.0)) }
}
impl<T> SubAssign<Saturating<T>> for Saturating<T> {
    fn sub_assign(&mut self, rhs: Self) { *self = *self - rhs; }
}
impl<T: Int> SubAssign<T> for Saturating<T> {
    fn sub_assign(&mut self, rhs: T) { *self = *self - Saturating(rhs); }
}

impl<T> Mul<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn mul(self, rhs: Self) -> Self { Saturating(self.0.saturating_mul(rhs.0)) }
}
impl<T> MulAssign<Saturating<T>> for Saturating<T> {
    fn mul_assign(&mut self, rhs: Self) { *self = *self * rhs; }
}
impl<T: Int> MulAssign<T> for Saturating<T> {
    fn mul_assign(&mut self, rhs: T) { *self = *self * Saturating(rhs); }
}

impl<T> Div<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn div(self, rhs: Self) -> Self { Saturating(self.0.saturating_div(rhs.0)) }
}
impl<T> DivAssign<Saturating<T>> for Saturating<T> {
    fn div_assign(&mut self, rhs: Self) { *self = *self / rhs; }
}
impl<T: Int> DivAssign<T> for Saturating<T> {
    fn div_assign(&mut self, rhs: T) { *self = *self / Saturating(rhs); }
}

impl<T> Rem<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn rem(self, rhs: Self) -> Self { Saturating(self.0 % rhs.0) }
}
impl<T> RemAssign<Saturating<T>> for Saturating<T> {
    fn rem_assign(&mut self, rhs: Self) { self.0 %= rhs.0; }
}
impl<T: Int> RemAssign<T> for Saturating<T> {
    fn rem_assign(&mut self, rhs: T) { self.0 %= rhs; }
}

impl<T> Not for Saturating<T> {
    type Output = Saturating<T>;
    fn not(self) -> Self { Saturating(!self.0) }
}

impl<T> BitAnd<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn bitand(self, rhs: Self) -> Self { Saturating(self.0 & rhs.0) }
}
impl<T> BitAndAssign<Saturating<T>> for Saturating<T> {
    fn bitand_assign(&mut self, rhs: Self) { self.0 &= rhs.0; }
}
impl<T: Int> BitAndAssign<T> for Saturating<T> {
    fn bitand_assign(&mut self, rhs: T) { self.0 &= rhs; }
}

impl<T> BitOr<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn bitor(self, rhs: Self) -> Self { Saturating(self.0 | rhs.0) }
}
impl<T> BitOrAssign<Saturating<T>> for Saturating<T> {
    fn bitor_assign(&mut self, rhs: Self) { self.0 |= rhs.0; }
}
impl<T: Int> BitOrAssign<T> for Saturating<T> {
    fn bitor_assign(&mut self, rhs: T) { self.0 |= rhs; }
}

impl<T> BitXor<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn bitxor(self, rhs: Self) -> Self { Saturating(self.0 ^ rhs.0) }
}
impl<T> BitXorAssign<Saturating<T>> for Saturating<T> {
    fn bitxor_assign(&mut self, rhs: Self) { self.0 ^= rhs.0; }
}
impl<T: Int> BitXorAssign<T> for Saturating<T> {
    fn bitxor_assign(&mut self, rhs: T) { self.0 ^= rhs; }
}

// Operands behind a reference.
impl<T> Add<&Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn add(self, rhs: &Self) -> Self { self + *rhs }
}
impl<T> AddAssign<&Saturating<T>> for Saturating<T> {
    fn add_assign(&mut self, rhs: &Self) { *self += *rhs; }
}
impl<T: Int> AddAssign<&T> for Saturating<T> {
    fn add_assign(&mut self, rhs: &T) { *self += *rhs; }
}
impl<T> Sub<&Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn sub(self, rhs: &Self) -> Self { self - *rhs }
}
impl<T> SubAssign<&Saturating<T>> for Saturating<T> {
    fn sub_assign(&mut self, rhs: &Self) { *self -= *rhs; }
}
impl<T: Int> SubAssign<&T> for Saturating<T> {
    fn sub_assign(&mut self, rhs: &T) { *self -= *rhs; }
}
impl<T> Mul<&Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;
    fn mul(self, rhs: &Self) -> Self { self * *rhs }
}
impl<T> MulAssign<&Saturating<T>> for Saturating<T> {
    fn mul_assign(&mut self, rhs: &Self) { *self *= *rhs; }
}
impl<T: Int> MulAssign<&T> for Saturating<T> {
    fn mul_assign(&mut self, rhs: &T) { *self *= *rhs; }
}

impl<T> Sum<Saturating<T>> for Saturating<T> {
    fn sum<I: Iterator<Item = Saturating<T>>>(iter: I) -> Self { iter.fold(Saturating::<T>(0), |a, b| a + b) }
}
impl<T> Sum<&Saturating<T>> for Saturating<T> {
    fn sum<I: Iterator<Item = &Saturating<T>>>(iter: I) -> Self { iter.fold(Saturating::<T>(0), |a, b| a + b) }
}
impl<T> Product<Saturating<T>> for Saturating<T> {
    fn product<I: Iterator<Item = Saturating<T>>>(iter: I) -> Self { iter.fold(Saturating::<T>(1), |a, b| a * b) }
}
impl<T> Product<&Saturating<T>> for Saturating<T> {
    fn product<I: Iterator<Item = &Saturating<T>>>(iter: I) -> Self { iter.fold(Saturating::<T>(1), |a, b| a * b) }
}
