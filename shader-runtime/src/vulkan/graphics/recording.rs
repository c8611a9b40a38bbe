//! A pass that goes into an engine's command buffer.
//!
//! The engine may submit that at any later time, or never, so nothing in it may change a layout. Its images are put in the
//! general one beforehand, on the runtime's own queue.

use ash::vk;

use super::attachments::{Attachments, RenderPasses};
use crate::format::Format;
use crate::vulkan::queue::{Queue, Use};
use crate::vulkan::shader::{Bindings, Blame, Call, Pipeline, keep_general};
use crate::{Error, Pass, Recorded};

pub(super) struct Recording {
    pub commands: vk::CommandBuffer,
    pub recorded: Recorded,
    is_in_pass: bool,
    /// Whether a shader has stored anything since the last barrier.
    has_stored: bool,
}

impl<'a, F: Format> Pass<'a, F> {
    /// Has `draw` make this pass's draws in the caller's command buffer, and not on the runtime's queue. They go into
    /// render passes of their own, with a full barrier before and after. They bind pipelines, set 0, push constants and
    /// indices there, and set the dynamic state.
    ///
    /// The work that is queued so far is submitted, and leaves each image of the pass and its shaders in the general layout.
    ///
    /// # Safety
    ///
    /// - `commands` must be recording, outside a render pass, and be submitted to this device's queue. After an error it
    ///   must be discarded.
    /// - `draw` must return the pass that it is given, unless it fails, and record nothing into `commands` itself.
    /// - Until `commands` has run or been discarded, the result and the pass's buffers and images must stay alive, and the
    ///   runtime must be given no other work on them but `record`.
    pub unsafe fn record<G: Format>(
        mut self,
        commands: vk::CommandBuffer,
        draw: impl FnOnce(Self) -> Result<Pass<'a, G>, Error>,
    ) -> Result<Recorded, Error> {
        let gpu = self.inner.gpu;
        gpu.require_vulkan("`record`")?;
        self.inner.recording =
            Some(Recording { commands, recorded: Recorded::new(gpu), is_in_pass: false, has_stored: false });
        (self.inner.attachments.is_general, self.inner.checked) = (true, None);
        let mut pass = draw(self)?;
        pass.inner.end()?;
        let mut recording = pass.inner.recording.take().expect("`record` is given back the pass that it lent");
        recording.barrier();
        gpu.flush()?;
        Ok(recording.recorded)
    }
}

impl Recording {
    /// Ends any render pass, and has all that follows wait for all that came before.
    fn barrier(&mut self) {
        let (device, all) = (&self.recorded.gpu.context().device, vk::PipelineStageFlags::ALL_COMMANDS);
        let accessed = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let memory =
            vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(accessed);
        // SAFETY: the engine has vouched for the command buffer, in which only this begins render passes.
        unsafe {
            if std::mem::take(&mut self.is_in_pass) {
                device.cmd_end_render_pass(self.commands);
            }
            device.cmd_pipeline_barrier(
                self.commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                Default::default(),
                &[memory],
                &[],
                &[],
            );
        }
        self.has_stored = false;
    }

    pub fn dispatch(&mut self, call: Call<'_>, groups: [u32; 3], blame: Blame<'_>) -> Result<(), Error> {
        self.barrier();
        // SAFETY: the engine has vouched for the command buffer, and no render pass is open.
        unsafe { self.recorded.dispatch(self.commands, call, groups, blame) }
    }

    pub fn gather(
        &mut self,
        (queue, bindings): (&mut Queue, &mut Bindings),
        pipeline: &Pipeline,
        calls: &[Call<'_>],
        blame: Blame<'_>,
    ) -> Result<(), Error> {
        keep_general(&mut queue.hazards, calls, |_| true);
        let Recorded { gpu, scratch, .. } = &mut self.recorded;
        bindings.gather((gpu.context(), scratch, &mut queue.hazards), pipeline, calls, blame)
    }

    /// Makes sure that a render pass is open for a draw with these uses, and returns whether it is the last draw's.
    pub fn prepare_draw(
        &mut self,
        (queue, passes): (&mut Queue, &mut RenderPasses),
        attachments: &mut Attachments<'_>,
        uses: &[Use],
        has_same_attachments: bool,
    ) -> Result<bool, Error> {
        change_layouts(queue, uses)?;
        let stores = uses.iter().any(|used| used.write);
        let continues = self.is_in_pass && has_same_attachments && !stores && !self.has_stored;
        if !continues {
            self.begin_pass((queue, passes), attachments)?;
        }
        self.has_stored = stores;
        Ok(continues)
    }

    pub fn begin_pass(
        &mut self,
        (queue, passes): (&mut Queue, &mut RenderPasses),
        attachments: &mut Attachments<'_>,
    ) -> Result<(), Error> {
        change_layouts(queue, &Vec::from_iter(attachments.uses()))?;
        self.barrier();
        // SAFETY: no render pass is open, the attachments will be in their layouts, and the engine keeps the result.
        let framebuffer = unsafe { passes.begin_in(self.recorded.gpu.context(), self.commands, attachments) }?;
        self.recorded.framebuffers.push(framebuffer);
        self.is_in_pass = true;
        Ok(())
    }
}

fn change_layouts(queue: &mut Queue, uses: &[Use]) -> Result<(), Error> {
    if uses.iter().any(|used| queue.hazards[used.id].layout != used.layout) {
        queue.recorder()?.prepare(uses);
    }
    Ok(())
}
