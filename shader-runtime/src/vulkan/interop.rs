//! Working beside another Vulkan program.

use std::fmt;

use ash::vk;

use super::compute::Pieces;
use super::device::State;
use super::driver::{Adapter, Context, Features, Instance, Settings, default_cache_folder};
use super::queue::{Inbox, Scratch};
use super::shader::Blame;
use crate::dimension::Dimension;
use crate::format::Format;
use crate::{Buffer, ComputeCall, Device, Error, Grid, Image};

/// The Vulkan objects under a [`Device`].
#[derive(Clone)]
#[non_exhaustive]
pub struct RawDevice {
    /// The loader.
    pub entry: ash::Entry,
    /// The instance.
    pub instance: ash::Instance,
    /// The physical device.
    pub physical_device: vk::PhysicalDevice,
    /// The logical device.
    pub device: ash::Device,
    /// The family of the queue.
    pub queue_family: u32,
    /// The one queue that the runtime submits to. Any call on the [`Device`] or its resources may use it.
    pub queue: vk::Queue,
}

impl RawDevice {
    /// Gathers an engine's objects for [`Device::adopt`].
    pub fn new(
        entry: ash::Entry,
        instance: ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: ash::Device,
        queue_family: u32,
        queue: vk::Queue,
    ) -> Self {
        Self { entry, instance, physical_device, device, queue_family, queue }
    }
}

/// What a dispatch in the caller's command buffer needs until it has run: its uniforms, its descriptors and the room
/// for its reports. [`Device::record`] makes it.
#[must_use = "keep this until the command buffer has run"]
pub struct Recorded {
    scratch: Scratch,
    gpu: Device,
}

impl Device {
    /// Runs on an engine's device, which it never destroys.
    ///
    /// `created_with` tells which extensions and features are on. Those of Vulkan 1.1 and 1.2 are read only from
    /// `PhysicalDeviceVulkan11Features` and `PhysicalDeviceVulkan12Features`. Labels and names do nothing.
    ///
    /// # Safety
    ///
    /// - The objects must belong together, the instance must have been made for Vulkan 1.2 or later, and
    ///   `created_with` must be what made the device, with its pointers still valid.
    /// - They must outlive the result, its clones and its resources.
    /// - No other thread may use the queue during a call on any of those, or while one is dropped.
    pub unsafe fn adopt(raw: RawDevice, created_with: &vk::DeviceCreateInfo<'_>) -> Result<Self, Error> {
        let RawDevice { entry, instance, physical_device, device, queue_family, queue } = raw;
        let instance = Instance::borrowed(entry, instance);
        // SAFETY: the caller vouches for the handle and the pointers.
        let (adapter, features) =
            unsafe { (Adapter::new(&instance, physical_device)?, Features::enabled_by(created_with)) };
        let family = adapter.families.get(queue_family as usize);
        if !family.is_some_and(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE)) {
            return Err(Error::argument(format_args!("queue family {queue_family} can't compute; pass one that can")));
        }
        let settings = Settings { cache_folder: default_cache_folder(), ..Settings::default() };
        Self::over(Context::adopt(instance, adapter, device, (queue_family, queue), features, settings)?)
    }

    /// Its Vulkan objects, which live as long as it does.
    ///
    /// # Panics
    ///
    /// On the simulator, which has none.
    pub fn raw(&self) -> RawDevice {
        let Context { instance, adapter, device, family, queue, .. } = &**self.context();
        RawDevice::new(instance.entry.clone(), instance.raw.clone(), adapter.physical, device.clone(), *family, *queue)
    }

    /// Records a dispatch into the caller's command buffer. It binds a pipeline, set 0 and push constants there.
    ///
    /// The work that is queued so far is submitted, with the barriers and the changes of layout that the dispatch
    /// needs after it. No barrier goes into `commands`.
    ///
    /// # Safety
    ///
    /// - `commands` must be recording, outside a render pass, and be submitted to this device's queue.
    /// - The caller must order the dispatch among its own commands, and other dispatches that it has recorded. To read
    ///   the results or call [`Recorded::finish`], it must end with a barrier to the host, and wait.
    /// - Until `commands` has run or been discarded, the result and the call's buffers and images must stay alive, and
    ///   the runtime must be given no other work on them but `record`.
    pub unsafe fn record(
        &self,
        commands: vk::CommandBuffer,
        grid: impl Grid,
        call: ComputeCall<'_>,
    ) -> Result<Recorded, Error> {
        self.require_vulkan("`record`")?;
        let context = self.context();
        let mut scratch = Scratch::default();
        call.0.over(grid, |call, groups| {
            call.check(self)?;
            let Some(pieces) = Pieces::new(self.limits(), call, groups)? else { return Ok(()) };
            let (mut state, pipeline) = self.compute_pipeline(call, &pieces.launch())?;
            let State { queue, bindings, .. } = &mut *state;
            let mut recorder = queue.recorder()?;
            bindings.gather((context, &mut scratch, recorder.hazards), &pipeline, &[call], Blame::default())?;
            pieces.reserve(context, &mut scratch, call.twin)?;
            recorder.prepare(&bindings.uses);
            queue.submit()?;
            // SAFETY: the caller vouches for the command buffer, and keeps the scratch and the arguments.
            unsafe {
                context.device.cmd_bind_pipeline(commands, pipeline.point, pipeline.handle);
                pieces.record((context, &mut scratch), (bindings, commands), &pipeline, call).map(drop)
            }
        })?;
        Ok(Recorded { scratch, gpu: self.clone() })
    }
}

impl Recorded {
    /// Once the dispatch has run: prints what it printed, and returns its panic.
    pub fn finish(mut self) -> Result<(), Error> {
        self.gpu.lock()?.queue.confirm()?;
        let mut inbox = Inbox::default();
        self.scratch.reports.deliver(&mut inbox);
        inbox.take_all().open()
    }
}

impl<T> Buffer<T> {
    /// Its handle, and the bytes that its elements take there.
    ///
    /// It can be a storage, uniform, vertex, index or indirect buffer, and either end of a copy. The runtime doesn't
    /// see other work on it: call [`Device::finish`] before, and wait for that work after.
    ///
    /// The handle may change when a part from [`slice_mut`](Self::slice_mut) is swapped or replaced.
    ///
    /// # Panics
    ///
    /// If that has left the buffer without its elements, and on the simulator.
    #[track_caller]
    pub fn raw(&self) -> vk::DescriptorBufferInfo {
        let span = self.span().intact().expect("the buffer has no elements to give");
        vk::DescriptorBufferInfo { buffer: *span.storage.handle, offset: span.offset(), range: span.bytes() }
    }
}

impl<F: Format, D: Dimension> Image<F, D> {
    /// Its handle, a view of all of it, and the layout in which the work queued so far leaves it.
    ///
    /// The runtime doesn't see other work on it: call [`Device::finish`] before, restore the layout, and wait.
    ///
    /// # Panics
    ///
    /// On the simulator.
    pub fn raw(&self) -> (vk::Image, vk::ImageView, vk::ImageLayout) {
        let image = &self.any;
        (*image.handle, *image.view, image.device.lock_even_if_lost().queue.hazards[image.id].layout)
    }
}

impl fmt::Debug for RawDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawDevice")
            .field("device", &self.device.handle())
            .field("queue", &self.queue)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorded").finish_non_exhaustive()
    }
}
