//! Vulkan's objects, each with an owner. Nothing here knows what work is queued.

mod adapter;
mod cache_file;
mod context;
mod features;
mod instance;
mod matrices;
mod memory;
mod owned;

pub(crate) use adapter::Adapter;
pub use adapter::{DeviceInfo, DeviceKind};
pub(crate) use cache_file::{PipelineCache, default_cache_folder};
pub(crate) use context::{Context, Settings};
pub(crate) use features::Features;
pub(crate) use instance::Instance;
pub use matrices::{MatrixProduct, Number};
pub(crate) use memory::{Memory, MemoryUse, RawBuffer};
#[cfg(feature = "window")]
pub(crate) use owned::Destroy;
pub(crate) use owned::Owned;
