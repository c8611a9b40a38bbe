//! Write GPU shaders as ordinary Rust functions, and run them on Vulkan.
//!
//! A *shader* is a function that a GPU calls many times at once, and each of those calls is an *invocation*. The
//! attribute [`#[shader]`](macro@shader) compiles a function for the GPU while your crate builds, and gives it a
//! `dispatch` that runs it there:
//!
//! ```
//! use shader_runtime::prelude::*;
//!
//! // `#[each]` gives every invocation its own element of a buffer.
//! #[shader(compute, workgroup_size(64))]
//! fn scale(factor: f32, #[each] value: &mut f32) {
//!     *value *= factor;
//! }
//!
//! fn main() -> Result<(), shader_runtime::Error> {
//!     let gpu = Device::new()?;
//!     let mut values = gpu.buffer(&[1.0, 2.0, 3.0])?;
//!     scale::dispatch(&gpu, 3, 10.0, &mut values)?; // three invocations, with a factor of 10
//!     assert_eq!(values.to_vec()?, [10.0, 20.0, 30.0]);
//!     Ok(())
//! }
//! ```
//!
//! Import the [`prelude`] to get the common names. A [`Device`] is an open GPU, and a [`Buffer`] and an [`Image`] hold
//! data in its memory. A [`Pass`] draws triangles. The modules [`gpu`] and [`math`] have the functions that shaders
//! call. If GPUs are new to you, start with `docs/tutorial.md` in the repository.
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `vulkan` | yes | `Device`, `Buffer`, `Image`, and each shader's `dispatch`, `draw` and `with` |
//! | `std` | yes | fragment shaders on the CPU; without it the crate is `no_std`, with `alloc` |
//! | `f16` | yes | half's `f16`, and the formats that hold it |
//! | `sized-vectors` | no | glam's vectors of 8-, 16- and 64-bit integers |
//! | `image` | no | loading and saving PNG and JPEG files |
//! | `load` | no | running a compute shader from another compiler |
//! | `reload` | no | shaders that follow saved edits while the program runs |
//! | `simulator` | no | a device that needs no driver and finds races, and `run_on_cpu` for shaders with barriers |
//! | `window` | no | drawing to a window |

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;
// The expansion of `#[shader]` names this crate, also where this crate uses it.
extern crate self as shader_runtime;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "vulkan")]
mod builtin_shaders;
mod device_copy;
pub mod dimension;
mod draw_command;
mod each;
pub mod format;
pub mod gpu;
mod grid;
mod instance;
mod linking;
mod math_items;
#[cfg(feature = "vulkan")]
mod message;
mod parameter;
pub mod prelude;
mod splice;
mod twin;
#[cfg(feature = "vulkan")]
mod vulkan;

shader_macro::vocabulary!();

mod sealed {
    /// Keeps other crates from implementing a trait.
    pub trait Sealed {}
}

#[cfg(feature = "vulkan")]
pub use ash;
pub use device_copy::DeviceCopy;
pub use draw_command::{DrawCommand, DrawIndexedCommand};
pub use glam;
pub use gpu::{AddressMode, Compare, Filter};
pub use grid::{Grid, GridError, Workgroups};
#[cfg(feature = "f16")]
pub use half;
pub use instance::Instance;
pub use math_items::math;
#[doc(inline)]
pub use shader_abi::{Stage, layout::*};
pub use shader_macro::{DeviceCopy, shader};
#[cfg(feature = "vulkan")]
pub use vulkan::public::*;
#[cfg(feature = "vulkan")]
#[doc(hidden)]
pub use vulkan::testing;
