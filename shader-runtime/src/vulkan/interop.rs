//! Working beside another Vulkan program.

use std::fmt;

use ash::vk;

use super::buffer::Place;
use super::compute::Pieces;
use super::device::State;
use super::driver::{Adapter, Context, Features, Instance, Settings, default_cache_folder};
use super::graphics::Framebuffer;
use super::queue::{Inbox, Scratch};
use super::shader::{Blame, Call, keep_general};
use super::storage::Storage;
use crate::dimension::Dimension;
use crate::format::Format;
use crate::{Buffer, ComputeCall, Device, DeviceCopy, Error, Grid, Image};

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

/// What a dispatch or a pass in the caller's command buffer needs until it has run: its uniforms, its descriptors and the
/// room for its reports. [`Device::record`] and [`Pass::record`](crate::Pass::record) make it.
#[must_use = "keep this until the command buffer has run"]
pub struct Recorded {
    pub(crate) scratch: Scratch,
    pub(crate) framebuffers: Vec<Framebuffer>,
    pub(crate) buffers: Vec<Buffer<u32>>,
    pub(crate) gpu: Device,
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
    /// needs after it. Its images are left in the general layout. No barrier goes into `commands`.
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
        let mut recorded = Recorded::new(self);
        // SAFETY: the caller vouches for the command buffer.
        call.0.over(grid, |call, groups| unsafe { recorded.dispatch(commands, call, groups, Blame::default()) })?;
        Ok(recorded)
    }
}

impl Recorded {
    pub(crate) fn new(gpu: &Device) -> Self {
        Self { scratch: Scratch::default(), framebuffers: Vec::new(), buffers: Vec::new(), gpu: gpu.clone() }
    }

    /// # Safety
    ///
    /// As for [`Device::record`].
    pub(crate) unsafe fn dispatch(
        &mut self,
        commands: vk::CommandBuffer,
        call: Call<'_>,
        groups: [u32; 3],
        blame: Blame<'_>,
    ) -> Result<(), Error> {
        let Self { gpu, scratch, .. } = self;
        let context = gpu.context();
        call.check(gpu)?;
        let Some(pieces) = Pieces::new(gpu.limits(), call, groups)? else { return Ok(()) };
        let (mut state, pipeline) = gpu.compute_pipeline(call, &pieces.launch())?;
        let State { queue, bindings, .. } = &mut *state;
        let mut recorder = queue.recorder()?;
        // What is recorded next may store to an image that this samples, or draw to it, and can't change its layout.
        keep_general(recorder.hazards, &[call], |_| true);
        bindings.gather((context, scratch, recorder.hazards), &pipeline, &[call], blame)?;
        pieces.reserve(context, scratch, call.twin)?;
        recorder.prepare(&bindings.uses);
        queue.submit()?;
        // SAFETY: the caller vouches for the command buffer, and keeps the scratch and the arguments.
        unsafe {
            context.device.cmd_bind_pipeline(commands, pipeline.point, pipeline.handle);
            pieces.record((context, scratch), (bindings, commands), &pipeline, call).map(drop)
        }
    }

    /// Once the work has run: prints what it printed, and returns its panic.
    pub fn finish(mut self) -> Result<(), Error> {
        self.gpu.lock()?.queue.confirm()?;
        let mut inbox = Inbox::default();
        self.scratch.reports.deliver(&mut inbox);
        inbox.take_all().open()
    }
}

impl<T: DeviceCopy> Buffer<T> {
    /// Stands for a part of an engine's buffer, which it never destroys. The part must start where a storage buffer can
    /// be bound, and its bytes must be whole `T`s and whole words.
    ///
    /// # Safety
    ///
    /// - The buffer must be of this device, be bound to memory, and have that part.
    /// - It must have the usage `STORAGE_BUFFER`, even for vertices or commands. To be indices it also needs
    ///   `INDEX_BUFFER`, to be read or copied `TRANSFER_SRC`, and to be written, filled or copied to `TRANSFER_DST`.
    /// - It must outlive the result and the work that is queued on that, and no other `Buffer` may stand for the same
    ///   bytes meanwhile.
    /// - The engine must order its own work on it before and after the runtime's, as for [`raw`](Self::raw).
    pub unsafe fn from_raw(gpu: &Device, part: vk::DescriptorBufferInfo) -> Result<Self, Error> {
        gpu.require_vulkan("`from_raw`")?;
        let (vk::DescriptorBufferInfo { offset, range, .. }, stride) = (part, size_of::<T>());
        let alignment = gpu.limits().min_storage_buffer_offset_alignment.max(4);
        if !offset.is_multiple_of(alignment) {
            return Err(Error::argument(format_args!(
                "the engine's buffer can't be bound from byte {offset}; start at a multiple of {alignment}"
            )));
        }
        let is_whole = stride > 0 && range.is_multiple_of(stride as u64) && range.is_multiple_of(4);
        let Some(len) = range.checked_div(stride as u64).filter(|_| is_whole).and_then(|len| len.try_into().ok())
        else {
            return Err(Error::argument(format_args!(
                "{range} bytes of the engine's buffer are not whole words and whole elements of {stride} bytes; give the range in bytes"
            )));
        };
        let storage = Storage::borrowed(gpu, part)?.into();
        Ok(Self::at(Place { storage, first: 0, len, stride, fault: None }))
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
        self.any.raw()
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
