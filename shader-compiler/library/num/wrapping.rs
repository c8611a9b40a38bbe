//! Integers whose operators wrap.

// module: core::num
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Wrapping<T>(pub T);

impl<T> Wrapping<T> {
    fn reverse_bits(self) -> Self { Wrapping(self.0.reverse_bits()) }
}

impl<T> Neg for Wrapping<T> {
    type Output = Wrapping<T>;
    fn neg(self) -> Self { Wrapping(self.0.wrapping_neg()) }
}

impl<T> Not for Wrapping<T> {
    type Output = Wrapping<T>;
    fn not(self) -> Self { Wrapping(!self.0) }
}

impl<T> Add<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn add(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_add(rhs.0)) }
}
impl<T> AddAssign<Wrapping<T>> for Wrapping<T> {
    fn add_assign(&mut self, rhs: Self) { *self = *self + rhs; }
}
impl<T: Int> AddAssign<T> for Wrapping<T> {
    fn add_assign(&mut self, rhs: T) { *self = *self + Wrapping(rhs); }
}

impl<T> Sub<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn sub(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_sub(rhs.0)) }
}
impl<T> SubAssign<Wrapping<T>> for Wrapping<T> {
    fn sub_assign(&mut self, rhs: Self) { *self = *self - rhs; }
}
impl<T: Int> SubAssign<T> for Wrapping<T> {
    fn sub_assign(&mut self, rhs: T) { *self = *self - Wrapping(rhs); }
}

impl<T> Mul<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn mul(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_mul(rhs.0)) }
}
impl<T> MulAssign<Wrapping<T>> for Wrapping<T> {
    fn mul_assign(&mut self, rhs: Self) { *self = *self * rhs; }
}
impl<T: Int> MulAssign<T> for Wrapping<T> {
    fn mul_assign(&mut self, rhs: T) { *self = *self * Wrapping(rhs); }
}

impl<T> Div<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn div(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_div(rhs.0)) }
}
impl<T> DivAssign<Wrapping<T>> for Wrapping<T> {
    fn div_assign(&mut self, rhs: Self) { *self = *self / rhs; }
}
impl<T: Int> DivAssign<T> for Wrapping<T> {
    fn div_assign(&mut self, rhs: T) { *self = *self / Wrapping(rhs); }
}

impl<T> Rem<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn rem(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_rem(rhs.0)) }
}
impl<T> RemAssign<Wrapping<T>> for Wrapping<T> {
    fn rem_assign(&mut self, rhs: Self) { *self = *self % rhs; }
}
impl<T: Int> RemAssign<T> for Wrapping<T> {
    fn rem_assign(&mut self, rhs: T) { *self = *self % Wrapping(rhs); }
}

impl<T> BitAnd<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn bitand(self, rhs: Self) -> Self { Wrapping(self.0 & rhs.0) }
}
impl<T> BitAndAssign<Wrapping<T>> for Wrapping<T> {
    fn bitand_assign(&mut self, rhs: Self) { *self = *self & rhs; }
}
impl<T: Int> BitAndAssign<T> for Wrapping<T> {
    fn bitand_assign(&mut self, rhs: T) { *self = *self & Wrapping(rhs); }
}

impl<T> BitOr<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn bitor(self, rhs: Self) -> Self { Wrapping(self.0 | rhs.0) }
}
impl<T> BitOrAssign<Wrapping<T>> for Wrapping<T> {
    fn bitor_assign(&mut self, rhs: Self) { *self = *self | rhs; }
}
impl<T: Int> BitOrAssign<T> for Wrapping<T> {
    fn bitor_assign(&mut self, rhs: T) { *self = *self | Wrapping(rhs); }
}

impl<T> BitXor<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn bitxor(self, rhs: Self) -> Self { Wrapping(self.0 ^ rhs.0) }
}
impl<T> BitXorAssign<Wrapping<T>> for Wrapping<T> {
    fn bitxor_assign(&mut self, rhs: Self) { *self = *self ^ rhs; }
}
impl<T: Int> BitXorAssign<T> for Wrapping<T> {
    fn bitxor_assign(&mut self, rhs: T) { *self = *self ^ Wrapping(rhs); }
}

impl<T> Shl<usize> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn shl(self, rhs: usize) -> Self { Wrapping(self.0.wrapping_shl(rhs as u32)) }
}
impl<T> ShlAssign<usize> for Wrapping<T> {
    fn shl_assign(&mut self, rhs: usize) { *self = *self << rhs; }
}

impl<T> Shr<usize> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn shr(self, rhs: usize) -> Self { Wrapping(self.0.wrapping_shr(rhs as u32)) }
}
impl<T> ShrAssign<usize> for Wrapping<T> {
    fn shr_assign(&mut self, rhs: usize) { *self = *self >> rhs; }
}

impl<T> Sum<Wrapping<T>> for Wrapping<T> {
    fn sum<I: Iterator<Item = Wrapping<T>>>(iter: I) -> Self { iter.fold(Wrapping::<T>(0), |a, b| a + b) }
}
impl<T> Sum<&Wrapping<T>> for Wrapping<T> {
    fn sum<I: Iterator<Item = &Wrapping<T>>>(iter: I) -> Self { iter.fold(Wrapping::<T>(0), |a, b| a + *b) }
}

impl<T> Product<Wrapping<T>> for Wrapping<T> {
    fn product<I: Iterator<Item = Wrapping<T>>>(iter: I) -> Self { iter.fold(Wrapping::<T>(1), |a, b| a * b) }
}
impl<T> Product<&Wrapping<T>> for Wrapping<T> {
    fn product<I: Iterator<Item = &Wrapping<T>>>(iter: I) -> Self { iter.fold(Wrapping::<T>(1), |a, b| a * *b) }
}

// Operands behind a reference.
impl<T> Add<&Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn add(self, rhs: &Self) -> Self { self + *rhs }
}
impl<T> AddAssign<&Wrapping<T>> for Wrapping<T> {
    fn add_assign(&mut self, rhs: &Self) { *self += *rhs; }
}
impl<T: Int> AddAssign<&T> for Wrapping<T> {
    fn add_assign(&mut self, rhs: &T) { *self += *rhs; }
}
impl<T> Sub<&Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn sub(self, rhs: &Self) -> Self { self - *rhs }
}
impl<T> SubAssign<&Wrapping<T>> for Wrapping<T> {
    fn sub_assign(&mut self, rhs: &Self) { *self -= *rhs; }
}
impl<T: Int> SubAssign<&T> for Wrapping<T> {
    fn sub_assign(&mut self, rhs: &T) { *self -= *rhs; }
}
impl<T> Mul<&Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn mul(self, rhs: &Self) -> Self { self * *rhs }
}
impl<T> MulAssign<&Wrapping<T>> for Wrapping<T> {
    fn mul_assign(&mut self, rhs: &Self) { *self *= *rhs; }
}
impl<T: Int> MulAssign<&T> for Wrapping<T> {
    fn mul_assign(&mut self, rhs: &T) { *self *= *rhs; }
}
impl<T> BitXor<&Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;
    fn bitxor(self, rhs: &Self) -> Self { self ^ *rhs }
}
impl<T> BitXorAssign<&Wrapping<T>> for Wrapping<T> {
    fn bitxor_assign(&mut self, rhs: &Self) { *self ^= *rhs; }
}
impl<T: Int> BitXorAssign<&T> for Wrapping<T> {
    fn bitxor_assign(&mut self, rhs: &T) { *self ^= *rhs; }
}
