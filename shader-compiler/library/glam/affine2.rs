//! Affine maps of the plane.

#[derive(Clone, Copy, PartialEq, Debug)]
struct AffineMap2<T> {
    pub matrix2: Matrix2<T>,
    pub translation: Vector<T, 2, false>,
}

// module: glam
pub type Affine2 = AffineMap2<f32>;
pub type DAffine2 = AffineMap2<f64>;

impl<T> AffineMap2<T> {
    const ZERO: Self = zeroed();
    const IDENTITY: Self = Self { matrix2: Matrix2::<T>::IDENTITY, translation: zeroed() };
    const NAN: Self = Self { matrix2: Matrix2::<T>::NAN, translation: gpu_vector([T::NAN; 2]) };

    fn from_cols_array(m: &[T; 6]) -> Self { affine2(read_columns(m)) }
    fn from_cols_slice(slice: &[T]) -> Self { affine2(read_columns(slice)) }
    fn from_cols_array_2d(m: &[[T; 2]; 3]) -> Self { affine2(from_fn(|i| gpu_vector(m[i]))) }
    fn to_cols_array(&self) -> [T; 6] { flatten_columns(affine2_columns(self)) }
    fn to_cols_array_2d(&self) -> [[T; 2]; 3] { affine2_columns(self).map(|column| gpu_lanes(column)) }
    fn write_cols_to_slice(&self, slice: &mut [T]) { write_elements(self.to_cols_array(), slice); }
    fn as_affine2(&self) -> Affine2 { affine2(affine2_columns(self).map(|column| column.as_vec2())) }
    fn as_daffine2(&self) -> DAffine2 { affine2(affine2_columns(self).map(|column| column.as_dvec2())) }

    fn is_finite(&self) -> bool { self.matrix2.is_finite() & self.translation.is_finite() }
    fn is_nan(&self) -> bool { self.matrix2.is_nan() | self.translation.is_nan() }
    fn abs_diff_eq(&self, rhs: Self, max_abs_diff: T) -> bool {
        self.matrix2.abs_diff_eq(rhs.matrix2, max_abs_diff)
            & self.translation.abs_diff_eq(rhs.translation, max_abs_diff)
    }
    fn inverse(&self) -> Self {
        let matrix2 = self.matrix2.inverse();
        Self { matrix2, translation: -(matrix2 * self.translation) }
    }

    fn from_cols(x_axis: Vector<T, 2, false>, y_axis: Vector<T, 2, false>, z_axis: Vector<T, 2, false>) -> Self {
        affine2([x_axis, y_axis, z_axis])
    }
    fn from_mat2_translation(matrix2: Matrix2<T>, translation: Vector<T, 2, false>) -> Self {
        Self { matrix2, translation }
    }
    fn from_mat2(matrix2: Matrix2<T>) -> Self { Self { matrix2, translation: zeroed() } }
    fn from_mat3(m: Matrix3<T, false>) -> Self { affine2(columns3(&m).map(|column| column.xy())) }
    fn from_mat3a(m: Matrix3<T, true>) -> Self { Self::from_mat3(realign_matrix(m)) }
    fn from_scale(scale: Vector<T, 2, false>) -> Self { Self::from_mat2(Matrix2::<T>::from_diagonal(scale)) }
    fn from_angle(angle: T) -> Self { Self::from_mat2(Matrix2::<T>::from_angle(angle)) }
    fn from_translation(translation: Vector<T, 2, false>) -> Self {
        Self { matrix2: Matrix2::<T>::IDENTITY, translation }
    }
    fn from_angle_translation(angle: T, translation: Vector<T, 2, false>) -> Self {
        Self { matrix2: Matrix2::<T>::from_angle(angle), translation }
    }
    fn from_scale_angle_translation(scale: Vector<T, 2, false>, angle: T, translation: Vector<T, 2, false>) -> Self {
        Self { matrix2: Matrix2::<T>::from_scale_angle(scale, angle), translation }
    }
    fn to_scale_angle_translation(&self) -> (Vector<T, 2, false>, T, Vector<T, 2, false>) {
        let m = self.matrix2;
        let scale = gpu_vector([m.x_axis.length() * m.determinant().signum(), m.y_axis.length()]);
        (scale, (-m.y_axis.x).atan2(m.y_axis.y), self.translation)
    }

    fn transform_vector2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> { self.matrix2 * rhs }
    fn transform_point2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> {
        self.matrix2 * rhs + self.translation
    }
}

fn affine2<T>(columns: [Vector<T, 2, false>; 3]) -> AffineMap2<T> {
    AffineMap2 { matrix2: matrix2([columns[0], columns[1]]), translation: columns[2] }
}

fn affine2_columns<T>(map: &AffineMap2<T>) -> [Vector<T, 2, false>; 3] {
    [map.matrix2.x_axis, map.matrix2.y_axis, map.translation]
}

impl<T> Default for AffineMap2<T> {
    fn default() -> Self { Self::IDENTITY }
}

impl<T> Mul<AffineMap2<T>> for AffineMap2<T> {
    type Output = AffineMap2<T>;
    fn mul(self, rhs: AffineMap2<T>) -> AffineMap2<T> {
        Self { matrix2: self.matrix2 * rhs.matrix2, translation: self.matrix2 * rhs.translation + self.translation }
    }
}

impl<T> MulAssign<AffineMap2<T>> for AffineMap2<T> {
    fn mul_assign(&mut self, rhs: AffineMap2<T>) { *self = *self * rhs; }
}

impl<T> Product<&AffineMap2<T>> for AffineMap2<T> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * *b) }
}

impl<T, const A: bool> From<AffineMap2<T>> for Matrix3<T, A> {
    fn from(map: AffineMap2<T>) -> Self { homogeneous_matrix3(map.matrix2, map.translation) }
}

impl<T, const A: bool> Mul<Matrix3<T, A>> for AffineMap2<T> {
    type Output = Matrix3<T, A>;
    fn mul(self, rhs: Matrix3<T, A>) -> Matrix3<T, A> { Matrix3::<T, A>::from(self) * rhs }
}

impl<T, const A: bool> Mul<AffineMap2<T>> for Matrix3<T, A> {
    type Output = Matrix3<T, A>;
    fn mul(self, rhs: AffineMap2<T>) -> Matrix3<T, A> { self * Self::from(rhs) }
}

impl<T, const A: bool> MulAssign<AffineMap2<T>> for Matrix3<T, A> {
    fn mul_assign(&mut self, rhs: AffineMap2<T>) { *self = *self * rhs; }
}
