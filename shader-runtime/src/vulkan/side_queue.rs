//! Copies a buffer to the host on a second queue. On the main one, the copy would end only after all that came before it.

use ash::vk;

use super::driver::Owned;
use crate::{Device, Error};

impl Device {
    /// Returns when the host can read the target.
    ///
    /// # Safety
    ///
    /// The device must have a side queue, and the region must lie inside two of its buffers. No other work may write
    /// the source's bytes or use the target until this returns.
    pub(super) unsafe fn copy_aside(
        &self,
        source: vk::Buffer,
        target: vk::Buffer,
        region: vk::BufferCopy,
    ) -> Result<(), Error> {
        let (context, device) = (self.context(), &self.context().device);
        let (family, queue) = context.side_queue.expect("the caller has looked for one");
        let for_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST);
        // SAFETY: the pool is new and of the queue's family, with which the buffers are shared. The device's lock is the
        // right to both queues. The pool and the fence outlive the wait.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = Owned::new(context, device.create_command_pool(&info, None))?;
            let fence = Owned::new(context, device.create_fence(&Default::default(), None))?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            device.cmd_copy_buffer(commands[0], source, target, &[region]);
            device.cmd_pipeline_barrier(commands[0], from, to, Default::default(), &[for_host], &[], &[]);
            device.end_command_buffer(commands[0])?;

            let mut state = self.lock()?;
            let submitted = device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&commands)], *fence);
            state.queue.notice(submitted)?;
            drop(state);
            let waited = device.wait_for_fences(&[*fence], true, u64::MAX);
            self.lock()?.queue.survive(waited)
        }
    }
}
