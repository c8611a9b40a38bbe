//! The dispatches by hand, with the runtime's binds and barriers, in one command buffer.

use std::time::Instant;

use shader_runtime::Device;
use shader_runtime::ash::{self, khr, vk};
use shader_workloads::raw::Raw;

use super::{LEN, Lap, advance};
use crate::Result;

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

pub struct Peer {
    raw: Raw,
    pusher: khr::push_descriptor::Device,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Peer {
    pub fn new(gpu: &Device) -> Result<Self> {
        let raw = Raw::new(gpu)?;
        let pusher = raw.pusher()?;
        let slot = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE).descriptor_count(1);
        let slots = [0, 1].map(|binding| slot.binding(binding).stage_flags(STAGE));
        let pushed = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
        let info = vk::DescriptorSetLayoutCreateInfo::default().flags(pushed).bindings(&slots);
        // SAFETY: the runtime turns the extension on where there is one, and the layout is what `SPIRV` declares.
        unsafe {
            let set = raw.device.create_descriptor_set_layout(&info, None)?;
            let sets = [raw.keep(set, ash::Device::destroy_descriptor_set_layout)];
            let ranges = [vk::PushConstantRange::default().stage_flags(STAGE).size(4)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
            let (layout, stage) = (raw.layout(&info)?, raw.stage(STAGE, advance::SPIRV, c"advance")?);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let made = raw.device.create_compute_pipelines(Default::default(), &[info], None);
            let pipeline = raw.keep(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline);
            Ok(Self { pusher, raw, layout, pipeline })
        }
    }

    pub fn lap(&self, gpu: &Device, count: u32) -> Result<Lap> {
        let buffers = [gpu.zeros::<u32>(LEN)?, gpu.zeros(LEN)?];
        gpu.finish()?;
        let mut bound = buffers.each_ref().map(|buffer| [buffer.raw()]);
        let (point, compute) = (vk::PipelineBindPoint::COMPUTE, vk::PipelineStageFlags::COMPUTE_SHADER);
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::SHADER_READ | vk::AccessFlags::SHADER_WRITE)];
        let (start, mut recorded) = (Instant::now(), Default::default());
        // SAFETY: each dispatch has its buffers and its constant, and waits for the one before.
        unsafe {
            self.raw.run(|device, commands| {
                device.cmd_bind_pipeline(commands, point, self.pipeline);
                for turn in 0..count {
                    let write = vk::WriteDescriptorSet::default().descriptor_type(STORAGE);
                    let writes = [0, 1].map(|at| write.dst_binding(at).buffer_info(&bound[at as usize]));
                    device.cmd_pipeline_barrier(commands, compute, compute, Default::default(), &barrier, &[], &[]);
                    device.cmd_push_constants(commands, self.layout, STAGE, 0, &turn.to_ne_bytes());
                    self.pusher.cmd_push_descriptor_set(commands, point, self.layout, 0, &writes);
                    device.cmd_dispatch(commands, 1, 1, 1);
                    bound.swap(0, 1);
                }
                recorded = start.elapsed();
            })
        }?;
        let seconds = [recorded, start.elapsed()].map(|it| it.as_secs_f64());
        Ok(Lap { seconds, output: buffers[count as usize % 2].to_vec()? })
    }
}
