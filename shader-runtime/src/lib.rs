//! Write GPU shaders as ordinary Rust functions, and run them on Vulkan.
//!
//! Start from the [`prelude`]. The [`gpu`] module has what shaders call.
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `vulkan` | yes | `Device`, `Buffer`, `Image`, and each companion's `dispatch`, `draw` and `with` |
//! | `std` | yes | fragment shaders on the CPU; without it the crate is `no_std`, with `alloc` |
//! | `f16` | yes | half's `f16`, and the formats that hold it |
//! | `sized-vectors` | no | glam's vectors of 8-, 16- and 64-bit integers |
//! | `image` | no | loading and saving PNG and JPEG files |
//! | `load` | no | running a compute shader from another compiler |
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
