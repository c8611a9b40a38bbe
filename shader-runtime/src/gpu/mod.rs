//! What shaders call. Each item is ordinary Rust with a meaning on the CPU, and the compiler knows its meaning on the
//! GPU.

mod atomic;
mod combined;
mod cpu;
mod fragment;
mod matrix;
mod mesh;
mod normalized;
mod packed;
mod rays;
mod sampler;
mod storage_image;
mod subgroup;
mod texture;
mod workgroup;

pub use atomic::AtomicF32;
pub use combined::*;
#[cfg(feature = "std")]
pub(crate) use cpu::quad;
#[cfg(feature = "simulator")]
pub(crate) use cpu::{Lookup, Volume};
pub use fragment::*;
pub use matrix::*;
pub use mesh::*;
pub use normalized::*;
pub use packed::*;
pub use rays::*;
pub use sampler::*;
pub use storage_image::*;
pub use subgroup::*;
pub use texture::*;
pub use workgroup::*;

/// The CPU runs one invocation at a time, so it can't do what takes several.
#[track_caller]
fn needs_other_invocations(name: &str) -> ! {
    panic!("`{name}` works across invocations, and the CPU runs one at a time; run this shader with `dispatch`")
}
