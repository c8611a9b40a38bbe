//! Matrix products.

mod cooperative;
mod tiled;

use shader_runtime::prelude::*;
use shader_runtime::{BufferSlice, DeviceCopy, DeviceKind, Error};

pub use self::cooperative::multiply_cooperatively;
use self::tiled::{SIDE, multiply};
use crate::check_len;
use crate::sealed::Sealed;

/// The sizes and the layout of a [`matmul`]. `[m, n, k]` converts to the plainest: one `m` by `k` matrix times one `k` by
/// `n` matrix, both stored row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Product {
    size: [usize; 3],
    batch: usize,
    transposed: [bool; 2],
}

impl Product {
    /// The product with `m` rows and `n` columns, each number of which sums `k` terms.
    pub fn new([m, n, k]: [usize; 3]) -> Self {
        Self { size: [m, n, k], batch: 1, transposed: [false; 2] }
    }

    /// `a` is stored as a `k` by `m` matrix, whose transpose is the factor.
    pub fn transpose_a(self) -> Self {
        Self { transposed: [true, self.transposed[1]], ..self }
    }

    /// `b` is stored as an `n` by `k` matrix, whose transpose is the factor.
    pub fn transpose_b(self) -> Self {
        Self { transposed: [self.transposed[0], true], ..self }
    }

    /// Each of the three buffers has so many matrices, one after another.
    pub fn batch(self, count: usize) -> Self {
        Self { batch: count, ..self }
    }

    /// One workgroup for each square of `side` numbers of each product.
    fn grid(self, side: u32) -> Workgroups {
        let [m, n, _] = self.size.map(|len| (len as u32).div_ceil(side));
        Workgroups([n, m, self.batch as u32])
    }
}

impl From<[usize; 3]> for Product {
    fn from(size: [usize; 3]) -> Self {
        Self::new(size)
    }
}

/// One factor of each product of a batch. Its lines are the rows of `a`, or the columns of `b`.
#[shader]
#[derive(Clone, Copy)]
pub struct Layout {
    /// How many lines it has.
    pub lines: u32,
    /// How many numbers each has.
    pub depth: u32,
}

impl Layout {
    /// The number at a place in one of the batch's factors, or `zero` outside it. `is_deep` says whether a line's numbers
    /// lie together.
    fn get<T: Copy>(self, numbers: &[T], is_deep: bool, [matrix, line, step]: [u32; 3], zero: T) -> T {
        if line >= self.lines || step >= self.depth {
            return zero;
        }
        let within = if is_deep { line * self.depth + step } else { step * self.lines + line };
        numbers[(matrix * self.lines * self.depth + within) as usize]
    }
}

/// The line and the step that an invocation loads of a block, so that neighbours load neighbours.
fn place_in_block(index: u32, is_deep: bool, [lines, depth]: [u32; 2]) -> [u32; 2] {
    if is_deep { [index / depth, index % depth] } else { [index % lines, index / lines] }
}

/// What [`matmul`] multiplies: `f32` or `f16`.
pub trait Factor: DeviceCopy + Sealed {
    /// The buffers have the lengths that the product calls for, and it is not empty.
    #[doc(hidden)]
    unsafe fn __multiply(
        gpu: &Device,
        product: Product,
        factors: [BufferSlice<'_, Self>; 2],
        c: &mut Buffer<Self>,
    ) -> Result<(), Error>;
}

/// Whether each factor's lines lie together, and its layout.
fn layouts(Product { size: [m, n, k], transposed: [a, b], .. }: Product) -> [(bool, Layout); 2] {
    [(!a, m), (b, n)].map(|(is_deep, lines)| (is_deep, Layout { lines: lines as u32, depth: k as u32 }))
}

impl Factor for f32 {
    unsafe fn __multiply(
        gpu: &Device,
        product: Product,
        [a, b]: [BufferSlice<'_, Self>; 2],
        c: &mut Buffer<Self>,
    ) -> Result<(), Error> {
        let [(a_is_deep, rows), (b_is_deep, columns)] = layouts(product);
        // SAFETY: the caller vouches for the lengths.
        unsafe { multiply::<f32>::dispatch(gpu, product.grid(SIDE), a_is_deep, b_is_deep, (rows, a), (columns, b), c) }
    }
}

impl Factor for f16 {
    unsafe fn __multiply(
        gpu: &Device,
        product: Product,
        [a, b]: [BufferSlice<'_, Self>; 2],
        c: &mut Buffer<Self>,
    ) -> Result<(), Error> {
        let [(a_is_deep, rows), (b_is_deep, columns)] = layouts(product);
        let (grid, a, b) = (product.grid(SIDE), (rows, a), (columns, b));
        // A CPU only pretends to have matrix units, and a small product would mostly multiply padding.
        let pays = gpu.info().kind != DeviceKind::Cpu && product.size.iter().all(|len| *len >= 32);
        let is_cooperative = pays && gpu.has_subgroup_size(32) && gpu.has_cooperative_matrices::<f16, f32>([16; 3]);
        // SAFETY: the caller vouches for the lengths. Both kernels take squares of the same side.
        unsafe {
            if is_cooperative {
                multiply_cooperatively::<16, 32>::dispatch(gpu, grid, a_is_deep, b_is_deep, a, b, c)
            } else {
                multiply::<f16>::dispatch(gpu, grid, a_is_deep, b_is_deep, a, b, c)
            }
        }
    }
}

/// Queues the setting of `c` to the product of `a` and `b`: `matmul(&gpu, [m, n, k], &a, &b, &mut c)`.
///
/// The sums are `f32`s, also for `f16`, and the device may fuse and reorder their steps.
pub fn matmul<'a, T: Factor>(
    gpu: &Device,
    product: impl Into<Product>,
    a: impl Into<BufferSlice<'a, T>>,
    b: impl Into<BufferSlice<'a, T>>,
    c: &mut Buffer<T>,
) -> Result<(), Error> {
    let (product, a, b) = (product.into(), a.into(), b.into());
    let Product { size: [m, n, k], batch, .. } = product;
    for (name, len, [rows, columns]) in [("a", a.len(), [m, k]), ("b", b.len(), [k, n]), ("c", c.len(), [m, n])] {
        let wanted = batch.saturating_mul(rows).saturating_mul(columns);
        if len != wanted {
            check_len("matmul", name, len, (wanted, &format!("for {batch} of {rows} by {columns}")))?;
        }
    }
    if c.is_empty() {
        return Ok(());
    }
    // SAFETY: the lengths have just been checked. A dispatch refuses a slice whose length doesn't fit in 32 bits.
    unsafe { T::__multiply(gpu, product, [a, b], c) }
}
