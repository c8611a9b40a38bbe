//! Runs shaders on Vulkan.
//!
//! From the bottom up: `driver` owns Vulkan's objects, `queue` records and retires work, `shader` turns a twin and its
//! arguments into a pipeline and its bindings, and the rest is the public API over those. `simulator` stands
//! in for the first three.

mod acceleration;
mod buffer;
mod compute;
mod content;
mod device;
mod driver;
mod error;
mod graphics;
mod hardware;
mod interop;
#[cfg(feature = "load")]
mod kernel;
mod loan;
mod profiling;
mod queue;
mod readback;
mod resource;
mod shader;
mod side_queue;
#[cfg(feature = "simulator")]
mod simulator;
mod storage;
pub mod testing;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the crate's root exports.
pub mod public {
    pub use super::acceleration::AccelerationStructure;
    pub use super::buffer::{Buffer, BufferSlice, SliceArgument};
    pub use super::device::Device;
    pub use super::driver::{DeviceInfo, DeviceKind};
    pub use super::error::{Error, Panic};
    #[cfg(feature = "window")]
    pub use super::graphics::window;
    pub use super::graphics::{
        Binds, Blend, CompressedImage, Compression, Cull, Image, Index, Pass, Renderable, Stencil, StencilOp, Topology,
    };
    pub use super::interop::{RawDevice, Recorded};
    #[cfg(feature = "load")]
    pub use super::kernel::{Kernel, KernelArg};
    pub use super::profiling::{Label, Timestamp};
    pub use super::readback::Readback;
    pub use super::shader::{
        Accepts, ByLocation, ComputeCall, FragmentCall, Input, MeshCall, NoInput, TaskCall, VertexCall,
    };
    #[cfg(feature = "simulator")]
    pub use super::simulator::Simulator;
}

/// What the expansion of `#[shader]` calls.
pub mod expansion {
    pub use super::compute::dispatch;
    pub use super::graphics::Combined;
    pub use super::shader::parts::{Args, OnDevice, Passes, PassesField, Side};
    pub use super::shader::{Arg, compute_call, fragment_call, mesh_call, task_call, vertex_call};
    #[cfg(feature = "simulator")]
    pub use super::simulator::on_cpu::{Copies, CopiesParts, CpuArg, simulate};
}

/// No lock here is held across a user's code, so a panic elsewhere is no reason to stop.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
