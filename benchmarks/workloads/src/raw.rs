//! Hand-written Vulkan on the runtime's own device, as the peer of what the runtime does.

use std::cell::RefCell;
use std::ffi::CStr;

use shader_runtime::Device;
use shader_runtime::ash::{self, khr, vk};

use crate::Result;

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// One command buffer, and the objects that were made through this. The runtime must be idle while it runs anything.
pub struct Raw {
    pub device: ash::Device,
    pub instance: ash::Instance,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    cleanups: RefCell<Vec<Cleanup>>,
    gpu: Device,
}

impl Raw {
    pub fn new(gpu: &Device) -> Result<Self> {
        gpu.finish()?;
        let raw = gpu.raw();
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(raw.queue_family);
        // SAFETY: the handles belong together, and the pool is of the queue's family.
        let (memory, pool, commands) = unsafe {
            let pool = raw.device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let memory = raw.instance.get_physical_device_memory_properties(raw.physical_device);
            (memory, pool, raw.device.allocate_command_buffers(&info)?[0])
        };
        let (device, instance, queue, cleanups) = (raw.device, raw.instance, raw.queue, RefCell::default());
        let raw = Self { device, instance, memory, queue, pool, commands, cleanups, gpu: gpu.clone() };
        raw.keep(pool, ash::Device::destroy_command_pool);
        Ok(raw)
    }

    /// Destroys a new object of this device when this is dropped.
    pub fn keep<T: Copy + 'static>(&self, object: T, destroy: Destroy<T>) -> T {
        // SAFETY: all work has been waited for by then, and newer objects go first.
        self.cleanups.borrow_mut().push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    /// The functions of `VK_KHR_push_descriptor`, which the runtime turns on where there is one.
    pub fn pusher(&self) -> Result<khr::push_descriptor::Device> {
        // SAFETY: the physical device is this instance's.
        let extensions =
            unsafe { self.instance.enumerate_device_extension_properties(self.gpu.raw().physical_device) }?;
        if !extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(khr::push_descriptor::NAME)) {
            return Err("this suite needs VK_KHR_push_descriptor".into());
        }
        Ok(khr::push_descriptor::Device::new(&self.instance, &self.device))
    }

    /// `words` are a valid module with this entry point.
    pub fn stage<'n>(
        &self,
        stage: vk::ShaderStageFlags,
        words: &[u32],
        entry_point: &'n CStr,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'n>> {
        // SAFETY: the module is valid.
        let module =
            unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) }?;
        let module = self.keep(module, ash::Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(entry_point))
    }

    pub fn layout(&self, info: &vk::PipelineLayoutCreateInfo<'_>) -> Result<vk::PipelineLayout> {
        // SAFETY: the set layouts are this device's.
        Ok(self.keep(unsafe { self.device.create_pipeline_layout(info, None) }?, ash::Device::destroy_pipeline_layout))
    }

    /// A buffer to copy to and from, and its mapping if `flags` ask for one. `None` if no memory has them.
    pub fn buffer(&self, size: usize, flags: vk::MemoryPropertyFlags) -> Result<Option<(vk::Buffer, *mut u8)>> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        // SAFETY: the memory has a type and the size that the new buffer asks for.
        unsafe {
            let buffer =
                self.device.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
            let needs = self.device.get_buffer_memory_requirements(self.keep(buffer, ash::Device::destroy_buffer));
            let suits = |&index: &u32| {
                needs.memory_type_bits & 1 << index != 0
                    && self.memory.memory_types[index as usize].property_flags.contains(flags)
            };
            let Some(index) = (0..self.memory.memory_type_count).find(suits) else { return Ok(None) };
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = self.keep(self.device.allocate_memory(&info, None)?, ash::Device::free_memory);
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = match flags.contains(vk::MemoryPropertyFlags::HOST_VISIBLE) {
                true => self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast(),
                false => std::ptr::null_mut(),
            };
            Ok(Some((buffer, mapped)))
        }
    }

    /// Records commands, submits them, and waits until later work and the host can read what they wrote.
    ///
    /// # Safety
    ///
    /// The commands must be valid.
    pub unsafe fn run(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        let (device, commands) = (&self.device, self.commands);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let (from, to) = (Stages::ALL_COMMANDS, Stages::ALL_COMMANDS | Stages::HOST);
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the last run has been waited for, and nothing else is using the queue.
        unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            device.begin_command_buffer(commands, &begin)?;
            record(device, commands);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[barrier], &[], &[]);
            device.end_command_buffer(commands)?;
            device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            Ok(device.queue_wait_idle(self.queue)?)
        }
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
    }
}
