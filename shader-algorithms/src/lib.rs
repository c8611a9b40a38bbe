//! Parallel algorithms for the buffers of [`shader_runtime`], written as its shaders.
//!
//! ```
//! use shader_algorithms as algorithms;
//! use shader_runtime::prelude::*;
//!
//! let gpu = Device::new()?;
//! let mut numbers = gpu.buffer(&[3u32, 1, 2])?;
//! algorithms::sort(&gpu, &mut numbers)?;
//! algorithms::inclusive_scan(&gpu, &mut numbers)?;
//! assert_eq!(numbers.to_vec()?, [1, 3, 6]);
//! assert_eq!(algorithms::max(&gpu, &numbers)?, Some(6));
//! # Ok::<(), shader_runtime::Error>(())
//! ```
//!
//! A function that returns a value waits for it. All others only queue their work, and leave the result on the device.
//! The [`workgroup`] module has what a kernel of your own can call.
//!
//! No workgroup ever waits for another, and nothing depends on the size of a subgroup. The same input on the same device
//! always gives the same bits.

mod compact;
mod elements;
mod histogram;
mod matmul;
mod operation;
mod reduce;
mod scan;
mod sort;
pub mod workgroup;

pub use compact::{CompiledPredicate, Predicate, compact, compact_into, filter, filter_into};
pub use histogram::{BinIndex, histogram};
pub use matmul::{Factor, Product, matmul};
pub use operation::{CompiledOperation, Max, Min, Operation, Sum};
pub use reduce::{max, min, reduce, reduce_into, sum};
pub use scan::{exclusive_scan, exclusive_scan_by, inclusive_scan, inclusive_scan_by};
pub use sort::{Key, sort, sort_pairs};

/// What this crate's macros and tests name. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use shader_runtime::{Buffer, BufferSlice, ComputeCall, shader};

    pub use crate::compact::test_each;
    pub use crate::matmul::{Layout, multiply_cooperatively};
    pub use crate::reduce::reduce_spans;
    pub use crate::scan::scan_spans;
}

use shader_runtime::Error;

/// The invocations in each kernel's workgroup. Every device allows so many.
const LANES: usize = 128;

mod sealed {
    /// Keeps other crates from implementing a trait.
    pub trait Sealed {}
}

macro_rules! seal {
    ($($ty:ty),*) => { $(impl sealed::Sealed for $ty {})* };
}

seal!(u8, u16, u32, i32, f32, u64, i64, f64, shader_runtime::half::f16);

/// Fails unless the argument `name` of a function has as many elements as `reason` calls for.
fn check_len(function: &str, name: &str, len: usize, (wanted, reason): (usize, &str)) -> Result<(), Error> {
    if len == wanted {
        return Ok(());
    }
    Err(Error::argument(format_args!(
        "the argument `{name}` of `{function}` has {len} elements, and must have {wanted}, {reason}; pass a part of a \
         longer buffer with `slice` or `slice_mut`"
    )))
}
