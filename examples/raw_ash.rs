//! Runs a shader with nothing but ash, its `SPIRV` and its `LAYOUT`: `cargo run --example raw_ash [LENGTH]`.
//!
//! This is what an engine with a Vulkan device of its own does. To stay short, it leaks Vulkan objects on an error.

mod support;

use shader_runtime::ash::{self, vk};
use shader_runtime::glam::UVec3;
use shader_runtime::{BindingKind, shader};
use support::Result;

#[shader(compute, workgroup_size(64))]
fn ramp(#[builtin(global_invocation_id)] id: UVec3, start: f32, slope: f32, x: &[f32], y: &mut [f32]) {
    if let Some(y) = y.get_mut(id.x as usize) {
        *y = start + slope * x[id.x as usize];
    }
}

/// The engine's device. Its handles are alive, and nothing else is using its queue.
struct Engine {
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue_family: u32,
}

/// A storage buffer that the host can reach.
struct HostBuffer {
    handle: vk::Buffer,
    memory: vk::DeviceMemory,
    mapped: *mut f32,
}

impl Engine {
    fn buffer(&self, data: &[f32]) -> Result<HostBuffer> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        // Vulkan has no empty buffers.
        let info = vk::BufferCreateInfo::default().size(size_of_val(data).max(4) as u64).usage(usage);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory has the type and the size that the buffer asks for, so it has room for `data`.
        unsafe {
            let handle = self.device.create_buffer(&info, None)?;
            let needs = self.device.get_buffer_memory_requirements(handle);
            let suits = |&i: &u32| {
                needs.memory_type_bits & (1 << i) != 0
                    && self.memory.memory_types[i as usize].property_flags.contains(flags)
            };
            let kind = (0..self.memory.memory_type_count).find(suits).ok_or("no memory is visible to the host")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let memory = self.device.allocate_memory(&info, None)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<f32>();
            mapped.copy_from(data.as_ptr(), data.len());
            Ok(HostBuffer { handle, memory, mapped })
        }
    }

    /// Records commands, submits them, and waits until the host can read what their shaders wrote.
    ///
    /// # Safety
    ///
    /// `record` must record valid commands.
    unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result {
        let device = &self.device;
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        // SAFETY: the pool is of the queue's family, and outlives the work.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            record(commands);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[to_host], &[], &[]);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(self.queue_family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            device.destroy_command_pool(pool, None);
        }
        Ok(())
    }

    fn ramp(&self, start: f32, slope: f32, x: &[f32]) -> Result<Vec<f32>> {
        let (device, layout) = (&self.device, ramp::LAYOUT);
        let (stage, storage) = (vk::ShaderStageFlags::COMPUTE, vk::DescriptorType::STORAGE_BUFFER);

        // `LAYOUT` lists the buffers and the values in the order of the parameters.
        let buffers = [self.buffer(x)?, self.buffer(&vec![0.0; x.len()])?];
        let slot = |binding: &shader_runtime::Binding| {
            assert!(binding.set == 0 && matches!(binding.kind, BindingKind::StorageBuffer { .. }));
            let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.binding).stage_flags(stage);
            slot.descriptor_type(storage).descriptor_count(binding.count)
        };
        let slots: Vec<_> = layout.bindings.iter().map(slot).collect();
        let push_size = layout.values.iter().map(|value| value.offset + value.size).max().unwrap_or(0);
        let push_ranges = [vk::PushConstantRange::default().stage_flags(stage).size(push_size)];
        let name = std::ffi::CString::new(layout.entry_point)?;
        let groups = x.len().div_ceil(ramp::WORKGROUP_SIZE[0] as usize) as u32;

        // SAFETY: `SPIRV` is valid and stays inside its buffers, the layouts are the ones that it declares, `main`
        // keeps the grid within Vulkan's least limit, and nothing is read or destroyed until the work is done.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&push_ranges);
            let pipeline_layout = device.create_pipeline_layout(&info, None)?;
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(ramp::SPIRV), None)?;
            let entry = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(&name);
            let info = vk::ComputePipelineCreateInfo::default().stage(entry).layout(pipeline_layout);
            let pipeline =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|it| it.1)?[0];

            let sizes = [vk::DescriptorPoolSize { ty: storage, descriptor_count: slots.len() as u32 }];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let sets = device.allocate_descriptor_sets(&info)?;
            for (slot, buffer) in slots.iter().zip(&buffers) {
                let whole = [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).dst_binding(slot.binding);
                device.update_descriptor_sets(&[write.descriptor_type(storage).buffer_info(&whole)], &[]);
            }

            self.submit(|commands| {
                let compute = vk::PipelineBindPoint::COMPUTE;
                device.cmd_bind_pipeline(commands, compute, pipeline);
                device.cmd_bind_descriptor_sets(commands, compute, pipeline_layout, 0, &sets, &[]);
                for (place, value) in layout.values.iter().zip([start, slope]) {
                    device.cmd_push_constants(commands, pipeline_layout, stage, place.offset, &value.to_ne_bytes());
                }
                device.cmd_dispatch(commands, groups, 1, 1);
            })?;
            let y = std::slice::from_raw_parts(buffers[1].mapped, x.len()).to_vec();

            device.destroy_descriptor_pool(pool, None);
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
            device.destroy_pipeline_layout(pipeline_layout, None);
            device.destroy_descriptor_set_layout(set_layouts[0], None);
            for buffer in buffers {
                device.destroy_buffer(buffer.handle, None);
                device.free_memory(buffer.memory, None);
            }
            Ok(y)
        }
    }
}

fn run(engine: &Engine, len: usize) -> Result {
    let x: Vec<f32> = (0..len).map(|i| i as f32).collect();
    let mut want = vec![0.0; len];
    ramp::run_on_cpu(len, 7.0, 0.3, &x, &mut want);
    support::ensure(engine.ramp(7.0, 0.3, &x)? == want, "the GPU and the CPU disagree")?;
    println!("The GPU and the CPU agree on all {len} elements");
    Ok(())
}

fn main() -> Result {
    // Vulkan promises only 65,535 workgroups along an axis.
    let len = support::argument(1, "the number of elements", 1_000_000, 0..=65_535 * ramp::WORKGROUP_SIZE[0] as usize)?;
    // SAFETY: the system's loader is trusted, and each object is destroyed after those that were made from it.
    unsafe {
        let entry = ash::Entry::load().map_err(|error| format!("there is no Vulkan loader: {error}"))?;
        // SPIR-V 1.3, the default, needs Vulkan 1.1.
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let instance = entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None);
        let instance = instance.map_err(|error| format!("there is no Vulkan driver: {error}"))?;
        let can_compute = |physical| {
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
            let version = instance.get_physical_device_properties(physical).api_version;
            (version >= vk::API_VERSION_1_1).then_some((physical, family as u32))
        };
        let found = instance.enumerate_physical_devices()?.into_iter().find_map(can_compute);
        let (physical, queue_family) = found.ok_or("there is no Vulkan 1.1 device")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let device =
            instance.create_device(physical, &vk::DeviceCreateInfo::default().queue_create_infos(&queues), None)?;

        let engine = Engine { device, memory: instance.get_physical_device_memory_properties(physical), queue_family };
        run(&engine, len)?;
        engine.device.destroy_device(None);
        instance.destroy_instance(None);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn runs_clean_under_the_validation_layers() -> Result {
        validate(ramp::SPIRV);
        let gpu = gpu();
        let raw = gpu.raw();
        // SAFETY: the physical device is this instance's.
        let memory = unsafe { raw.instance.get_physical_device_memory_properties(raw.physical_device) };
        let engine = Engine { device: raw.device, memory, queue_family: raw.queue_family };
        LENGTHS.into_iter().try_for_each(|len| run(&engine, len))
    }
}
