//! Matrices of three columns.

#[derive(Clone, Copy, PartialEq, Debug)]
struct Matrix3<T, const A: bool> {
    pub x_axis: Vector<T, 3, A>,
    pub y_axis: Vector<T, 3, A>,
    pub z_axis: Vector<T, 3, A>,
}

// module: glam
pub type Mat3 = Matrix3<f32, false>;
pub type Mat3A = Matrix3<f32, true>;
pub type DMat3 = Matrix3<f64, false>;
pub fn mat3(x_axis: Vec3, y_axis: Vec3, z_axis: Vec3) -> Mat3 { Mat3::from_cols(x_axis, y_axis, z_axis) }
pub fn mat3a(x_axis: Vec3A, y_axis: Vec3A, z_axis: Vec3A) -> Mat3A { Mat3A::from_cols(x_axis, y_axis, z_axis) }
pub fn dmat3(x_axis: DVec3, y_axis: DVec3, z_axis: DVec3) -> DMat3 { DMat3::from_cols(x_axis, y_axis, z_axis) }

impl<T, const A: bool> Matrix3<T, A> {
    const ZERO: Self = zeroed();
    const IDENTITY: Self = matrix3(from_fn(|i| unit_vector(i, 1.0 as T)));
    const NAN: Self = matrix3([gpu_vector([T::NAN; 3]); 3]);

    fn from_cols(x_axis: Vector<T, 3, A>, y_axis: Vector<T, 3, A>, z_axis: Vector<T, 3, A>) -> Self {
        Self { x_axis, y_axis, z_axis }
    }
    fn from_rows(row0: Vector<T, 3, A>, row1: Vector<T, 3, A>, row2: Vector<T, 3, A>) -> Self {
        Self::from_cols(row0, row1, row2).transpose()
    }
    fn from_diagonal(diagonal: Vector<T, 3, false>) -> Self { matrix3(from_fn(|i| unit_vector(i, diagonal[i]))) }
    fn from_cols_array(m: &[T; 9]) -> Self { matrix3(read_columns(m)) }
    fn from_cols_slice(slice: &[T]) -> Self { matrix3(read_columns(slice)) }
    fn from_cols_array_2d(m: &[[T; 3]; 3]) -> Self { matrix3(from_fn(|i| gpu_vector(m[i]))) }
    fn from_rows_array(m: &[T; 9]) -> Self { Self::from_cols_array(m).transpose() }
    fn from_rows_slice(slice: &[T]) -> Self { Self::from_cols_slice(slice).transpose() }
    fn to_cols_array(&self) -> [T; 9] { flatten_columns(columns3(self)) }
    fn to_cols_array_2d(&self) -> [[T; 3]; 3] { columns3(self).map(|column| gpu_lanes(column)) }
    fn to_rows_array(&self) -> [T; 9] { self.transpose().to_cols_array() }
    fn write_cols_to_slice(&self, slice: &mut [T]) { write_elements(self.to_cols_array(), slice); }
    fn as_mat3(&self) -> Mat3 { matrix3(columns3(self).map(|column| column.as_vec3())) }
    fn as_dmat3(&self) -> DMat3 { matrix3(columns3(self).map(|column| column.as_dvec3())) }

    fn col(&self, index: usize) -> Vector<T, 3, A> { columns3(self)[matrix_index(index, 3)] }
    fn col_mut(&mut self, index: usize) -> &mut Vector<T, 3, A> {
        match matrix_index(index, 3) {
            0 => &mut self.x_axis,
            1 => &mut self.y_axis,
            _ => &mut self.z_axis,
        }
    }
    fn row(&self, index: usize) -> Vector<T, 3, A> { self.transpose().col(index) }
    fn set_row(&mut self, index: usize, row: Vector<T, 3, A>) {
        let (columns, index) = (columns3(&*self), matrix_index(index, 3));
        *self = matrix3(from_fn(|i| with_lane(columns[i], index, row[i])));
    }
    fn diagonal(&self) -> Vector<T, 3, A> { gpu_vector([self.x_axis.x, self.y_axis.y, self.z_axis.z]) }
    fn transpose(&self) -> Self { matrix3(transpose_columns(columns3(self))) }

    fn is_finite(&self) -> bool { all_columns(columns3(self), |column| column.is_finite()) }
    fn is_nan(&self) -> bool { !all_columns(columns3(self), |column| !column.is_nan()) }
    fn abs_diff_eq(&self, rhs: Self, max_abs_diff: T) -> bool {
        all_columns(columns3(&self.sub_mat3(&rhs)), |gap| gap.abs_diff_eq(zeroed(), max_abs_diff))
    }

    fn abs(&self) -> Self { matrix3(columns3(self).map(|column| column.abs())) }
    fn recip(&self) -> Self { matrix3(columns3(self).map(|column| column.recip())) }
    fn mul_scalar(&self, rhs: T) -> Self { matrix3(columns3(self).map(|column| column * rhs)) }
    fn div_scalar(&self, rhs: T) -> Self { matrix3(columns3(self).map(|column| column / rhs)) }
    fn mul_diagonal_scale(&self, scale: Vector<T, 3, false>) -> Self {
        matrix3(from_fn(|i| columns3(self)[i] * scale[i]))
    }
    fn add_mat3(&self, rhs: &Self) -> Self { matrix3(from_fn(|i| columns3(self)[i] + columns3(rhs)[i])) }
    fn sub_mat3(&self, rhs: &Self) -> Self { matrix3(from_fn(|i| columns3(self)[i] - columns3(rhs)[i])) }
    fn mul_mat3(&self, rhs: &Self) -> Self {
        matrix3(columns3(rhs).map(|column| combine_columns(columns3(self), column)))
    }
    fn mul_vec3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> { combine_columns(columns3(self), rhs) }
    fn transpose_mul_vec3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> { dot_columns(columns3(self), rhs) }
    fn mul_transpose_vec3(&self, rhs: Vector<T, 3, false>) -> Vector<T, 3, false> { self.transpose_mul_vec3(rhs) }

    fn try_inverse(&self) -> Option<Self> {
        let inverse = self.inverse();
        if inverse.is_finite() { Some(inverse) } else { None }
    }
    fn inverse_or_zero(&self) -> Self { self.try_inverse().unwrap_or(Self::ZERO) }
    fn determinant(&self) -> T { self.x_axis.dot(self.y_axis.cross(self.z_axis)) }
    fn inverse(&self) -> Self {
        let (x, y, z) = (self.x_axis, self.y_axis, self.z_axis);
        let cofactors = y.cross(z);
        Self::from_rows(cofactors, z.cross(x), x.cross(y)).mul_scalar(x.dot(cofactors).recip())
    }

    fn mul_vec3a(&self, rhs: Vec3A) -> Vec3A { combine_columns(columns3(self), rhs) }
    fn transpose_mul_vec3a(&self, rhs: Vec3A) -> Vec3A { dot_columns(columns3(self), rhs) }
    fn mul_transpose_vec3a(&self, rhs: Vec3A) -> Vec3A { self.transpose_mul_vec3a(rhs) }
    fn from_mat4(m: Matrix4<T>) -> Self { Self::from_mat4_minor(m, 3, 3) }
    fn from_mat4_minor(m: Matrix4<T>, i: usize, j: usize) -> Self { matrix3(minor_columns(columns4(&m), i, j)) }

    // As a rotation of space.
    fn from_quat(rotation: Quaternion<T>) -> Self {
        let (axis, one) = (rotation.xyz(), 1.0 as T);
        let twice = axis + axis;
        let (squares, turn) = (axis * twice, twice * rotation.w);
        let (xy, xz, yz) = (axis.x * twice.y, axis.x * twice.z, axis.y * twice.z);
        Self::from_cols(
            gpu_vector([one - (squares.y + squares.z), xy + turn.z, xz - turn.y]),
            gpu_vector([xy - turn.z, one - (squares.x + squares.z), yz + turn.x]),
            gpu_vector([xz + turn.y, yz - turn.x, one - (squares.x + squares.y)]),
        )
    }
    // Rodrigues' formula.
    fn from_axis_angle(axis: Vector<T, 3, false>, angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        let (turn, versine) = (axis * sin, (1.0 as T) - cos);
        let (x, y, z) = (axis * axis.x * versine, axis * axis.y * versine, axis * axis.z * versine);
        Self::from_cols(
            gpu_vector([x.x + cos, x.y + turn.z, x.z - turn.y]),
            gpu_vector([y.x - turn.z, y.y + cos, y.z + turn.x]),
            gpu_vector([z.x + turn.y, z.y - turn.x, z.z + cos]),
        )
    }
    fn from_rotation_x(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cos, sin, 0.0, -sin, cos])
    }
    fn from_rotation_y(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::from_cols_array(&[cos, 0.0, -sin, 0.0, 1.0, 0.0, sin, 0.0, cos])
    }
    fn from_rotation_z(angle: T) -> Self { Self::from_angle(angle) }
    fn from_euler(order: EulerRot, a: T, b: T, c: T) -> Self { Self::from_quat(euler_rotation(order, a, b, c)) }
    fn to_euler(&self, order: EulerRot) -> (T, T, T) { euler_angles(self.to_cols_array_2d(), order) }

    // As an affine map of the plane.
    fn from_mat2(m: Matrix2<T>) -> Self { homogeneous_matrix3(m, zeroed()) }
    fn from_angle(angle: T) -> Self { Self::from_mat2(Matrix2::<T>::from_angle(angle)) }
    fn from_scale(scale: Vector<T, 2, false>) -> Self { Self::from_diagonal(scale.extend(1.0)) }
    fn from_translation(translation: Vector<T, 2, false>) -> Self {
        homogeneous_matrix3(Matrix2::<T>::IDENTITY, translation)
    }
    fn from_scale_angle_translation(scale: Vector<T, 2, false>, angle: T, translation: Vector<T, 2, false>) -> Self {
        homogeneous_matrix3(Matrix2::<T>::from_scale_angle(scale, angle), translation)
    }
    fn transform_vector2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> {
        self.x_axis.xy() * rhs.x + self.y_axis.xy() * rhs.y
    }
    fn transform_point2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> {
        self.transform_vector2(rhs) + self.z_axis.xy()
    }
}

fn homogeneous_matrix3<T, const A: bool>(linear: Matrix2<T>, translation: Vector<T, 2, false>) -> Matrix3<T, A> {
    realign_matrix(matrix3([linear.x_axis.extend(0.0), linear.y_axis.extend(0.0), translation.extend(1.0)]))
}

fn realign_matrix<T, const A: bool, const B: bool>(m: Matrix3<T, A>) -> Matrix3<T, B> {
    Matrix3 { x_axis: realign(m.x_axis), y_axis: realign(m.y_axis), z_axis: realign(m.z_axis) }
}

fn columns3<T, const A: bool>(m: &Matrix3<T, A>) -> [Vector<T, 3, A>; 3] { [m.x_axis, m.y_axis, m.z_axis] }

fn matrix3<T, const A: bool>(columns: [Vector<T, 3, A>; 3]) -> Matrix3<T, A> {
    Matrix3 { x_axis: columns[0], y_axis: columns[1], z_axis: columns[2] }
}
