//! The operators and conversions of quaternions.

impl<T> Default for Quaternion<T> {
    fn default() -> Self { Self::IDENTITY }
}

impl<T> Neg for Quaternion<T> {
    type Output = Quaternion<T>;
    fn neg(self) -> Self { Self::from_vec4(-quaternion_lanes(self)) }
}

impl<T> Add<Quaternion<T>> for Quaternion<T> {
    type Output = Quaternion<T>;
    fn add(self, rhs: Quaternion<T>) -> Quaternion<T> {
        Self::from_vec4(quaternion_lanes(self) + quaternion_lanes(rhs))
    }
}

impl<T> AddAssign<Quaternion<T>> for Quaternion<T> {
    fn add_assign(&mut self, rhs: Quaternion<T>) { *self = *self + rhs; }
}

impl<T> Sub<Quaternion<T>> for Quaternion<T> {
    type Output = Quaternion<T>;
    fn sub(self, rhs: Quaternion<T>) -> Quaternion<T> {
        Self::from_vec4(quaternion_lanes(self) - quaternion_lanes(rhs))
    }
}

impl<T> SubAssign<Quaternion<T>> for Quaternion<T> {
    fn sub_assign(&mut self, rhs: Quaternion<T>) { *self = *self - rhs; }
}

impl<T> Mul<Quaternion<T>> for Quaternion<T> {
    type Output = Quaternion<T>;
    fn mul(self, rhs: Quaternion<T>) -> Quaternion<T> { self.mul_quat(rhs) }
}

impl<T> MulAssign<Quaternion<T>> for Quaternion<T> {
    fn mul_assign(&mut self, rhs: Quaternion<T>) { *self = *self * rhs; }
}

impl<T: Float> Mul<T> for Quaternion<T> {
    type Output = Quaternion<T>;
    fn mul(self, rhs: T) -> Quaternion<T> { Self::from_vec4(quaternion_lanes(self) * rhs) }
}

impl<T: Float> MulAssign<T> for Quaternion<T> {
    fn mul_assign(&mut self, rhs: T) { *self = *self * rhs; }
}

impl<T: Float> Div<T> for Quaternion<T> {
    type Output = Quaternion<T>;
    fn div(self, rhs: T) -> Quaternion<T> { Self::from_vec4(quaternion_lanes(self) / rhs) }
}

impl<T: Float> DivAssign<T> for Quaternion<T> {
    fn div_assign(&mut self, rhs: T) { *self = *self / rhs; }
}

impl<T, const A: bool> Mul<Vector<T, 3, A>> for Quaternion<T> {
    type Output = Vector<T, 3, A>;
    fn mul(self, rhs: Vector<T, 3, A>) -> Vector<T, 3, A> { rotate_by_quaternion(self, rhs) }
}

impl<T> Sum<Quaternion<T>> for Quaternion<T> {
    fn sum<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(zeroed::<Self>(), |a, b| a + b) }
}

impl<T> Sum<&Quaternion<T>> for Quaternion<T> {
    fn sum<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(zeroed::<Self>(), |a, b| a + *b) }
}

impl<T> Product<Quaternion<T>> for Quaternion<T> {
    fn product<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * b) }
}

impl<T> Product<&Quaternion<T>> for Quaternion<T> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * *b) }
}

impl<T> From<Quaternion<T>> for Vector<T, 4, false> {
    fn from(q: Quaternion<T>) -> Self { quaternion_lanes(q) }
}

impl<T> From<Quaternion<T>> for [T; 4] {
    fn from(q: Quaternion<T>) -> Self { q.to_array() }
}

impl<T> From<Quaternion<T>> for (T, T, T, T) {
    fn from(q: Quaternion<T>) -> Self { (q.x, q.y, q.z, q.w) }
}

impl<T> AsRef<[T; 4]> for Quaternion<T> {
    fn as_ref(&self) -> &[T; 4] { view(self) }
}
