//! The peer of `sort_pairs`.

use pollster::block_on;
use shader_workloads::Result;
use shader_workloads::timing::seconds;
use wgpu_sort::utils::{download_buffer, upload_to_buffer};
use wgpu_sort::{GPUSorter, SortBuffers};

pub struct Sorter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    sorter: GPUSorter,
    buffers: SortBuffers,
}

impl Sorter {
    pub fn new(gpu: &shader_runtime::Device, len: usize) -> Result<Self> {
        let adapters = wgpu::Instance::default().enumerate_adapters(wgpu::Backends::VULKAN);
        let adapter =
            adapters.into_iter().find(|it| it.get_info().name == gpu.name()).ok_or("wgpu lacks the device")?;
        let description = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = block_on(adapter.request_device(&description, None))?;
        let sorter = GPUSorter::new(&device, gpu.info().subgroup_size);
        let buffers = sorter.create_sort_buffers(&device, u32::try_from(len)?.try_into()?);
        Ok(Self { device, queue, sorter, buffers })
    }

    /// Returns the seconds that the sort alone takes, and the sorted values.
    pub fn sort(&self, keys: &[u32], values: &[u32]) -> Result<(f64, Vec<u32>)> {
        self.run(|encoder| {
            upload_to_buffer(encoder, self.buffers.keys(), &self.device, keys);
            upload_to_buffer(encoder, self.buffers.values(), &self.device, values);
        })?;
        let time = seconds(|| self.run(|encoder| self.sorter.sort(encoder, &self.queue, &self.buffers, None)))?;
        Ok((time, block_on(download_buffer(self.buffers.values(), &self.device, &self.queue, ..))))
    }

    fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::Maintain::Wait);
        Ok(())
    }
}
