//! Matrices of two columns.

#[derive(Clone, Copy, PartialEq, Debug)]
struct Matrix2<T> {
    pub x_axis: Vector<T, 2, false>,
    pub y_axis: Vector<T, 2, false>,
}

// module: glam
pub type Mat2 = Matrix2<f32>;
pub type DMat2 = Matrix2<f64>;
pub fn mat2(x_axis: Vec2, y_axis: Vec2) -> Mat2 { Mat2::from_cols(x_axis, y_axis) }
pub fn dmat2(x_axis: DVec2, y_axis: DVec2) -> DMat2 { DMat2::from_cols(x_axis, y_axis) }

impl<T> Matrix2<T> {
    const ZERO: Self = zeroed();
    const IDENTITY: Self = matrix2(from_fn(|i| unit_vector(i, 1.0 as T)));
    const NAN: Self = matrix2([gpu_vector([T::NAN; 2]); 2]);

    fn from_cols(x_axis: Vector<T, 2, false>, y_axis: Vector<T, 2, false>) -> Self { Self { x_axis, y_axis } }
    fn from_rows(row0: Vector<T, 2, false>, row1: Vector<T, 2, false>) -> Self {
        Self::from_cols(row0, row1).transpose()
    }
    fn from_diagonal(diagonal: Vector<T, 2, false>) -> Self { matrix2(from_fn(|i| unit_vector(i, diagonal[i]))) }
    fn from_cols_array(m: &[T; 4]) -> Self { matrix2(read_columns(m)) }
    fn from_cols_slice(slice: &[T]) -> Self { matrix2(read_columns(slice)) }
    fn from_cols_array_2d(m: &[[T; 2]; 2]) -> Self { matrix2(from_fn(|i| gpu_vector(m[i]))) }
    fn from_rows_array(m: &[T; 4]) -> Self { Self::from_cols_array(m).transpose() }
    fn from_rows_slice(slice: &[T]) -> Self { Self::from_cols_slice(slice).transpose() }
    fn to_cols_array(&self) -> [T; 4] { flatten_columns(columns2(self)) }
    fn to_cols_array_2d(&self) -> [[T; 2]; 2] { columns2(self).map(|column| gpu_lanes(column)) }
    fn to_rows_array(&self) -> [T; 4] { self.transpose().to_cols_array() }
    fn write_cols_to_slice(&self, slice: &mut [T]) { write_elements(self.to_cols_array(), slice); }
    fn as_mat2(&self) -> Mat2 { matrix2(columns2(self).map(|column| column.as_vec2())) }
    fn as_dmat2(&self) -> DMat2 { matrix2(columns2(self).map(|column| column.as_dvec2())) }

    fn col(&self, index: usize) -> Vector<T, 2, false> { columns2(self)[matrix_index(index, 2)] }
    fn col_mut(&mut self, index: usize) -> &mut Vector<T, 2, false> {
        match matrix_index(index, 2) {
            0 => &mut self.x_axis,
            _ => &mut self.y_axis,
        }
    }
    fn row(&self, index: usize) -> Vector<T, 2, false> { self.transpose().col(index) }
    fn set_row(&mut self, index: usize, row: Vector<T, 2, false>) {
        let (columns, index) = (columns2(&*self), matrix_index(index, 2));
        *self = matrix2(from_fn(|i| with_lane(columns[i], index, row[i])));
    }
    fn diagonal(&self) -> Vector<T, 2, false> { gpu_vector([self.x_axis.x, self.y_axis.y]) }
    fn transpose(&self) -> Self { matrix2(transpose_columns(columns2(self))) }

    fn is_finite(&self) -> bool { all_columns(columns2(self), |column| column.is_finite()) }
    fn is_nan(&self) -> bool { !all_columns(columns2(self), |column| !column.is_nan()) }
    fn abs_diff_eq(&self, rhs: Self, max_abs_diff: T) -> bool {
        all_columns(columns2(&self.sub_mat2(&rhs)), |gap| gap.abs_diff_eq(zeroed(), max_abs_diff))
    }

    fn abs(&self) -> Self { matrix2(columns2(self).map(|column| column.abs())) }
    fn recip(&self) -> Self { matrix2(columns2(self).map(|column| column.recip())) }
    fn mul_scalar(&self, rhs: T) -> Self { matrix2(columns2(self).map(|column| column * rhs)) }
    fn div_scalar(&self, rhs: T) -> Self { matrix2(columns2(self).map(|column| column / rhs)) }
    fn mul_diagonal_scale(&self, scale: Vector<T, 2, false>) -> Self {
        matrix2(from_fn(|i| columns2(self)[i] * scale[i]))
    }
    fn add_mat2(&self, rhs: &Self) -> Self { matrix2(from_fn(|i| columns2(self)[i] + columns2(rhs)[i])) }
    fn sub_mat2(&self, rhs: &Self) -> Self { matrix2(from_fn(|i| columns2(self)[i] - columns2(rhs)[i])) }
    fn mul_mat2(&self, rhs: &Self) -> Self {
        matrix2(columns2(rhs).map(|column| combine_columns(columns2(self), column)))
    }
    fn mul_vec2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> { combine_columns(columns2(self), rhs) }
    fn transpose_mul_vec2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> { dot_columns(columns2(self), rhs) }
    fn mul_transpose_vec2(&self, rhs: Vector<T, 2, false>) -> Vector<T, 2, false> { self.transpose_mul_vec2(rhs) }

    fn try_inverse(&self) -> Option<Self> {
        let inverse = self.inverse();
        if inverse.is_finite() { Some(inverse) } else { None }
    }
    fn inverse_or_zero(&self) -> Self { self.try_inverse().unwrap_or(Self::ZERO) }
    fn determinant(&self) -> T { self.x_axis.perp_dot(self.y_axis) }
    fn inverse(&self) -> Self {
        let (x, y) = (self.x_axis, self.y_axis);
        Self::from_cols_array(&[y.y, -x.y, -y.x, x.x]).mul_scalar(self.determinant().recip())
    }

    fn from_angle(angle: T) -> Self {
        let x_axis = Vector::<T, 2, false>::from_angle(angle);
        Self::from_cols(x_axis, x_axis.perp())
    }
    fn from_scale_angle(scale: Vector<T, 2, false>, angle: T) -> Self {
        Self::from_angle(angle).mul_diagonal_scale(scale)
    }
    fn from_mat3(m: Matrix3<T, false>) -> Self { Self::from_cols(m.x_axis.xy(), m.y_axis.xy()) }
    fn from_mat3a(m: Matrix3<T, true>) -> Self { Self::from_cols(m.x_axis.xy(), m.y_axis.xy()) }
    fn from_mat3_minor(m: Matrix3<T, false>, i: usize, j: usize) -> Self { matrix2(minor_columns(columns3(&m), i, j)) }
    fn from_mat3a_minor(m: Matrix3<T, true>, i: usize, j: usize) -> Self { matrix2(minor_columns(columns3(&m), i, j)) }
}

fn columns2<T>(m: &Matrix2<T>) -> [Vector<T, 2, false>; 2] { [m.x_axis, m.y_axis] }

fn matrix2<T>(columns: [Vector<T, 2, false>; 2]) -> Matrix2<T> { Matrix2 { x_axis: columns[0], y_axis: columns[1] } }
