//! The operators of `Matrix2`.

impl<T> Default for Matrix2<T> {
    fn default() -> Self { Self::IDENTITY }
}

impl<T> Neg for Matrix2<T> {
    type Output = Matrix2<T>;
    fn neg(self) -> Self { matrix2(columns2(&self).map(|column| -column)) }
}

impl<T> Add<Matrix2<T>> for Matrix2<T> {
    type Output = Matrix2<T>;
    fn add(self, rhs: Matrix2<T>) -> Matrix2<T> { self.add_mat2(&rhs) }
}

impl<T> AddAssign<Matrix2<T>> for Matrix2<T> {
    fn add_assign(&mut self, rhs: Matrix2<T>) { *self = *self + rhs; }
}

impl<T> Sub<Matrix2<T>> for Matrix2<T> {
    type Output = Matrix2<T>;
    fn sub(self, rhs: Matrix2<T>) -> Matrix2<T> { self.sub_mat2(&rhs) }
}

impl<T> SubAssign<Matrix2<T>> for Matrix2<T> {
    fn sub_assign(&mut self, rhs: Matrix2<T>) { *self = *self - rhs; }
}

impl<T> Mul<Matrix2<T>> for Matrix2<T> {
    type Output = Matrix2<T>;
    fn mul(self, rhs: Matrix2<T>) -> Matrix2<T> { self.mul_mat2(&rhs) }
}

impl<T> MulAssign<Matrix2<T>> for Matrix2<T> {
    fn mul_assign(&mut self, rhs: Matrix2<T>) { *self = *self * rhs; }
}

impl<T: Float> Mul<T> for Matrix2<T> {
    type Output = Matrix2<T>;
    fn mul(self, rhs: T) -> Matrix2<T> { self.mul_scalar(rhs) }
}

impl<T: Float> MulAssign<T> for Matrix2<T> {
    fn mul_assign(&mut self, rhs: T) { *self = *self * rhs; }
}

impl<T: Float> Div<T> for Matrix2<T> {
    type Output = Matrix2<T>;
    fn div(self, rhs: T) -> Matrix2<T> { self.div_scalar(rhs) }
}

impl<T: Float> DivAssign<T> for Matrix2<T> {
    fn div_assign(&mut self, rhs: T) { *self = *self / rhs; }
}

impl<T> Mul<Vector<T, 2, false>> for Matrix2<T> {
    type Output = Vector<T, 2, false>;
    fn mul(self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> { combine_columns(columns2(&self), rhs) }
}

impl<T: Float> Mul<Matrix2<T>> for T {
    type Output = Matrix2<T>;
    fn mul(self, rhs: Matrix2<T>) -> Matrix2<T> { rhs.mul_scalar(self) }
}

impl<T: Float> Div<Matrix2<T>> for T {
    type Output = Matrix2<T>;
    fn div(self, rhs: Matrix2<T>) -> Matrix2<T> { matrix2(columns2(&rhs).map(|column| over_column(self, column))) }
}

impl<T> Sum<Matrix2<T>> for Matrix2<T> {
    fn sum<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + b) }
}

impl<T> Sum<&Matrix2<T>> for Matrix2<T> {
    fn sum<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + *b) }
}

impl<T> Product<Matrix2<T>> for Matrix2<T> {
    fn product<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * b) }
}

impl<T> Product<&Matrix2<T>> for Matrix2<T> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * *b) }
}

impl<T> AsRef<[T; 4]> for Matrix2<T> {
    fn as_ref(&self) -> &[T; 4] { view(self) }
}

impl<T> AsMut<[T; 4]> for Matrix2<T> {
    fn as_mut(&mut self) -> &mut [T; 4] { view(self) }
}
