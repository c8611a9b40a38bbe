use wgpu::BufferUsages as Usages;
use wgpu::util::DeviceExt;

const SAXPY: &str = "
    @group(0) @binding(0) var<uniform> a: f32;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage, read_write> y: array<f32>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x < arrayLength(&y) { y[id.x] += a * x[id.x]; }
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let source = wgpu::ShaderSource::Wgsl(SAXPY.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |data: &[f32], usage| {
        let contents = bytemuck::cast_slice(data);
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let buffers = [
        buffer(&[2.0], Usages::UNIFORM),
        buffer(&[1.0; 1000], Usages::STORAGE),
        buffer(&[0.5; 1000], Usages::STORAGE | Usages::COPY_SRC),
    ];
    let result = buffer(&[0.0; 1000], Usages::MAP_READ | Usages::COPY_DST);
    let entries: Vec<_> = (0..)
        .zip(&buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        .collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1000u32.div_ceil(64), 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&buffers[2], 0, &result, 0, result.size());
    queue.submit([encoder.finish()]);
    result.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    assert_eq!(bytemuck::cast_slice::<u8, f32>(&result.get_mapped_range(..)?), [2.5; 1000]);
    Ok(())
}
