//! Puts commands into the open batch, behind the barriers that they need.

use std::sync::Arc;

use ash::vk;

use super::batch::Batch;
use super::hazards::{Barrier, Hazards};
use super::{Event, Trace, Use};
use crate::vulkan::driver::Context;

/// The open batch. While this exists, the device is locked and the command buffer is recording.
pub struct Recorder<'q> {
    pub context: &'q Arc<Context>,
    pub batch: &'q mut Batch,
    pub hazards: &'q mut Hazards,
    pub trace: &'q mut Trace,
    pub(super) serial: u64,
}

impl Recorder<'_> {
    /// Readies the command buffer for a command outside a render pass that makes these uses.
    #[inline]
    pub fn prepare(&mut self, uses: &[Use]) -> vk::CommandBuffer {
        self.end_pass();
        let barrier = self.hazards.barrier_for(uses);
        let mut transitions = Vec::new();
        self.hazards.record(barrier, uses, self.serial, |tracked, layout| {
            let (image, aspect) = tracked.image.expect("only an image has a layout");
            transitions.push(transition(image, aspect, tracked.layout, layout));
        });
        if barrier.is_needed() && !self.context.settings.omit_barriers {
            let ((from, _, written), (to, reads, writes)) = (barrier.from.scope(), barrier.to.scope());
            let from = if from.is_empty() { vk::PipelineStageFlags::TOP_OF_PIPE } else { from };
            self.barrier((from, written), (to, reads | writes), &mut transitions);
            self.trace.push(|| Event::Barrier { from: barrier.from.iter().collect(), to: barrier.to.iter().collect() });
        }
        self.batch.commands
    }

    /// Readies it for one more draw in the given render pass, if that is still open and the draw needs no barrier.
    pub fn continue_pass(&mut self, pass: u64, uses: &[Use]) -> bool {
        let continues = self.batch.state.pass == Some(pass) && !self.hazards.barrier_for(uses).is_needed();
        if continues {
            self.hazards.record(Barrier::default(), uses, self.serial, |_, _| {});
        }
        continues
    }

    #[inline]
    pub fn end_pass(&mut self) {
        if self.batch.state.pass.take().is_some() {
            // SAFETY: a render pass has begun.
            unsafe { self.context.device.cmd_end_render_pass(self.batch.commands) };
        }
    }

    /// Records a barrier, outside a render pass.
    #[inline]
    pub fn barrier(
        &mut self,
        (from, written): (vk::PipelineStageFlags, vk::AccessFlags),
        (to, accessed): (vk::PipelineStageFlags, vk::AccessFlags),
        images: &mut [vk::ImageMemoryBarrier<'_>],
    ) {
        let memory = [vk::MemoryBarrier::default().src_access_mask(written).dst_access_mask(accessed)];
        for image in &mut *images {
            (image.src_access_mask, image.dst_access_mask) = (written, accessed);
        }
        let device = &self.context.device;
        let commands = self.batch.commands;
        // SAFETY: no render pass is open, the accesses belong to their stages, and the images are alive.
        unsafe { device.cmd_pipeline_barrier(commands, from, to, Default::default(), &memory, &[], images) };
    }

    #[inline]
    pub fn bind(&mut self, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        if std::mem::replace(&mut self.batch.state.pipeline, pipeline) != pipeline {
            // SAFETY: pipelines live as long as the queue.
            unsafe { self.context.device.cmd_bind_pipeline(self.batch.commands, point, pipeline) };
        }
    }
}

/// A change of a whole image's layout.
pub fn transition(
    image: vk::Image,
    aspect: vk::ImageAspectFlags,
    from: vk::ImageLayout,
    to: vk::ImageLayout,
) -> vk::ImageMemoryBarrier<'static> {
    vk::ImageMemoryBarrier::default()
        .image(image)
        .subresource_range(whole(aspect))
        .old_layout(from)
        .new_layout(to)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
}

/// Every level and layer.
pub fn whole(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .level_count(vk::REMAINING_MIP_LEVELS)
        .layer_count(vk::REMAINING_ARRAY_LAYERS)
}
