//! The instances of a generic entry point.

use crate::Layout;
use crate::linking::Compiled;

/// A generic entry point's companion, with arguments for which it has been compiled.
///
/// The option `instances(...)` implements this, and generic code can then dispatch behind it:
///
/// ```
/// use core::ops::MulAssign;
/// use shader_runtime::{DeviceCopy, Error, Instance, prelude::*};
///
/// #[shader(compute, workgroup_size(64), instances(f32, u32))]
/// fn square<T: Copy + MulAssign>(#[each] value: &mut T) {
///     *value *= *value;
/// }
///
/// fn square_all<T: Copy + MulAssign + DeviceCopy>(values: &mut Buffer<T>) -> Result<(), Error>
/// where
///     square<T>: Instance,
/// {
///     square::<T>::dispatch(&values.device().clone(), values.len(), values)
/// }
///
/// // Any crate can add an instance.
/// #[shader(instance)]
/// type SquareVec2 = square<Vec2>;
///
/// # fn main() -> Result<(), Error> {
/// let gpu = Device::new()?;
/// let (mut numbers, mut vectors) = (gpu.buffer(&[3u32])?, gpu.buffer(&[vec2(2.0, 4.0)])?);
/// square_all(&mut numbers)?;
/// SquareVec2::dispatch(&gpu, 1, &mut vectors)?;
/// assert_eq!((numbers.to_vec()?[0], vectors.to_vec()?[0]), (9, vec2(4.0, 16.0)));
/// # Ok(())
/// # }
/// ```
///
/// `Site` tells apart the places where `#[shader(instance)]` stands. A function that is to take those instances too has
/// a parameter `S` and the bound `square<T>: Instance<S>`, and rustc infers `S`. It can't if a program has the same
/// instance twice.
///
/// # Safety
///
/// Only `#[shader]` may implement it.
#[diagnostic::on_unimplemented(
    message = "the shader `{Self}` has not been compiled for these arguments",
    note = "add them to its option `instances(...)`, or write `#[shader(instance)] type Name = {Self};`"
)]
pub unsafe trait Instance<Site = ()> {
    /// The portable SPIR-V module.
    const SPIRV: &'static [u32] = Self::__COMPILED.spirv;
    /// What an engine must bind to run it.
    const LAYOUT: Layout = Self::__COMPILED.twin.layout;
    /// The invocations in a workgroup, along x, y and z. Outside a compute shader each is 1.
    const WORKGROUP_SIZE: [u32; 3] = Self::__COMPILED.twin.workgroup_size;

    #[doc(hidden)]
    const __COMPILED: &'static Compiled;
    #[doc(hidden)]
    type __OnCpu;
}
