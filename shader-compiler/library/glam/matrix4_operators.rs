//! The operators of `Matrix4`.

impl<T> Default for Matrix4<T> {
    fn default() -> Self { Self::IDENTITY }
}

impl<T> Neg for Matrix4<T> {
    type Output = Matrix4<T>;
    fn neg(self) -> Self { matrix4(columns4(&self).map(|column| -column)) }
}

impl<T> Add<Matrix4<T>> for Matrix4<T> {
    type Output = Matrix4<T>;
    fn add(self, rhs: Matrix4<T>) -> Matrix4<T> { self.add_mat4(&rhs) }
}

impl<T> AddAssign<Matrix4<T>> for Matrix4<T> {
    fn add_assign(&mut self, rhs: Matrix4<T>) { *self = *self + rhs; }
}

impl<T> Sub<Matrix4<T>> for Matrix4<T> {
    type Output = Matrix4<T>;
    fn sub(self, rhs: Matrix4<T>) -> Matrix4<T> { self.sub_mat4(&rhs) }
}

impl<T> SubAssign<Matrix4<T>> for Matrix4<T> {
    fn sub_assign(&mut self, rhs: Matrix4<T>) { *self = *self - rhs; }
}

impl<T> Mul<Matrix4<T>> for Matrix4<T> {
    type Output = Matrix4<T>;
    fn mul(self, rhs: Matrix4<T>) -> Matrix4<T> { self.mul_mat4(&rhs) }
}

impl<T> MulAssign<Matrix4<T>> for Matrix4<T> {
    fn mul_assign(&mut self, rhs: Matrix4<T>) { *self = *self * rhs; }
}

impl<T: Float> Mul<T> for Matrix4<T> {
    type Output = Matrix4<T>;
    fn mul(self, rhs: T) -> Matrix4<T> { self.mul_scalar(rhs) }
}

impl<T: Float> MulAssign<T> for Matrix4<T> {
    fn mul_assign(&mut self, rhs: T) { *self = *self * rhs; }
}

impl<T: Float> Div<T> for Matrix4<T> {
    type Output = Matrix4<T>;
    fn div(self, rhs: T) -> Matrix4<T> { self.div_scalar(rhs) }
}

impl<T: Float> DivAssign<T> for Matrix4<T> {
    fn div_assign(&mut self, rhs: T) { *self = *self / rhs; }
}

impl<T> Mul<Vector<T, 4, false>> for Matrix4<T> {
    type Output = Vector<T, 4, false>;
    fn mul(self, rhs: Vector<T, 4, false>) -> Vector<T, 4, false> { combine_columns(columns4(&self), rhs) }
}

impl<T: Float> Mul<Matrix4<T>> for T {
    type Output = Matrix4<T>;
    fn mul(self, rhs: Matrix4<T>) -> Matrix4<T> { rhs.mul_scalar(self) }
}

impl<T: Float> Div<Matrix4<T>> for T {
    type Output = Matrix4<T>;
    fn div(self, rhs: Matrix4<T>) -> Matrix4<T> { matrix4(columns4(&rhs).map(|column| over_column(self, column))) }
}

impl<T> Sum<Matrix4<T>> for Matrix4<T> {
    fn sum<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + b) }
}

impl<T> Sum<&Matrix4<T>> for Matrix4<T> {
    fn sum<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + *b) }
}

impl<T> Product<Matrix4<T>> for Matrix4<T> {
    fn product<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * b) }
}

impl<T> Product<&Matrix4<T>> for Matrix4<T> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * *b) }
}

impl<T> AsRef<[T; 16]> for Matrix4<T> {
    fn as_ref(&self) -> &[T; 16] { view(self) }
}

impl<T> AsMut<[T; 16]> for Matrix4<T> {
    fn as_mut(&mut self) -> &mut [T; 16] { view(self) }
}
