//! Draws that a shader has decided on.
//!
//! Vulkan takes such commands on trust, and one that reads past its indices is undefined behaviour. So a kernel first copies
//! them, with zeros in place of each that breaks a rule, and panics for that one. The device draws from the copy.

use ash::vk;

use super::checks::vertex_buffers;
use super::draw::Work;
use super::pass::Inner;
use crate::builtin_shaders::{DrawLimits, check_draws};
use crate::format::Format;
use crate::twin::SliceUsage;
use crate::vulkan::buffer::Span;
use crate::vulkan::compute::written_by;
use crate::vulkan::driver::Context;
use crate::vulkan::error::Limit;
use crate::vulkan::shader::{Blame, Call};
use crate::{
    Accepts, Buffer, BufferSlice, DrawCommand, DrawIndexedCommand, Error, FragmentCall, Index, Pass, VertexCall,
};

/// An indirect draw's buffers.
#[derive(Clone, Copy)]
pub(super) struct Commands<'a> {
    words: BufferSlice<'a, u32>,
    count: Option<BufferSlice<'a, u32>>,
    pub indices: Option<Span<'a>>,
}

impl Commands<'_> {
    /// The words of each.
    fn stride(self) -> usize {
        (if self.indices.is_some() { size_of::<DrawIndexedCommand>() } else { size_of::<DrawCommand>() }) / 4
    }

    /// Lavapipe 22 ignores an index buffer's offset in an indirect draw. So that is bound from its start, and the commands
    /// skip so many indices more, unless the sum would not fit in them.
    pub fn skipped_indices(self) -> u32 {
        let Some(indices) = self.indices else { return 0 };
        let before = indices.offset() / indices.stride as u64;
        u32::try_from(before + indices.len as u64).map_or(0, |_| before as u32)
    }

    fn len(self) -> usize {
        self.words.len() / self.stride()
    }
}

/// Commands that the device can be given.
pub(super) struct CheckedCommands {
    /// How many are to be drawn, and then all of them. Those past that count draw nothing.
    pub words: Buffer<u32>,
    len: u32,
    stride: u32,
    is_indexed: bool,
    is_counted: bool,
}

impl<F: Format> Pass<'_, F> {
    /// Makes a draw for each of the commands, as earlier work leaves them. The pass's own `instances` don't count.
    ///
    /// A command whose vertices or instances reach past the vertex shader's buffers is skipped, and the next wait returns
    /// an [`Error::Panic`].
    pub fn draw_indirect<'c, V, I: Accepts<V>, O>(
        self,
        commands: impl Into<BufferSlice<'c, DrawCommand>>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        let commands = Commands { words: commands.into().cast(), count: None, indices: None };
        self.queue(Work::Indirect(commands), &[vertex.0.call(), fragment.0.call()])
    }

    /// The same for only so many commands as the first element of `count` says. More than there are is a panic too.
    pub fn draw_indirect_count<'c, V, I: Accepts<V>, O>(
        self,
        commands: impl Into<BufferSlice<'c, DrawCommand>>,
        count: impl Into<BufferSlice<'c, u32>>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        let commands = Commands { words: commands.into().cast(), count: Some(count.into()), indices: None };
        self.queue(Work::Indirect(commands), &[vertex.0.call(), fragment.0.call()])
    }

    /// As [`draw_indirect`](Self::draw_indirect), with commands that each name some of the `indices`, and must stay
    /// inside them. A vertex past the end of its buffer is all zeros.
    pub fn draw_indexed_indirect<'c, N: Index, V, I: Accepts<V>, O>(
        self,
        indices: impl Into<BufferSlice<'c, N>>,
        commands: impl Into<BufferSlice<'c, DrawIndexedCommand>>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        let commands = Commands { words: commands.into().cast(), count: None, indices: Some(indices.into().span) };
        self.queue(Work::Indirect(commands), &[vertex.0.call(), fragment.0.call()])
    }

    /// The same with a count, as for [`draw_indirect_count`](Self::draw_indirect_count).
    pub fn draw_indexed_indirect_count<'c, N: Index, V, I: Accepts<V>, O>(
        self,
        indices: impl Into<BufferSlice<'c, N>>,
        commands: impl Into<BufferSlice<'c, DrawIndexedCommand>>,
        count: impl Into<BufferSlice<'c, u32>>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        let (count, indices) = (Some(count.into()), Some(indices.into().span));
        let commands = Commands { words: commands.into().cast(), count, indices };
        self.queue(Work::Indirect(commands), &[vertex.0.call(), fragment.0.call()])
    }
}

impl Inner<'_> {
    fn limits_of(&self, commands: Commands<'_>, vertex: Call<'_>) -> DrawLimits {
        let clamped = |len: usize| len.try_into().unwrap_or(u32::MAX);
        let shortest = |usage| vertex_buffers(vertex, usage).map(|(len, _)| clamped(len)).min().unwrap_or(u32::MAX);
        let has_first_instance = self.gpu.context().features.core.draw_indirect_first_instance == vk::TRUE;
        DrawLimits {
            elements: commands.indices.map_or(shortest(SliceUsage::Vertices), |indices| clamped(indices.len)),
            instances: shortest(SliceUsage::Instances).min(self.instance_limit()),
            first_instance: if has_first_instance { u32::MAX } else { 0 },
            skipped: commands.skipped_indices(),
        }
    }

    /// Checks what the host can. Unless there are no commands, it gives what any of them can number, as `check_work` does.
    pub(super) fn check_buffers(
        &self,
        commands: Commands<'_>,
        vertex: Call<'_>,
    ) -> Result<Option<[[u32; 3]; 2]>, Error> {
        let (gpu, context) = (self.gpu, self.gpu.context());
        commands.words.span.check(gpu, "the buffer of an indirect draw's commands")?;
        commands.indices.iter().try_for_each(|indices| indices.check(gpu, "the index buffer"))?;
        if let Some(count) = commands.count {
            count.span.check(gpu, "the buffer of an indirect draw's count")?;
            if count.is_empty() {
                return Err(Error::argument("the buffer of an indirect draw's count is empty; give it one element"));
            }
        }
        if context.features.core.multi_draw_indirect == vk::TRUE {
            Limit::new("maxDrawIndirectCount", context.limits().max_draw_indirect_count, "draw a slice at a time")
                .check(commands.len() as u64, "the number of an indirect draw's commands")?;
        }
        let DrawLimits { elements, instances, .. } = self.limits_of(commands, vertex);
        let last_vertex = if commands.indices.is_some() { u32::MAX } else { elements.saturating_sub(1) };
        let may_draw = commands.len() > 0 || commands.count.is_some();
        Ok(may_draw.then_some([[0; 3], [last_vertex, instances.saturating_sub(1), 0]]))
    }

    /// Queues the kernel that checks them.
    pub(super) fn check_commands(
        &mut self,
        commands: Commands<'_>,
        calls: &[Call<'_>],
    ) -> Result<CheckedCommands, Error> {
        let (gpu, is_indexed, len) = (self.gpu, commands.indices.is_some(), commands.len());
        let mut words = gpu.scratch(1 + commands.words.len())?;
        let (is_counted, count) = (commands.count.is_some(), commands.count.unwrap_or(commands.words));
        let limits = self.limits_of(commands, calls[0]);
        let check = check_draws::with(is_indexed, is_counted, limits, commands.words, count, &mut words);
        let mut written: Vec<_> = self.attachments.uses().map(|used| used.id).collect();
        written.extend(calls.iter().flat_map(|call| written_by(*call)));
        let blame = Blame { shader: Some(calls[0].name()), written: &written };
        check.0.over(len.max(1), |check, groups| match &mut self.recording {
            Some(recording) => recording.dispatch(check, groups, blame),
            None => gpu.run(check, groups, blame),
        })?;
        drop(check);
        let stride = 4 * commands.stride() as u32;
        Ok(CheckedCommands { words, len: len as u32, stride, is_indexed, is_counted })
    }
}

impl CheckedCommands {
    /// # Safety
    ///
    /// `commands` must be ready for a draw, with the indices that these were checked against, and keep the words.
    pub unsafe fn record(&self, context: &Context, commands: vk::CommandBuffer) {
        let Self { len, stride, is_indexed, .. } = *self;
        let (device, features, buffer) = (&context.device, &context.features, *self.words.span().storage.handle);
        let takes_many = features.core.multi_draw_indirect == vk::TRUE;
        let takes_count = self.is_counted && takes_many && features.v12.draw_indirect_count == vk::TRUE;
        let at_once = if takes_many { len.max(1) } else { 1 };
        for first in (0..len).step_by(at_once as usize) {
            let offset = 4 + u64::from(first) * u64::from(stride);
            // SAFETY: the caller vouches for the command buffer. The words have these commands, and a count no greater.
            unsafe {
                match (is_indexed, takes_count) {
                    (false, false) => device.cmd_draw_indirect(commands, buffer, offset, at_once, stride),
                    (true, false) => device.cmd_draw_indexed_indirect(commands, buffer, offset, at_once, stride),
                    (false, true) => device.cmd_draw_indirect_count(commands, buffer, offset, buffer, 0, len, stride),
                    (true, true) => {
                        device.cmd_draw_indexed_indirect_count(commands, buffer, offset, buffer, 0, len, stride)
                    }
                }
            }
        }
    }
}
