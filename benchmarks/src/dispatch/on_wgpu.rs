//! The dispatches in one compute pass of wgpu, with two bind groups that are made beforehand.

use std::time::Instant;

use wgpu::BufferUsages as Usages;

use super::{LEN, Lap};
use crate::Result;

const ADVANCE: &str = "
    var<immediate> turn: u32;
    @group(0) @binding(0) var<storage> source: array<u32>;
    @group(0) @binding(1) var<storage, read_write> sink: array<u32>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        sink[id.x] = source[id.x ^ 1] * 3 + (turn ^ id.x);
    }";

pub struct Peer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
}

impl Peer {
    pub fn new(gpu: &shader_runtime::Device) -> Result<Self> {
        let adapters = pollster::block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::VULKAN));
        let adapter = adapters.into_iter().find(|adapter| adapter.get_info().name == gpu.name());
        let (device, queue) =
            pollster::block_on(adapter.ok_or("wgpu can't find the device")?.request_device(&wgpu::DeviceDescriptor {
                required_features: wgpu::Features::IMMEDIATES,
                required_limits: wgpu::Limits { max_immediate_size: 4, ..Default::default() },
                ..Default::default()
            }))?;
        let source = wgpu::ShaderSource::Wgsl(ADVANCE.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Ok(Self { device, queue, pipeline })
    }

    fn run(&self, commands: wgpu::CommandBuffer) -> Result {
        self.queue.submit([commands]);
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    pub fn lap(&self, count: u32) -> Result<Lap> {
        let (device, size) = (&self.device, LEN as u64 * 4);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let buffers = [(); 2].map(|()| buffer(Usages::STORAGE | Usages::COPY_SRC));
        let groups = [0, 1].map(|first| {
            let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[(first ^ binding) as usize].as_entire_binding(),
            });
            let layout = &self.pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        });

        let start = Instant::now();
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        for turn in 0..count {
            pass.set_bind_group(0, &groups[turn as usize % 2], &[]);
            pass.set_immediates(0, &turn.to_ne_bytes());
            pass.dispatch_workgroups(1, 1, 1);
        }
        drop(pass);
        // This is where wgpu calls the driver.
        let commands = encoder.finish();
        let recorded = start.elapsed();
        self.run(commands)?;
        let seconds = [recorded, start.elapsed()].map(|it| it.as_secs_f64());

        let (result, mut encoder) =
            (buffer(Usages::MAP_READ | Usages::COPY_DST), device.create_command_encoder(&Default::default()));
        encoder.copy_buffer_to_buffer(&buffers[count as usize % 2], 0, &result, 0, size);
        encoder.map_buffer_on_submit(&result, wgpu::MapMode::Read, .., drop);
        self.run(encoder.finish())?;
        let output = result.get_mapped_range(..)?.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect();
        Ok(Lap { seconds, output })
    }
}
