//! Cooperative matrices: small matrices that a subgroup multiplies together, on the device's matrix units.

use crate::NumberKind;
use crate::sealed::Sealed;

/// The left factor of [`Accumulator::add_product`].
#[derive(Clone, Copy, Debug)]
pub struct MatrixA<T, const ROWS: usize, const COLUMNS: usize>([[T; COLUMNS]; ROWS]);

/// The right factor of [`Accumulator::add_product`].
#[derive(Clone, Copy, Debug)]
pub struct MatrixB<T, const ROWS: usize, const COLUMNS: usize>([[T; COLUMNS]; ROWS]);

/// A sum of matrix products, which a whole subgroup holds.
///
/// Every invocation of the subgroup must make each call, with the same arguments, and the simulator checks that. The
/// workgroup's width must be a multiple of the subgroup's size. In a shader, a matrix is loaded from and stored to a whole
/// `#[workgroup]` array. `Device::has_cooperative_matrices` says which types and sizes a device has.
///
/// ```
/// use shader_runtime::gpu::{Accumulator, MatrixA, MatrixB};
///
/// let (a, b, mut c) = ([1u8, 2, 3, 4], [5u8, 6, 7, 8], [0u32; 4]);
/// let (a, b) = (MatrixA::<u8, 2, 2>::load(&a, 0, 2), MatrixB::<u8, 2, 2>::load(&b, 0, 2));
/// Accumulator::splat(100).add_product(a, b).store(&mut c, 0, 2);
/// assert_eq!(c, [119, 122, 143, 150]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Accumulator<T, const ROWS: usize, const COLUMNS: usize>([[T; COLUMNS]; ROWS]);

/// A number that can sum products of `Factor`s: `f32` of `f32` or `f16`, `f16` of `f16`, `u32` of `u8`, and `i32` of `i8`.
pub trait Accumulates<Factor>: Copy + Sealed {
    #[doc(hidden)]
    const __KIND: NumberKind;
    #[doc(hidden)]
    fn __add_product(self, a: Factor, b: Factor) -> Self;
}

macro_rules! accumulates {
    ($($sum:ty, $factor:ty, $kind:ident: $step:expr;)*) => {$(
        impl Accumulates<$factor> for $sum {
            const __KIND: NumberKind = NumberKind::$kind;

            #[inline]
            fn __add_product(self, a: $factor, b: $factor) -> Self {
                let step: fn(Self, Self, Self) -> Self = $step;
                step(self, a.into(), b.into())
            }
        }
    )*};
}

accumulates! {
    f32, f32, Float: |sum, a, b| sum + a * b;
    u32, u8, Unsigned: |sum, a, b| sum.wrapping_add(a * b);
    i32, i8, Signed: |sum, a, b| sum.wrapping_add(a * b);
}
#[cfg(feature = "f16")]
accumulates! {
    f32, half::f16, Float: |sum, a, b| sum + a * b;
    half::f16, half::f16, Float: |sum, a, b| sum + a * b;
}
#[cfg(feature = "f16")]
impl Sealed for half::f16 {}

/// Panics unless `lines` runs of `width` numbers lie inside an array, and are aligned as Vulkan asks.
#[track_caller]
fn check<T>(len: usize, start: usize, stride: usize, lines: usize, width: usize) {
    let step = (16 / size_of::<T>()).min(width);
    let is_aligned = start.is_multiple_of(step) && stride.is_multiple_of(step);
    assert!(is_aligned, "a matrix's start {start} and stride {stride} must be multiples of {step}");
    let is_inside = width <= stride && stride <= len && start <= len && start + (lines - 1) * stride + width <= len;
    assert!(
        is_inside,
        "{lines} runs of {width} numbers, {stride} apart from {start} on, overlap or leave an array of {len}"
    );
}

macro_rules! loads {
    ($($matrix:ident)*) => {$(
        impl<T: Copy, const ROWS: usize, const COLUMNS: usize> $matrix<T, ROWS, COLUMNS> {
            /// Takes the number in row `r` and column `c` from `from[start + r * stride + c]`.
            ///
            /// # Panics
            ///
            /// If the rows overlap or leave the array, or unless `start` and `stride` are multiples of 16 bytes, or of
            /// a row if that is shorter.
            #[track_caller]
            pub fn load(from: &[T], start: usize, stride: usize) -> Self {
                check::<T>(from.len(), start, stride, ROWS, COLUMNS);
                Self(core::array::from_fn(|row| core::array::from_fn(|column| from[start + row * stride + column])))
            }

            /// The same from `from[start + c * stride + r]`.
            #[track_caller]
            pub fn load_transposed(from: &[T], start: usize, stride: usize) -> Self {
                check::<T>(from.len(), start, stride, COLUMNS, ROWS);
                Self(core::array::from_fn(|row| core::array::from_fn(|column| from[start + column * stride + row])))
            }
        }
    )*};
}

loads!(MatrixA MatrixB Accumulator);

impl<T: Copy, const ROWS: usize, const COLUMNS: usize> Accumulator<T, ROWS, COLUMNS> {
    /// One with this number in every place.
    pub fn splat(value: T) -> Self {
        Self([[value; COLUMNS]; ROWS])
    }

    /// `self + a * b`. Integers wrap. A device sums floats in an order and with a precision of its own.
    #[must_use]
    pub fn add_product<F: Copy, const DEPTH: usize>(
        mut self,
        a: MatrixA<F, ROWS, DEPTH>,
        b: MatrixB<F, DEPTH, COLUMNS>,
    ) -> Self
    where
        T: Accumulates<F>,
    {
        for (sums, factors) in self.0.iter_mut().zip(&a.0) {
            for (factor, row) in factors.iter().zip(&b.0) {
                sums.iter_mut().zip(row).for_each(|(sum, other)| *sum = sum.__add_product(*factor, *other));
            }
        }
        self
    }

    /// Puts the numbers where [`load`](Self::load) would take them from, and panics as it does. Any invocation of the
    /// subgroup may be the one that writes a number, so a barrier must come before it is read.
    #[track_caller]
    pub fn store(self, to: &mut [T], start: usize, stride: usize) {
        check::<T>(to.len(), start, stride, ROWS, COLUMNS);
        for (row, numbers) in self.0.iter().enumerate() {
            to[start + row * stride..][..COLUMNS].copy_from_slice(numbers);
        }
    }
}
