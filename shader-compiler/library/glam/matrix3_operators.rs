//! The operators of `Matrix3`.

impl<T, const A: bool> Default for Matrix3<T, A> {
    fn default() -> Self { Self::IDENTITY }
}

impl<T, const A: bool> Neg for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn neg(self) -> Self { matrix3(columns3(&self).map(|column| -column)) }
}

impl<T, const A: bool> Add<Matrix3<T, A>> for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn add(self, rhs: Matrix3<T, A>) -> Matrix3<T, A> { self.add_mat3(&rhs) }
}

impl<T, const A: bool> AddAssign<Matrix3<T, A>> for Matrix3<T, A> {
    fn add_assign(&mut self, rhs: Matrix3<T, A>) { *self = *self + rhs; }
}

impl<T, const A: bool> Sub<Matrix3<T, A>> for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn sub(self, rhs: Matrix3<T, A>) -> Matrix3<T, A> { self.sub_mat3(&rhs) }
}

impl<T, const A: bool> SubAssign<Matrix3<T, A>> for Matrix3<T, A> {
    fn sub_assign(&mut self, rhs: Matrix3<T, A>) { *self = *self - rhs; }
}

impl<T, const A: bool> Mul<Matrix3<T, A>> for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn mul(self, rhs: Matrix3<T, A>) -> Matrix3<T, A> { self.mul_mat3(&rhs) }
}

impl<T, const A: bool> MulAssign<Matrix3<T, A>> for Matrix3<T, A> {
    fn mul_assign(&mut self, rhs: Matrix3<T, A>) { *self = *self * rhs; }
}

impl<T: Float, const A: bool> Mul<T> for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn mul(self, rhs: T) -> Matrix3<T, A> { self.mul_scalar(rhs) }
}

impl<T: Float, const A: bool> MulAssign<T> for Matrix3<T, A> {
    fn mul_assign(&mut self, rhs: T) { *self = *self * rhs; }
}

impl<T: Float, const A: bool> Div<T> for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn div(self, rhs: T) -> Matrix3<T, A> { self.div_scalar(rhs) }
}

impl<T: Float, const A: bool> DivAssign<T> for Matrix3<T, A> {
    fn div_assign(&mut self, rhs: T) { *self = *self / rhs; }
}

impl<T, const A: bool, const B: bool> Mul<Vector<T, 3, B>> for Matrix3<T, A> {
    type Output = Vector<T, 3, B>;
    fn mul(self, rhs: Vector<T, 3, B>) -> Vector<T, 3, B> { combine_columns(columns3(&self), rhs) }
}

impl<T: Float, const A: bool> Mul<Matrix3<T, A>> for T {
    type Output = Matrix3<T, A>;
    fn mul(self, rhs: Matrix3<T, A>) -> Matrix3<T, A> { rhs.mul_scalar(self) }
}

impl<T: Float, const A: bool> Div<Matrix3<T, A>> for T {
    type Output = Matrix3<T, A>;
    fn div(self, rhs: Matrix3<T, A>) -> Matrix3<T, A> { matrix3(columns3(&rhs).map(|column| over_column(self, column))) }
}

impl<T, const A: bool> Sum<Matrix3<T, A>> for Matrix3<T, A> {
    fn sum<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + b) }
}

impl<T, const A: bool> Sum<&Matrix3<T, A>> for Matrix3<T, A> {
    fn sum<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::ZERO, |a, b| a + *b) }
}

impl<T, const A: bool> Product<Matrix3<T, A>> for Matrix3<T, A> {
    fn product<I: Iterator<Item = Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * b) }
}

impl<T, const A: bool> Product<&Matrix3<T, A>> for Matrix3<T, A> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * *b) }
}

impl<T, const A: bool, const B: bool> From<Matrix3<T, B>> for Matrix3<T, A> {
    fn from(m: Matrix3<T, B>) -> Self { realign_matrix(m) }
}

impl<T> AsRef<[T; 9]> for Matrix3<T, false> {
    fn as_ref(&self) -> &[T; 9] { view(self) }
}

impl<T> AsMut<[T; 9]> for Matrix3<T, false> {
    fn as_mut(&mut self) -> &mut [T; 9] { view(self) }
}
