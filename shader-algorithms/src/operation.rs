//! What reductions and scans combine values by.

use shader_runtime::{Buffer, BufferSlice, ComputeCall, DeviceCopy};

/// A way to combine two `T`s, which must be associative.
///
/// [`compile_operation!`](crate::compile_operation) makes the kernels for one of your own:
///
/// ```
/// use shader_algorithms::{self as algorithms, Operation};
/// use shader_runtime::prelude::*;
///
/// struct Farthest;
///
/// impl Operation<Vec2> for Farthest {
///     const IDENTITY: Vec2 = Vec2::ZERO;
///
///     fn combine(a: Vec2, b: Vec2) -> Vec2 {
///         if b.length_squared() > a.length_squared() { b } else { a }
///     }
/// }
///
/// algorithms::compile_operation!(Farthest, Vec2);
///
/// # fn main() -> Result<(), shader_runtime::Error> {
/// let gpu = Device::new()?;
/// let points = gpu.buffer(&[vec2(1.0, 1.0), vec2(0.0, -3.0), vec2(2.0, 0.0)])?;
/// assert_eq!(algorithms::reduce(&gpu, Farthest, &points)?, vec2(0.0, -3.0));
/// # Ok(())
/// # }
/// ```
pub trait Operation<T> {
    /// What leaves any value as it is, on either side of it.
    const IDENTITY: T;
    /// Whether the operands may be swapped, which makes a reduction faster.
    const IS_COMMUTATIVE: bool = false;
    /// What a reduction or a scan starts from, if it has any values. Infinity would turn the least of NaNs into itself.
    #[doc(hidden)]
    const __PADDING: T = Self::IDENTITY;

    /// `a` stands for values that come before those of `b`.
    fn combine(a: T, b: T) -> T;
}

/// An [`Operation`] whose kernels have been compiled for `T`, by [`compile_operation!`](crate::compile_operation).
///
/// [`Sum`], [`Min`] and [`Max`] have them for `u32`, `i32`, `f32`, `u64`, `i64` and `f64`.
#[diagnostic::on_unimplemented(
    message = "no kernels have been compiled for `{Self}` on `{T}`",
    note = "for an operation or a type of your own, write `shader_algorithms::compile_operation!({Self}, {T});`"
)]
pub trait CompiledOperation<T: DeviceCopy>: Operation<T> {
    #[doc(hidden)]
    fn __reduce<'a>(tiles: u32, values: BufferSlice<'a, T>, totals: &'a mut Buffer<T>) -> ComputeCall<'a>;
    #[doc(hidden)]
    fn __scan<'a>(
        tiles: u32,
        inclusive: bool,
        starts: Option<&'a Buffer<T>>,
        values: &'a mut Buffer<T>,
    ) -> ComputeCall<'a>;
}

/// Compiles the kernels that reduce and scan a type by an [`Operation`]: `compile_operation!(Farthest, Vec2);`
///
/// The type must be `Copy` and [`DeviceCopy`]. One of the two must be your crate's own.
#[macro_export]
macro_rules! compile_operation {
    ($operation:ty, $value:ty $(,)?) => {
        const _: () = {
            #[$crate::__private::shader(instance)]
            type __Reduce = $crate::__private::reduce_spans<$value, $operation>;
            #[$crate::__private::shader(instance)]
            type __Scan = $crate::__private::scan_spans<$value, $operation>;

            impl $crate::CompiledOperation<$value> for $operation {
                fn __reduce<'a>(
                    tiles: u32,
                    values: $crate::__private::BufferSlice<'a, $value>,
                    totals: &'a mut $crate::__private::Buffer<$value>,
                ) -> $crate::__private::ComputeCall<'a> {
                    __Reduce::with(tiles, values, totals)
                }

                fn __scan<'a>(
                    tiles: u32,
                    inclusive: bool,
                    starts: ::core::option::Option<&'a $crate::__private::Buffer<$value>>,
                    values: &'a mut $crate::__private::Buffer<$value>,
                ) -> $crate::__private::ComputeCall<'a> {
                    __Scan::with(tiles, inclusive, starts, values)
                }
            }
        };
    };
}

/// Addition. Integers wrap, as with `wrapping_add`. Floats are added in a tree, which rounds less than a loop does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum;

/// The lesser of two. As with `f32::min`, a NaN is skipped. The identity of floats is infinity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Min;

/// The greater of two. As with `f32::max`, a NaN is skipped. The identity of floats is minus infinity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Max;

macro_rules! commutative {
    ($operation:ident, $number:ident, $identity:expr, $(padding: $padding:expr,)? |$a:ident, $b:ident| $combined:expr) => {
        impl Operation<$number> for $operation {
            const IDENTITY: $number = $identity;
            const IS_COMMUTATIVE: bool = true;
            $(const __PADDING: $number = $padding;)?

            fn combine($a: $number, $b: $number) -> $number {
                $combined
            }
        }

        compile_operation!($operation, $number);
    };
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        commutative!(Sum, $integer, 0, |a, b| a.wrapping_add(b));
        commutative!(Min, $integer, $integer::MAX, |a, b| a.min(b));
        commutative!(Max, $integer, $integer::MIN, |a, b| a.max(b));
    )*};
}

macro_rules! floats {
    ($($float:ident)*) => {$(
        commutative!(Sum, $float, 0.0, padding: -0.0, |a, b| a + b);
        commutative!(Min, $float, $float::INFINITY, padding: $float::NAN, |a, b| a.min(b));
        commutative!(Max, $float, $float::NEG_INFINITY, padding: $float::NAN, |a, b| a.max(b));
    )*};
}

integers!(u32 i32 u64 i64);
floats!(f32 f64);
