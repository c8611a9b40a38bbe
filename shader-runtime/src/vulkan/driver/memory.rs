//! Device memory, and buffers over it.

use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};

use super::{Adapter, Context, DeviceKind, Instance, Owned};
use crate::Error;
use crate::vulkan::error::Limit;
use crate::vulkan::lock;

/// What memory is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryUse {
    /// A user's buffer. It is mapped where the device shares the host's memory and caches.
    Data,
    Image,
    /// Mapped, and quick for the host to read and write: staging, and reports.
    Host,
    /// Mapped, and quick for a shader to read.
    Uniforms,
    /// Likewise, for a storage buffer.
    Tables,
    /// An acceleration structure, or what one is built from. It has an address.
    Rays,
}

pub(super) struct Heaps {
    allocator: Allocator,
    /// A bit for each memory type that is as good for the host as for the device.
    shared_types: u32,
    allocated: u64,
}

impl Heaps {
    pub fn new(
        instance: &Instance,
        adapter: &Adapter,
        device: &ash::Device,
        has_addresses: bool,
    ) -> Result<Self, Error> {
        use vk::MemoryPropertyFlags as Flags;
        let shared = Flags::DEVICE_LOCAL | Flags::HOST_VISIBLE | Flags::HOST_COHERENT | Flags::HOST_CACHED;
        let types = adapter.memory.memory_types_as_slice().iter().enumerate();
        let shared_types = types
            .filter(|(_, found)| adapter.info.kind != DeviceKind::Discrete && found.property_flags.contains(shared))
            .fold(0, |bits, (index, _)| bits | 1 << index);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: adapter.physical,
            debug_settings: Default::default(),
            buffer_device_address: has_addresses,
            allocation_sizes: AllocationSizes::new(64 << 20, 32 << 20).with_max_device_memblock_size(256 << 20),
        });
        Ok(Self { allocator: allocator.map_err(allocation_error)?, shared_types, allocated: 0 })
    }
}

fn allocation_error(error: AllocationError) -> Error {
    log::debug!("an allocation failed: {error}");
    match error {
        AllocationError::OutOfMemory => Error::OutOfMemory,
        AllocationError::FailedToMap(_) => Error::Vulkan(vk::Result::ERROR_MEMORY_MAP_FAILED),
        _ => Error::Vulkan(vk::Result::ERROR_UNKNOWN),
    }
}

impl Context {
    /// The most that one buffer or image can take.
    pub fn allocation_limit(&self) -> Limit {
        let one = self.adapter.v11.max_memory_allocation_size;
        let heap = self.adapter.info.memory;
        let name = if one <= heap { "maxMemoryAllocationSize" } else { "its memory in bytes" };
        // No 32-bit host can map more.
        Limit::new(name, one.min(heap).min(isize::MAX as u64), "split the data into smaller pieces")
    }

    pub fn allocated_bytes(&self) -> u64 {
        lock(&self.heaps).allocated
    }
}

/// An allocation that is freed on drop.
pub struct Memory {
    allocation: Allocation,
    mapped: bool,
    context: Arc<Context>,
}

impl Memory {
    /// Allocates, and gives `bind` the memory and the offset.
    pub fn new(
        context: &Arc<Context>,
        mut requirements: vk::MemoryRequirements,
        usage: MemoryUse,
        bind: impl FnOnce(vk::DeviceMemory, u64) -> ash::prelude::VkResult<()>,
    ) -> Result<Self, Error> {
        context.allocation_limit().check(requirements.size, "an allocation")?;
        let mut heaps = lock(&context.heaps);
        if context.settings.memory_budget.is_some_and(|budget| heaps.allocated + requirements.size > budget) {
            return Err(Error::OutOfMemory);
        }
        let shared_types = requirements.memory_type_bits & heaps.shared_types;
        let location = match usage {
            MemoryUse::Data if shared_types != 0 && !context.settings.always_stage => {
                requirements.memory_type_bits = shared_types;
                MemoryLocation::GpuToCpu
            }
            MemoryUse::Data | MemoryUse::Image => MemoryLocation::GpuOnly,
            MemoryUse::Rays => {
                // No device asks more of any address that a build takes.
                requirements.alignment = requirements.alignment.max(256);
                MemoryLocation::GpuOnly
            }
            MemoryUse::Host => MemoryLocation::GpuToCpu,
            MemoryUse::Uniforms | MemoryUse::Tables => MemoryLocation::CpuToGpu,
        };
        let linear = usage != MemoryUse::Image;
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        let allocation = heaps.allocator.allocate(&description).map_err(allocation_error)?;
        heaps.allocated += allocation.size();
        drop(heaps);

        let memory = Self { allocation, mapped: location != MemoryLocation::GpuOnly, context: context.clone() };
        // SAFETY: the handle is only bound, within the allocation's own range.
        bind(unsafe { memory.allocation.memory() }, memory.allocation.offset())?;
        Ok(memory)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut heaps = lock(&self.context.heaps);
        heaps.allocated -= self.allocation.size();
        if let Err(error) = heaps.allocator.free(std::mem::take(&mut self.allocation)) {
            log::error!("device memory could not be freed: {error}");
        }
    }
}

/// A buffer with its memory, whose contents start undefined.
pub struct RawBuffer {
    pub handle: Owned<vk::Buffer>,
    pub size: u64,
    /// Absent in an engine's buffer.
    memory: Option<Memory>,
}

impl RawBuffer {
    /// The first `size` bytes of an engine's buffer.
    pub fn borrowed(context: &Arc<Context>, handle: vk::Buffer, size: u64) -> Self {
        Self { handle: Owned::borrowed(context, handle), size, memory: None }
    }

    /// `size` is above zero, and within the allocation limit.
    pub fn new(context: &Arc<Context>, size: u64, usage: MemoryUse) -> Result<Self, Error> {
        use vk::BufferUsageFlags as Flags;
        let storage = Flags::STORAGE_BUFFER | Flags::TRANSFER_SRC | Flags::TRANSFER_DST;
        let flags = match usage {
            MemoryUse::Uniforms => Flags::UNIFORM_BUFFER | Flags::STORAGE_BUFFER,
            MemoryUse::Tables => Flags::STORAGE_BUFFER,
            MemoryUse::Host => storage,
            MemoryUse::Rays => {
                let for_builds =
                    Flags::ACCELERATION_STRUCTURE_STORAGE_KHR | Flags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
                storage | for_builds | Flags::SHADER_DEVICE_ADDRESS
            }
            _ => storage | Flags::INDIRECT_BUFFER | Flags::INDEX_BUFFER | Flags::VERTEX_BUFFER | Flags::UNIFORM_BUFFER,
        };
        let device = &context.device;
        let mut info = vk::BufferCreateInfo::default().size(size).usage(flags);
        let families = [context.family, context.side_queue.map_or(context.family, |(family, _)| family)];
        if families[0] != families[1] && matches!(usage, MemoryUse::Data | MemoryUse::Host) {
            info = info.sharing_mode(vk::SharingMode::CONCURRENT).queue_family_indices(&families);
        }
        // SAFETY: the size is valid, and the new buffer is bound once, to memory that meets its requirements.
        unsafe {
            let handle = Owned::new(context, device.create_buffer(&info, None))?;
            let requirements = device.get_buffer_memory_requirements(*handle);
            let memory =
                Memory::new(context, requirements, usage, |memory, at| device.bind_buffer_memory(*handle, memory, at))?;
            Ok(Self { handle, size, memory: Some(memory) })
        }
    }

    /// Its first byte, if the host can reach it. The memory is coherent.
    pub fn mapped(&self) -> Option<NonNull<u8>> {
        self.memory.as_ref().filter(|memory| memory.mapped)?.allocation.mapped_ptr().map(NonNull::cast)
    }

    /// The first byte of a buffer whose use is always mapped.
    pub fn host(&self) -> *mut u8 {
        self.mapped().expect("the host's memory is mapped").as_ptr()
    }
}
