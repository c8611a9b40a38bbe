//! Integers whose operators stop at the type's limits.

// module: core::num
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Saturating<T>(pub T);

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
