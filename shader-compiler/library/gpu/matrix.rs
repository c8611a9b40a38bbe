//! Packed dot products, and cooperative matrices.

// Whether `lines` runs of `width` numbers lie inside an array, and are aligned as Vulkan asks.
fn matrix_fits<T>(len: usize, start: usize, stride: usize, lines: usize, width: usize) -> bool {
    let step = gpu_min(16 / bytes_of::<T>(), width);
    let is_aligned = start % step == 0 && stride % step == 0;
    assert!(is_aligned, "a matrix's start {} and stride {} must be multiples of {}", start, stride, step);
    let is_inside = width <= stride && stride <= len && start <= len && start + (lines - 1) * stride + width <= len;
    assert!(is_inside, "{} runs of {} numbers, {} apart from {} on, overlap or leave an array of {}", lines, width, stride, start, len);
    is_aligned && is_inside
}
fn load_matrix<T, M>(from: &[T], start: usize, stride: usize, rows: usize, columns: usize) -> M {
    let fits = matrix_fits::<T>(from.len(), start, stride, rows, columns);
    if fits { matrix_load_rows(from, start as u32, stride as u32) } else { zeroed() }
}
fn load_transposed_matrix<T, M>(from: &[T], start: usize, stride: usize, rows: usize, columns: usize) -> M {
    let fits = matrix_fits::<T>(from.len(), start, stride, columns, rows);
    if fits { matrix_load_columns(from, start as u32, stride as u32) } else { zeroed() }
}

// module: shader_runtime::gpu
pub fn dot4_u8_packed(a: u32, b: u32) -> u32 { gpu_unsigned_dot4(a, b) }
pub fn dot4_i8_packed(a: u32, b: u32) -> i32 { gpu_signed_dot4(a, b) as i32 }

#[derive(Clone, Copy)]
pub struct MatrixA<T, const R: usize, const C: usize>;
impl<T, const R: usize, const C: usize> MatrixA<T, R, C> {
    fn load(from: &[T], start: usize, stride: usize) -> Self { load_matrix(from, start, stride, R, C) }
    fn load_transposed(from: &[T], start: usize, stride: usize) -> Self { load_transposed_matrix(from, start, stride, R, C) }
}
#[derive(Clone, Copy)]
pub struct MatrixB<T, const R: usize, const C: usize>;
impl<T, const R: usize, const C: usize> MatrixB<T, R, C> {
    fn load(from: &[T], start: usize, stride: usize) -> Self { load_matrix(from, start, stride, R, C) }
    fn load_transposed(from: &[T], start: usize, stride: usize) -> Self { load_transposed_matrix(from, start, stride, R, C) }
}
#[derive(Clone, Copy)]
pub struct Accumulator<T, const R: usize, const C: usize>;
impl<T, const R: usize, const C: usize> Accumulator<T, R, C> {
    fn load(from: &[T], start: usize, stride: usize) -> Self { load_matrix(from, start, stride, R, C) }
    fn load_transposed(from: &[T], start: usize, stride: usize) -> Self { load_transposed_matrix(from, start, stride, R, C) }
    fn splat(value: T) -> Self { matrix_splat(value) }
    fn add_product<F, const K: usize>(self, a: MatrixA<F, R, K>, b: MatrixB<F, K, C>) -> Self { matrix_mul_add(a, b, self) }
    fn store(self, to: &mut [T], start: usize, stride: usize) {
        if matrix_fits::<T>(to.len(), start, stride, R, C) { matrix_store_rows(to, start as u32, stride as u32, self) }
    }
}
