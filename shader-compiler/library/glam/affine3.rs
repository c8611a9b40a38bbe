//! Affine maps of space.

#[derive(Clone, Copy, PartialEq, Debug)]
struct AffineMap3<T, const A: bool> {
    pub matrix3: Matrix3<T, A>,
    pub translation: Vector<T, 3, A>,
}

// module: glam
pub type Affine3 = AffineMap3<f32, false>;
pub type Affine3A = AffineMap3<f32, true>;
pub type DAffine3 = AffineMap3<f64, false>;

impl<T, const A: bool> AffineMap3<T, A> {
    const ZERO: Self = zeroed();
    const IDENTITY: Self = Self { matrix3: Matrix3::<T, A>::IDENTITY, translation: zeroed() };
    const NAN: Self = Self { matrix3: Matrix3::<T, A>::NAN, translation: gpu_vector([T::NAN; 3]) };

    fn from_cols_array(m: &[T; 12]) -> Self { affine3(read_columns(m)) }
    fn from_cols_slice(slice: &[T]) -> Self { affine3(read_columns(slice)) }
    fn from_cols_array_2d(m: &[[T; 3]; 4]) -> Self { affine3(from_fn(|i| gpu_vector(m[i]))) }
    fn to_cols_array(&self) -> [T; 12] { flatten_columns(affine3_columns(self)) }
    fn to_cols_array_2d(&self) -> [[T; 3]; 4] { affine3_columns(self).map(|column| gpu_lanes(column)) }
    fn write_cols_to_slice(&self, slice: &mut [T]) { write_elements(self.to_cols_array(), slice); }
    fn as_affine3(&self) -> Affine3 { affine3(affine3_columns(self).map(|column| column.as_vec3())) }
    fn as_daffine3(&self) -> DAffine3 { affine3(affine3_columns(self).map(|column| column.as_dvec3())) }
    fn as_affine3a(&self) -> Affine3A { affine3(affine3_columns(self).map(|column| column.as_vec3a())) }

    fn is_finite(&self) -> bool { self.matrix3.is_finite() & self.translation.is_finite() }
    fn is_nan(&self) -> bool { self.matrix3.is_nan() | self.translation.is_nan() }
    fn abs_diff_eq(&self, rhs: Self, max_abs_diff: T) -> bool {
        self.matrix3.abs_diff_eq(rhs.matrix3, max_abs_diff)
            & self.translation.abs_diff_eq(rhs.translation, max_abs_diff)
    }
    fn inverse(&self) -> Self {
        let matrix3 = self.matrix3.inverse();
        Self { matrix3, translation: -(matrix3 * self.translation) }
    }

    fn from_cols(
        x_axis: Vector<T, 3, A>,
        y_axis: Vector<T, 3, A>,
        z_axis: Vector<T, 3, A>,
        w_axis: Vector<T, 3, A>,
    ) -> Self {
        affine3([x_axis, y_axis, z_axis, w_axis])
    }
    fn from_mat3_translation(mat3: Matrix3<T, false>, translation: Vector<T, 3, false>) -> Self {
        Self { matrix3: realign_matrix(mat3), translation: realign(translation) }
    }
    fn from_mat3(mat3: Matrix3<T, false>) -> Self { Self::from_mat3_translation(mat3, zeroed()) }
    fn from_mat4(m: Matrix4<T>) -> Self {
        Self::from_mat3_translation(Matrix3::<T, false>::from_mat4(m), m.w_axis.xyz())
    }
    fn from_scale(scale: Vector<T, 3, false>) -> Self { Self::from_mat3(Matrix3::<T, false>::from_diagonal(scale)) }
    fn from_quat(rotation: Quaternion<T>) -> Self { Self::from_mat3(Matrix3::<T, false>::from_quat(rotation)) }
    fn from_axis_angle(axis: Vector<T, 3, false>, angle: T) -> Self {
        Self::from_mat3(Matrix3::<T, false>::from_axis_angle(axis, angle))
    }
    fn from_rotation_x(angle: T) -> Self { Self::from_mat3(Matrix3::<T, false>::from_rotation_x(angle)) }
    fn from_rotation_y(angle: T) -> Self { Self::from_mat3(Matrix3::<T, false>::from_rotation_y(angle)) }
    fn from_rotation_z(angle: T) -> Self { Self::from_mat3(Matrix3::<T, false>::from_rotation_z(angle)) }
    fn from_translation(translation: Vector<T, 3, false>) -> Self {
        Self::from_mat3_translation(Matrix3::<T, false>::IDENTITY, translation)
    }
    fn from_rotation_translation(rotation: Quaternion<T>, translation: Vector<T, 3, false>) -> Self {
        Self::from_mat3_translation(Matrix3::<T, false>::from_quat(rotation), translation)
    }
    fn from_scale_rotation_translation(
        scale: Vector<T, 3, false>,
        rotation: Quaternion<T>,
        translation: Vector<T, 3, false>,
    ) -> Self {
        Self::from_mat3_translation(Matrix3::<T, false>::from_quat(rotation).mul_diagonal_scale(scale), translation)
    }
    fn to_scale_rotation_translation(&self) -> (Vector<T, 3, false>, Quaternion<T>, Vector<T, 3, false>) {
        let m: Matrix3<T, false> = realign_matrix(self.matrix3);
        let scale: Vector<T, 3, false> =
            gpu_vector([m.x_axis.length() * m.determinant().signum(), m.y_axis.length(), m.z_axis.length()]);
        (scale, Quaternion::<T>::from_mat3(&m.mul_diagonal_scale(scale.recip())), realign(self.translation))
    }

    fn transform_vector3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> { self.matrix3 * rhs }
    fn transform_point3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> {
        self.matrix3 * rhs + realign::<T, 3, A, false>(self.translation)
    }
    fn transform_vector3a(&self, rhs: Vector<T, 3, A>) -> Vector<T, 3, A> { self.matrix3 * rhs }
    fn transform_point3a(&self, rhs: Vector<T, 3, A>) -> Vector<T, 3, A> { self.matrix3 * rhs + self.translation }
}

fn affine3<T, const A: bool>(columns: [Vector<T, 3, A>; 4]) -> AffineMap3<T, A> {
    AffineMap3 { matrix3: matrix3([columns[0], columns[1], columns[2]]), translation: columns[3] }
}

fn affine3_columns<T, const A: bool>(map: &AffineMap3<T, A>) -> [Vector<T, 3, A>; 4] {
    [map.matrix3.x_axis, map.matrix3.y_axis, map.matrix3.z_axis, map.translation]
}

impl<T, const A: bool> Default for AffineMap3<T, A> {
    fn default() -> Self { Self::IDENTITY }
}

impl<T, const A: bool> Mul<AffineMap3<T, A>> for AffineMap3<T, A> {
    type Output = AffineMap3<T, A>;
    fn mul(self, rhs: AffineMap3<T, A>) -> AffineMap3<T, A> {
        Self { matrix3: self.matrix3 * rhs.matrix3, translation: self.matrix3 * rhs.translation + self.translation }
    }
}

impl<T, const A: bool> MulAssign<AffineMap3<T, A>> for AffineMap3<T, A> {
    fn mul_assign(&mut self, rhs: AffineMap3<T, A>) { *self = *self * rhs; }
}

impl<T, const A: bool> Product<&AffineMap3<T, A>> for AffineMap3<T, A> {
    fn product<I: Iterator<Item = &Self>>(iter: I) -> Self { iter.fold(Self::IDENTITY, |a, b| a * *b) }
}

impl<T, const A: bool> From<AffineMap3<T, A>> for Matrix4<T> {
    fn from(map: AffineMap3<T, A>) -> Self {
        Self::from_mat3_translation(realign_matrix(map.matrix3), realign(map.translation))
    }
}

impl<T, const A: bool> Mul<Matrix4<T>> for AffineMap3<T, A> {
    type Output = Matrix4<T>;
    fn mul(self, rhs: Matrix4<T>) -> Matrix4<T> { Matrix4::<T>::from(self) * rhs }
}

impl<T, const A: bool> Mul<AffineMap3<T, A>> for Matrix4<T> {
    type Output = Matrix4<T>;
    fn mul(self, rhs: AffineMap3<T, A>) -> Matrix4<T> { self * Self::from(rhs) }
}

impl<T, const A: bool> MulAssign<AffineMap3<T, A>> for Matrix4<T> {
    fn mul_assign(&mut self, rhs: AffineMap3<T, A>) { *self = *self * rhs; }
}

impl<T, const A: bool, const B: bool> From<AffineMap3<T, B>> for AffineMap3<T, A> {
    fn from(map: AffineMap3<T, B>) -> Self {
        Self { matrix3: realign_matrix(map.matrix3), translation: realign(map.translation) }
    }
}
