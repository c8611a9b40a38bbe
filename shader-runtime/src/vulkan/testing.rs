//! Hooks for this project's tests. None of this is public API.
//!
//! [`device`] is the device for a test. It runs under the validation layers, with their synchronization checks, and
//! **panics when its last handle is dropped if they said anything**. Buffers and images are handles too.
//!
//! The layers look for hazards between submissions only if the working folder has a `vk_layer_settings.txt` like this
//! crate's, which also turns on what newer layers need to see a shader's accesses. Cargo runs a package's tests in
//! that package's folder.
//!
//! Lavapipe hides mistakes that a GPU shows. [`Options`] makes it take a GPU's paths and have a poorer one's limits,
//! and [`take_events`] shows the barriers, which neither lavapipe nor the layers miss between dispatches.
//!
//! With the variable `SHADER_TEST_ON_SHIM`, these devices take work for done that their driver only pretends to run.
//!
//! ```
//! use shader_runtime::testing::{self, Domain::Transfer, Event, Options};
//!
//! let gpu = Options::default().always_stage().trace().open();
//! gpu.zeros::<u32>(4)?.fill(1)?;
//! let barrier = Event::Barrier { from: vec![Transfer], to: vec![Transfer] };
//! assert_eq!(testing::take_events(&gpu), [Event::Transfer, barrier, Event::Transfer]);
//! # Ok::<(), shader_runtime::Error>(())
//! ```

use std::path::PathBuf;

use ash::{khr, vk};

use super::driver::{Adapter, Context, Features, Instance, Settings};
pub use super::queue::{Domain, Event};
use crate::{Device, Error};

/// A validated device, with no other change. With `SHADER_DEVICE=simulator`, it is the simulator.
#[track_caller]
pub fn device() -> Device {
    if Device::names_simulator(&Device::wanted()) {
        return Device::new().expect("the simulator opens");
    }
    Options::default().open()
}

/// Two validated devices: one as it is, and one that stages every transfer and pushes no descriptors.
#[track_caller]
pub fn devices() -> [Device; 2] {
    [device(), Options::default().always_stage().no_push_descriptors().open()]
}

/// How to open a validated device. It keeps no pipelines on disk unless asked to.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    settings: Settings,
    no_push_descriptors: bool,
    no_features: bool,
    no_integer_features: bool,
    limits: Option<fn(&mut vk::PhysicalDeviceLimits)>,
}

impl Options {
    /// Never maps a buffer, as on a GPU with memory of its own.
    pub fn always_stage(mut self) -> Self {
        self.settings.always_stage = true;
        self
    }

    /// Also reads as a GPU with a second queue does.
    pub fn always_aside(mut self) -> Self {
        self.settings.always_aside = true;
        self.always_stage()
    }

    /// Puts descriptors in sets, as where `VK_KHR_push_descriptor` is missing.
    pub fn no_push_descriptors(self) -> Self {
        Self { no_push_descriptors: true, ..self }
    }

    /// Leaves every optional feature and extension off, and denies that any float can be preserved.
    pub fn no_features(self) -> Self {
        Self { no_features: true, ..self }
    }

    /// Leaves integers of 8, 16 and 64 bits off, in arithmetic and in buffers.
    pub fn no_integer_features(self) -> Self {
        Self { no_integer_features: true, ..self }
    }

    /// Tightens the limits that the runtime sees.
    pub fn limits(self, tighten: fn(&mut vk::PhysicalDeviceLimits)) -> Self {
        Self { limits: Some(tighten), ..self }
    }

    /// Fails any allocation that would bring the total past so many bytes.
    pub fn memory_budget(mut self, bytes: u64) -> Self {
        self.settings.memory_budget = Some(bytes);
        self
    }

    /// Keeps pipelines in this folder.
    pub fn cache_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.cache_folder = Some(folder.into());
        self
    }

    /// Keeps the events for [`take_events`].
    pub fn trace(mut self) -> Self {
        self.settings.trace = true;
        self
    }

    /// Leaves barriers out, to show that the layers notice.
    ///
    /// # Safety
    ///
    /// The device's work races, and its images are in the wrong layouts.
    pub unsafe fn omit_barriers(mut self) -> Self {
        self.settings.omit_barriers = true;
        self
    }

    /// Opens the device that `Device::new` would.
    ///
    /// # Panics
    ///
    /// Without Vulkan or the validation layers.
    #[track_caller]
    pub fn open(self) -> Device {
        match self.try_open() {
            Ok(gpu) => gpu,
            Err(error) => panic!("this test needs Vulkan and its validation layers: {error}"),
        }
    }

    fn try_open(self) -> Result<Device, Error> {
        let instance = Instance::new(true)?;
        let mut adapter = Adapter::choose(&instance, &Device::wanted())?;
        let mut features = Features::supported(&instance, &adapter);
        if self.no_features {
            features.extensions.retain(|&name| name == khr::portability_subset::NAME);
            features = Features { extensions: features.extensions, ..Features::default() };
            adapter.v12.shader_signed_zero_inf_nan_preserve_float16 = vk::FALSE;
            adapter.v12.shader_signed_zero_inf_nan_preserve_float32 = vk::FALSE;
            adapter.v12.shader_signed_zero_inf_nan_preserve_float64 = vk::FALSE;
        }
        if self.no_integer_features {
            features.core = features.core.shader_int16(false).shader_int64(false);
            features.v11 =
                features.v11.storage_buffer16_bit_access(false).uniform_and_storage_buffer16_bit_access(false);
            features.v12 = (features.v12.shader_int8(false).storage_buffer8_bit_access(false))
                .uniform_and_storage_buffer8_bit_access(false)
                .shader_buffer_int64_atomics(false)
                .shader_shared_int64_atomics(false);
        }
        features.extensions.retain(|&name| !(self.no_push_descriptors && name == khr::push_descriptor::NAME));
        self.limits.inspect(|tighten| tighten(&mut adapter.core.limits));
        let settings = Settings { is_shim: std::env::var_os("SHADER_TEST_ON_SHIM").is_some(), ..self.settings };
        Device::over(Context::open(instance, adapter, features, settings)?)
    }
}

/// What the runtime has recorded and submitted since the last call.
///
/// # Panics
///
/// Unless the device was opened with [`Options::trace`].
pub fn take_events(gpu: &Device) -> Vec<Event> {
    let events = gpu.lock_even_if_lost().queue.trace.0.as_mut().map(std::mem::take);
    events.expect("the device was opened without `trace`")
}

/// What the layers have said since the last call. Messages that are taken fail no test.
pub fn take_messages(gpu: &Device) -> Vec<String> {
    gpu.context().instance.take_messages()
}

/// Behaves from now on as if the driver had lost the device.
pub fn lose(gpu: &Device) {
    _ = gpu.lock_even_if_lost().queue.survive::<()>(Err(vk::Result::ERROR_DEVICE_LOST));
}

/// The device memory in use, by buffers and images that are alive or still queued, and by the runtime itself.
pub fn allocated_bytes(gpu: &Device) -> u64 {
    gpu.context().allocated_bytes()
}

/// The number of pipelines that have been built.
pub fn pipelines(gpu: &Device) -> usize {
    gpu.lock_even_if_lost().pipelines.len()
}

/// Whether the pipeline cache started from a file.
pub fn loaded_pipeline_cache(gpu: &Device) -> bool {
    gpu.pipeline_cache().was_loaded()
}

/// Whether this is a lavapipe that may end loops early.
pub fn cuts_loops(gpu: &Device) -> bool {
    !gpu.is_simulator() && gpu.context().adapter.has(shader_abi::Quirk::CutsLoops)
}

/// Whether this is the simulator.
pub fn is_simulator(gpu: &Device) -> bool {
    gpu.is_simulator()
}
