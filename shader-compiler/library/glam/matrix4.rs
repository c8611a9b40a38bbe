//! Matrices of four columns.

#[derive(Clone, Copy, PartialEq, Debug)]
struct Matrix4<T> {
    pub x_axis: Vector<T, 4, false>,
    pub y_axis: Vector<T, 4, false>,
    pub z_axis: Vector<T, 4, false>,
    pub w_axis: Vector<T, 4, false>,
}

// module: glam
pub type Mat4 = Matrix4<f32>;
pub type DMat4 = Matrix4<f64>;
pub fn mat4(x_axis: Vec4, y_axis: Vec4, z_axis: Vec4, w_axis: Vec4) -> Mat4 {
    Mat4::from_cols(x_axis, y_axis, z_axis, w_axis)
}
pub fn dmat4(x_axis: DVec4, y_axis: DVec4, z_axis: DVec4, w_axis: DVec4) -> DMat4 {
    DMat4::from_cols(x_axis, y_axis, z_axis, w_axis)
}

impl<T> Matrix4<T> {
    const ZERO: Self = zeroed();
    const IDENTITY: Self = matrix4(from_fn(|i| unit_vector(i, 1.0 as T)));
    const NAN: Self = matrix4([gpu_vector([T::NAN; 4]); 4]);

    fn from_cols(
        x_axis: Vector<T, 4, false>,
        y_axis: Vector<T, 4, false>,
        z_axis: Vector<T, 4, false>,
        w_axis: Vector<T, 4, false>,
    ) -> Self {
        Self { x_axis, y_axis, z_axis, w_axis }
    }
    fn from_rows(
        row0: Vector<T, 4, false>,
        row1: Vector<T, 4, false>,
        row2: Vector<T, 4, false>,
        row3: Vector<T, 4, false>,
    ) -> Self {
        Self::from_cols(row0, row1, row2, row3).transpose()
    }
    fn from_diagonal(diagonal: Vector<T, 4, false>) -> Self { matrix4(from_fn(|i| unit_vector(i, diagonal[i]))) }
    fn from_cols_array(m: &[T; 16]) -> Self { matrix4(read_columns(m)) }
    fn from_cols_slice(slice: &[T]) -> Self { matrix4(read_columns(slice)) }
    fn from_cols_array_2d(m: &[[T; 4]; 4]) -> Self { matrix4(from_fn(|i| gpu_vector(m[i]))) }
    fn from_rows_array(m: &[T; 16]) -> Self { Self::from_cols_array(m).transpose() }
    fn from_rows_slice(slice: &[T]) -> Self { Self::from_cols_slice(slice).transpose() }
    fn to_cols_array(&self) -> [T; 16] { flatten_columns(columns4(self)) }
    fn to_cols_array_2d(&self) -> [[T; 4]; 4] { columns4(self).map(|column| gpu_lanes(column)) }
    fn to_rows_array(&self) -> [T; 16] { self.transpose().to_cols_array() }
    fn write_cols_to_slice(&self, slice: &mut [T]) { write_elements(self.to_cols_array(), slice); }
    fn as_mat4(&self) -> Mat4 { matrix4(columns4(self).map(|column| column.as_vec4())) }
    fn as_dmat4(&self) -> DMat4 { matrix4(columns4(self).map(|column| column.as_dvec4())) }

    fn col(&self, index: usize) -> Vector<T, 4, false> { columns4(self)[matrix_index(index, 4)] }
    fn col_mut(&mut self, index: usize) -> &mut Vector<T, 4, false> {
        match matrix_index(index, 4) {
            0 => &mut self.x_axis,
            1 => &mut self.y_axis,
            2 => &mut self.z_axis,
            _ => &mut self.w_axis,
        }
    }
    fn row(&self, index: usize) -> Vector<T, 4, false> { self.transpose().col(index) }
    fn set_row(&mut self, index: usize, row: Vector<T, 4, false>) {
        let (columns, index) = (columns4(&*self), matrix_index(index, 4));
        *self = matrix4(from_fn(|i| with_lane(columns[i], index, row[i])));
    }
    fn diagonal(&self) -> Vector<T, 4, false> {
        gpu_vector([self.x_axis.x, self.y_axis.y, self.z_axis.z, self.w_axis.w])
    }
    fn transpose(&self) -> Self { matrix4(transpose_columns(columns4(self))) }

    fn is_finite(&self) -> bool { all_columns(columns4(self), |column| column.is_finite()) }
    fn is_nan(&self) -> bool { !all_columns(columns4(self), |column| !column.is_nan()) }
    fn abs_diff_eq(&self, rhs: Self, max_abs_diff: T) -> bool {
        all_columns(columns4(&self.sub_mat4(&rhs)), |gap| gap.abs_diff_eq(zeroed(), max_abs_diff))
    }

    fn abs(&self) -> Self { matrix4(columns4(self).map(|column| column.abs())) }
    fn recip(&self) -> Self { matrix4(columns4(self).map(|column| column.recip())) }
    fn mul_scalar(&self, rhs: T) -> Self { matrix4(columns4(self).map(|column| column * rhs)) }
    fn div_scalar(&self, rhs: T) -> Self { matrix4(columns4(self).map(|column| column / rhs)) }
    fn mul_diagonal_scale(&self, scale: Vector<T, 4, false>) -> Self {
        matrix4(from_fn(|i| columns4(self)[i] * scale[i]))
    }
    fn add_mat4(&self, rhs: &Self) -> Self { matrix4(from_fn(|i| columns4(self)[i] + columns4(rhs)[i])) }
    fn sub_mat4(&self, rhs: &Self) -> Self { matrix4(from_fn(|i| columns4(self)[i] - columns4(rhs)[i])) }
    fn mul_mat4(&self, rhs: &Self) -> Self {
        matrix4(columns4(rhs).map(|column| combine_columns(columns4(self), column)))
    }
    fn mul_vec4(&self, rhs: Vector<T, 4, false>) -> Vector<T, 4, false> { combine_columns(columns4(self), rhs) }
    fn transpose_mul_vec4(&self, rhs: Vector<T, 4, false>) -> Vector<T, 4, false> { dot_columns(columns4(self), rhs) }
    fn mul_transpose_vec4(&self, rhs: Vector<T, 4, false>) -> Vector<T, 4, false> { self.transpose_mul_vec4(rhs) }

    fn try_inverse(&self) -> Option<Self> {
        let inverse = self.inverse();
        if inverse.is_finite() { Some(inverse) } else { None }
    }
    fn inverse_or_zero(&self) -> Self { self.try_inverse().unwrap_or(Self::ZERO) }
    fn determinant(&self) -> T { self.x_axis.dot(cofactors_of(self.y_axis, self.z_axis, self.w_axis)) }
    fn inverse(&self) -> Self {
        let (x, y, z, w) = (self.x_axis, self.y_axis, self.z_axis, self.w_axis);
        let first = cofactors_of(y, z, w);
        let adjugate = Self::from_rows(first, -cofactors_of(x, z, w), cofactors_of(x, y, w), -cofactors_of(x, y, z));
        adjugate.mul_scalar(x.dot(first).recip())
    }

    fn from_mat3_translation(mat3: Matrix3<T, false>, translation: Vector<T, 3, false>) -> Self {
        let (x, y, z) = (mat3.x_axis, mat3.y_axis, mat3.z_axis);
        Self::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), translation.extend(1.0))
    }
    fn from_mat3(m: Matrix3<T, false>) -> Self { Self::from_mat3_translation(m, zeroed()) }
    fn from_mat3a(m: Matrix3<T, true>) -> Self { Self::from_mat3(realign_matrix(m)) }
    fn from_scale(scale: Vector<T, 3, false>) -> Self { Self::from_diagonal(scale.extend(1.0)) }
    fn from_translation(translation: Vector<T, 3, false>) -> Self {
        Self::from_mat3_translation(Matrix3::<T, false>::IDENTITY, translation)
    }
    fn from_quat(rotation: Quaternion<T>) -> Self { Self::from_mat3(Matrix3::<T, false>::from_quat(rotation)) }
    fn from_axis_angle(axis: Vector<T, 3, false>, angle: T) -> Self {
        Self::from_mat3(Matrix3::<T, false>::from_axis_angle(axis, angle))
    }
    fn from_rotation_x(angle: T) -> Self { Self::from_mat3(Matrix3::<T, false>::from_rotation_x(angle)) }
    fn from_rotation_y(angle: T) -> Self { Self::from_mat3(Matrix3::<T, false>::from_rotation_y(angle)) }
    fn from_rotation_z(angle: T) -> Self { Self::from_mat3(Matrix3::<T, false>::from_rotation_z(angle)) }
    fn from_euler(order: EulerRot, a: T, b: T, c: T) -> Self { Self::from_quat(euler_rotation(order, a, b, c)) }
    fn to_euler(&self, order: EulerRot) -> (T, T, T) { Matrix3::<T, false>::from_mat4(*self).to_euler(order) }
    fn from_rotation_translation(rotation: Quaternion<T>, translation: Vector<T, 3, false>) -> Self {
        Self::from_mat3_translation(Matrix3::<T, false>::from_quat(rotation), translation)
    }
    fn from_scale_rotation_translation(
        scale: Vector<T, 3, false>,
        rotation: Quaternion<T>,
        translation: Vector<T, 3, false>,
    ) -> Self {
        let m = Self::from_rotation_translation(rotation, translation);
        Self::from_cols(m.x_axis * scale.x, m.y_axis * scale.y, m.z_axis * scale.z, m.w_axis)
    }
    fn to_scale_rotation_translation(&self) -> (Vector<T, 3, false>, Quaternion<T>, Vector<T, 3, false>) {
        AffineMap3::<T, false>::from_mat4(*self).to_scale_rotation_translation()
    }

    fn transform_vector3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> {
        transform_direction(self, rhs).xyz()
    }
    fn transform_point3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> {
        (transform_direction(self, rhs) + self.w_axis).xyz()
    }
    fn project_point3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> {
        (transform_direction(self, rhs) + self.w_axis).project()
    }
    fn transform_vector3a(&self, rhs: Vec3A) -> Vec3A { self.transform_vector3(rhs.to_vec3()).to_vec3a() }
    fn transform_point3a(&self, rhs: Vec3A) -> Vec3A { self.transform_point3(rhs.to_vec3()).to_vec3a() }
    fn project_point3a(&self, rhs: Vec3A) -> Vec3A { self.project_point3(rhs.to_vec3()).to_vec3a() }
}

fn transform_direction<T>(m: &Matrix4<T>, v: Vector<T, 3, false>) -> Vector<T, 4, false> {
    m.x_axis * v.x + m.y_axis * v.y + m.z_axis * v.z
}

// The cofactors of a first column that `a`, `b` and `c` follow. Lane i expands the rows other than i along `a`.
fn cofactors_of<T>(a: Vector<T, 4, false>, b: Vector<T, 4, false>, c: Vector<T, 4, false>) -> Vector<T, 4, false> {
    let without_first = b.zzyy() * c.wwwz() - c.zzyy() * b.wwwz();
    let without_second = b.yxxx() * c.wwwz() - c.yxxx() * b.wwwz();
    let without_third = b.yxxx() * c.zzyy() - c.yxxx() * b.zzyy();
    let minors = a.yxxx() * without_first - a.zzyy() * without_second + a.wwwz() * without_third;
    gpu_vector([minors.x, -minors.y, minors.z, -minors.w])
}

fn columns4<T>(m: &Matrix4<T>) -> [Vector<T, 4, false>; 4] { [m.x_axis, m.y_axis, m.z_axis, m.w_axis] }

fn matrix4<T>(columns: [Vector<T, 4, false>; 4]) -> Matrix4<T> {
    Matrix4 { x_axis: columns[0], y_axis: columns[1], z_axis: columns[2], w_axis: columns[3] }
}
