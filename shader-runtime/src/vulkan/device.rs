//! The handle to a GPU.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use super::driver::{Adapter, Context, Features, Instance, PipelineCache, Settings, default_cache_folder};
use super::error::Limit;
use super::graphics::RenderPasses;
use super::lock;
use super::queue::{self, Queue, ResourceId};
use super::shader::{Bindings, Pipelines};
#[cfg(feature = "simulator")]
use super::simulator::{Simulated, Simulator};
use crate::{DeviceInfo, Error};

/// An open GPU. It makes buffers and images, and has a queue of work for them.
///
/// [`Device::new`] opens the best one that the machine has. Dispatches, draws, writes and copies only join the queue,
/// and return at once. Their results are as if they ran in order. [`Device::finish`] waits for all of the work, and
/// [`Buffer::to_vec`](crate::Buffer::to_vec) waits for the work that writes that buffer.
///
/// Threads can share a device, and a clone is another handle to the same one. Buffers and images hold a handle too.
/// When the last handle is dropped, the queued work is finished.
///
/// ```
/// use shader_runtime::prelude::*;
///
/// let gpu = Device::new()?;
/// let mut numbers = gpu.buffer(&[1u32, 2, 3, 4])?;
/// numbers.slice_mut(2..).fill(0)?;
/// assert_eq!(numbers.to_vec()?, [1, 2, 0, 0]);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Device(Arc<Backend>);

#[allow(clippy::large_enum_variant, reason = "there is one for each device")]
enum Backend {
    Vulkan(Shared),
    #[cfg(feature = "simulator")]
    Simulator(Simulated),
}

struct Shared {
    state: Mutex<State>,
    cache: PipelineCache,
    context: Arc<Context>,
}

/// All that changes. Nothing that holds a [`Device`] may be dropped while this is locked.
pub(crate) struct State {
    /// It comes first, since dropping it waits for the work that uses the rest.
    pub queue: Queue,
    pub pipelines: Pipelines,
    pub bindings: Bindings,
    pub passes: RenderPasses,
}

impl Device {
    /// Opens the best device: the first that [`Device::list`] gives.
    ///
    /// The environment variable `SHADER_DEVICE` chooses another, as [`Device::choose`] does.
    pub fn new() -> Result<Self, Error> {
        Self::choose(&Self::wanted())
    }

    /// Opens the device with the given index in [`Device::list`], or the best one whose name or driver holds the
    /// given text, in any case: `Device::choose("nvidia")`.
    ///
    /// The text `simulator` gives the simulator, which is not in the list, and needs the feature of that name.
    pub fn choose(wanted: &str) -> Result<Self, Error> {
        if Self::names_simulator(wanted) {
            #[cfg(feature = "simulator")]
            return Simulator::new().device();
            #[cfg(not(feature = "simulator"))]
            return Err(Error::argument(
                "the device `simulator` was asked for, and this program was built without it; turn on the feature \
                 `simulator` of `shader-runtime`",
            ));
        }
        let instance = Instance::new(false)?;
        let adapter = Adapter::choose(&instance, wanted)?;
        let features = Features::supported(&instance, &adapter);
        let settings = Settings { cache_folder: default_cache_folder(), ..Settings::default() };
        Self::over(Context::open(instance, adapter, features, settings)?)
    }

    /// The devices that have Vulkan 1.2, ordered by kind and then by memory. To find none is an error.
    pub fn list() -> Result<Vec<DeviceInfo>, Error> {
        Ok(Adapter::all(&Instance::new(false)?)?.into_iter().map(|adapter| adapter.info).collect())
    }

    pub(crate) fn wanted() -> String {
        std::env::var_os("SHADER_DEVICE").unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn names_simulator(wanted: &str) -> bool {
        wanted.trim().eq_ignore_ascii_case("simulator")
    }

    #[cfg(feature = "simulator")]
    pub(super) fn simulated(simulator: Simulated) -> Self {
        Self(Arc::new(Backend::Simulator(simulator)))
    }

    pub(crate) fn over(context: Context) -> Result<Self, Error> {
        if context.adapter.has(shader_abi::Quirk::CutsLoops) {
            log::warn!(
                "{} may end loops after 65,535 iterations in all, which `dispatch` reports as an error; Mesa 26 doesn't",
                context.adapter.info
            );
        }
        let context = Arc::new(context);
        let state = State {
            queue: Queue::new(context.clone()),
            pipelines: Pipelines::default(),
            bindings: Bindings::default(),
            passes: RenderPasses::default(),
        };
        let shared = Shared { state: Mutex::new(state), cache: PipelineCache::open(&context)?, context };
        Ok(Self(Arc::new(Backend::Vulkan(shared))))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.info().name
    }

    /// Its name, kind, driver and memory.
    pub fn info(&self) -> &DeviceInfo {
        match &*self.0 {
            Backend::Vulkan(shared) => &shared.context.adapter.info,
            #[cfg(feature = "simulator")]
            Backend::Simulator(simulator) => &simulator.info,
        }
    }

    /// Its limits, as Vulkan names them.
    pub fn limits(&self) -> &ash::vk::PhysicalDeviceLimits {
        match &*self.0 {
            Backend::Vulkan(shared) => shared.context.limits(),
            #[cfg(feature = "simulator")]
            Backend::Simulator(simulator) => &simulator.limits.core,
        }
    }

    /// Starts the queued work, without waiting for it. Work also starts by itself, once there is enough.
    pub fn flush(&self) -> Result<(), Error> {
        if self.is_simulator() { Ok(()) } else { self.lock()?.queue.submit() }
    }

    /// Waits for all the work that is queued.
    ///
    /// Like every wait, it then prints what this thread's shaders printed, and returns the first panic among them.
    pub fn finish(&self) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.simulator() {
            return simulator.report(None);
        }
        self.wait_and_report(|queue| queue.latest(), None)
    }

    /// Waits for a batch, prints what this thread's shaders printed, and returns the first panic that is due.
    pub(crate) fn wait_and_report(
        &self,
        batch: impl FnOnce(&Queue) -> u64,
        read: Option<ResourceId>,
    ) -> Result<(), Error> {
        let mut state = self.wait_for(batch)?;
        state.queue.confirm()?;
        let mail = state.queue.inbox.take(read);
        drop(state);
        mail.open()
    }

    /// Waits for a batch, without keeping other threads from the device.
    pub(crate) fn wait_for(&self, batch: impl FnOnce(&Queue) -> u64) -> Result<MutexGuard<'_, State>, Error> {
        let mut state = self.lock()?;
        let serial = batch(&state.queue);
        let Some(fence) = state.queue.fence_of(serial)? else { return Ok(state) };
        drop(state);
        let waited = queue::wait(&fence, || self.lock_even_if_lost().queue.stop_affected());
        drop(fence);
        let mut state = self.lock()?;
        state.queue.survive(waited)?;
        state.queue.retire_through(serial)?;
        Ok(state)
    }

    #[inline]
    pub(crate) fn lock(&self) -> Result<MutexGuard<'_, State>, Error> {
        let state = self.lock_even_if_lost();
        if state.queue.lost { Err(Error::DeviceLost) } else { Ok(state) }
    }

    pub(crate) fn lock_even_if_lost(&self) -> MutexGuard<'_, State> {
        lock(&self.vulkan().state)
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.vulkan().context
    }

    pub(crate) fn pipeline_cache(&self) -> &PipelineCache {
        &self.vulkan().cache
    }

    /// Whatever can't be simulated calls [`Self::require_vulkan`] before it comes here.
    #[inline]
    fn vulkan(&self) -> &Shared {
        match &*self.0 {
            Backend::Vulkan(shared) => shared,
            #[cfg(feature = "simulator")]
            Backend::Simulator(_) => panic!("the simulator has no Vulkan objects"),
        }
    }

    #[cfg(feature = "simulator")]
    #[inline]
    pub(super) fn simulator(&self) -> Option<&Simulated> {
        if let Backend::Simulator(simulator) = &*self.0 { Some(simulator) } else { None }
    }

    #[inline]
    pub(crate) fn is_simulator(&self) -> bool {
        !matches!(*self.0, Backend::Vulkan(_))
    }

    /// Fails on the simulator.
    pub(crate) fn require_vulkan(&self, subject: impl fmt::Display) -> Result<(), Error> {
        if !self.is_simulator() {
            return Ok(());
        }
        let (feature, device) = ("a Vulkan driver".into(), "the simulator".into());
        Err(Error::Unsupported { subject: subject.to_string(), feature, device })
    }

    /// Fails once the device is lost.
    pub(crate) fn check_alive(&self) -> Result<(), Error> {
        if self.is_simulator() { Ok(()) } else { self.lock().map(drop) }
    }

    pub(crate) fn allocation_limit(&self) -> Limit {
        match &*self.0 {
            Backend::Vulkan(shared) => shared.context.allocation_limit(),
            #[cfg(feature = "simulator")]
            Backend::Simulator(simulator) => simulator.allocation_limit(),
        }
    }

    /// Fails unless `owner` is this device.
    #[inline]
    pub(crate) fn check_owns(&self, owner: &Self, subject: impl fmt::Display) -> Result<(), Error> {
        if Arc::ptr_eq(&self.0, &owner.0) { Ok(()) } else { Err(Error::WrongDevice { subject: subject.to_string() }) }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        if !state.queue.lost && state.queue.drain().is_ok() && !state.pipelines.is_empty() {
            self.cache.save();
        }
        state.queue.inbox.take_all().abandon();
    }
}
