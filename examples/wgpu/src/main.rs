//! Runs a `#[shader]` function under wgpu: in this folder, `cargo run [LENGTH]`.
//!
//! `shader-runtime` has its default features off, so it gives `SPIRV`, `LAYOUT` and `run_on_cpu`, and no Vulkan.

#[cfg(test)]
mod reader;

use std::error::Error;

use shader_runtime::prelude::*;
use wgpu::util::DeviceExt;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[shader(compute, workgroup_size(64))]
fn saxpy(#[builtin(global_invocation_id)] id: UVec3, a: f32, x: &[f32], y: &mut [f32]) {
    let i = id.x as usize;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

/// By-value parameters are push constants, which wgpu calls immediates.
fn open(more_features: wgpu::Features) -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    println!("Running on {}", adapter.get_info().name);
    Ok(pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: wgpu::Features::IMMEDIATES | more_features,
        required_limits: wgpu::Limits { max_immediate_size: 128, ..Default::default() },
        ..Default::default()
    }))?)
}

fn load(device: &wgpu::Device, words: &[u32]) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::SpirV(words.into()),
    })
}

fn on_gpu(device: &wgpu::Device, queue: &wgpu::Queue, a: f32, x: &[f32], y: &[f32]) -> Result<Vec<f32>> {
    // wgpu can't bind an empty buffer.
    if y.is_empty() {
        return Ok(Vec::new());
    }
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &load(device, saxpy::SPIRV),
        entry_point: Some(saxpy::LAYOUT.entry_point),
        compilation_options: Default::default(),
        cache: None,
    });

    let buffer = |data: &[f32], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(data),
            usage,
        })
    };
    let buffers = [x, y].map(|data| buffer(data, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC));
    let result = buffer(y, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    // `LAYOUT` lists the buffers in the order of the parameters.
    let entries: Vec<_> = std::iter::zip(saxpy::LAYOUT.bindings, &buffers)
        .map(|(slot, buffer)| wgpu::BindGroupEntry { binding: slot.binding, resource: buffer.as_entire_binding() })
        .collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_immediates(saxpy::LAYOUT.values[0].offset, &a.to_ne_bytes());
    pass.dispatch_workgroups((y.len() as u32).div_ceil(saxpy::WORKGROUP_SIZE[0]), 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&buffers[1], 0, &result, 0, result.size());
    queue.submit([encoder.finish()]);

    // If the mapping fails, `get_mapped_range` says so.
    result.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::cast_slice(&result.get_mapped_range(..)?).to_vec())
}

fn run(device: &wgpu::Device, queue: &wgpu::Queue, len: usize) -> Result {
    // wgpu lets the driver fuse a multiplication and an addition. These numbers are exact either way.
    let x: Vec<f32> = (0..len).map(|i| (i % 1000) as f32).collect();
    let mut y = vec![1.0; len];
    let got = on_gpu(device, queue, 2.5, &x, &y)?;
    saxpy::run_on_cpu(len, 2.5, &x, &mut y);
    if got != y {
        return Err("the GPU and the CPU disagree".into());
    }
    println!("The GPU and the CPU agree on all {len} elements");
    Ok(())
}

fn main() -> Result {
    let most = (wgpu::Limits::default().max_compute_workgroups_per_dimension * saxpy::WORKGROUP_SIZE[0]) as usize;
    let len = std::env::args().nth(1).map_or(Some(1_000_000), |text| text.parse().ok());
    let len = len.filter(|&len| len <= most).ok_or(format!("expected the number of elements, from 0 to {most}"))?;
    let (device, queue) = open(wgpu::Features::empty())?;
    run(&device, &queue, len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_cpu_at_any_length() -> Result {
        let (device, queue) = open(wgpu::Features::empty())?;
        [0, 1, 63, 64, 65, 70_001].into_iter().try_for_each(|len| run(&device, &queue, len))
    }
}
