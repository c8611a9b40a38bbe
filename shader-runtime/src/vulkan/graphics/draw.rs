//! Draws.

use std::ops::Range;

use ash::vk;
use glam::UVec2;

use super::checks::Checked;
use super::indirect::{CheckedCommands, Commands};
use super::pass::Inner;
use super::state::FixedState;
use crate::builtin_shaders::full_screen;
use crate::format::Format;
use crate::vulkan::buffer::Span;
use crate::vulkan::device::State;
use crate::vulkan::queue::{Domain, Event, Scratch, Use};
use crate::vulkan::shader::{Blame, Call, Launch};
use crate::{
    Accepts, BufferSlice, Cull, Error, FragmentCall, Grid, MeshCall, NoInput, Pass, Stage, TaskCall, Topology,
    VertexCall,
};

/// An element of an index buffer: `u16` or `u32`.
#[diagnostic::on_unimplemented(message = "an index buffer holds `u16`s or `u32`s, not `{Self}`s")]
pub trait Index: sealed::Index {}

mod sealed {
    pub trait Index {}
}

impl sealed::Index for u16 {}
impl sealed::Index for u32 {}
impl Index for u16 {}
impl Index for u32 {}

/// What one draw makes.
#[derive(Clone, Copy)]
pub(super) enum Work<'a> {
    /// The first and the end.
    Vertices(u32, u32),
    Indexed(Span<'a>),
    Indirect(Commands<'a>),
    Workgroups([u32; 3]),
}

impl<F: Format> Pass<'_, F> {
    /// Draws a range of vertices, which must lie inside the vertex shader's buffers.
    pub fn draw<V, I: Accepts<V>, O>(
        self,
        vertices: Range<u32>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        self.queue(Work::Vertices(vertices.start, vertices.end), &[vertex.0.call(), fragment.0.call()])
    }

    /// Draws the vertices that `indices` names. A vertex past the end of its buffer is all zeros.
    pub fn draw_indexed<'i, N: Index, V, I: Accepts<V>, O>(
        self,
        indices: impl Into<BufferSlice<'i, N>>,
        vertex: VertexCall<'_, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        self.queue(Work::Indexed(indices.into().span), &[vertex.0.call(), fragment.0.call()])
    }

    /// As [`draw`](Self::draw) with no fragment shader, so that only depths are written.
    pub fn draw_depth<V>(self, vertices: Range<u32>, vertex: VertexCall<'_, V>) -> Result<Self, Error> {
        self.queue(Work::Vertices(vertices.start, vertices.end), &[vertex.0.call()])
    }

    /// As [`draw_indexed`](Self::draw_indexed) with no fragment shader, so that only depths are written.
    pub fn draw_depth_indexed<'i, N: Index, V>(
        self,
        indices: impl Into<BufferSlice<'i, N>>,
        vertex: VertexCall<'_, V>,
    ) -> Result<Self, Error> {
        self.queue(Work::Indexed(indices.into().span), &[vertex.0.call()])
    }

    /// Runs a mesh shader for a grid of invocations, which is rounded up to whole workgroups, and draws their triangles.
    pub fn draw_mesh<V, I: Accepts<V>, O>(
        self,
        grid: impl Grid,
        mesh: MeshCall<'_, (), V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        self.queue_grid(grid, &[mesh.0.call(), fragment.0.call()])
    }

    /// Runs a task shader for such a grid. Each of its workgroups starts as many of the mesh shader's as the greatest
    /// number that any of its invocations returns, and hands them its payload.
    pub fn draw_tasks<P, V, I: Accepts<V>, O>(
        self,
        grid: impl Grid,
        task: TaskCall<'_, P>,
        mesh: MeshCall<'_, P, V>,
        fragment: FragmentCall<'_, I, O>,
    ) -> Result<Self, Error> {
        self.queue_grid(grid, &[task.0.call(), mesh.0.call(), fragment.0.call()])
    }

    /// Runs a fragment shader once on every pixel of the viewport, at depth 0, whatever the topology, the culling, the
    /// wireframe and the instances. Its triangle faces the back.
    pub fn cover<O>(self, fragment: FragmentCall<'_, NoInput, O>) -> Result<Self, Error> {
        self.inner.gpu.require_vulkan("a draw")?;
        let (settings, instances) = (self.inner.settings, self.inner.instances.clone());
        let plain = self.cull(Cull::None).topology(Topology::Triangles).wireframe(false).instances(0..1);
        let doubles = plain.inner.must_avoid_clipping();
        let triangle = full_screen::with(if doubles { 2.0 } else { 4.0 });
        let drawn = plain.set(|pass| pass.doubles_viewport = doubles).draw(0..3, triangle, fragment)?;
        Ok(drawn.set(|pass| *pass = settings).instances(instances))
    }

    fn queue_grid(mut self, grid: impl Grid, calls: &[Call<'_>]) -> Result<Self, Error> {
        let groups = grid.workgroups(calls[0].twin.workgroup_size).inspect_err(|_| self.inner.pending = false)?;
        self.queue(Work::Workgroups(groups), calls)
    }

    #[inline]
    pub(super) fn queue(mut self, work: Work<'_>, calls: &[Call<'_>]) -> Result<Self, Error> {
        let drawn = self.inner.draw(work, calls);
        self.inner.pending &= drawn.is_ok();
        drawn.map(|()| self)
    }
}

impl Inner<'_> {
    pub fn end(&mut self) -> Result<(), Error> {
        if !std::mem::take(&mut self.pending) {
            return Ok(());
        }
        self.attachments.check(self.gpu)?;
        let State { queue, passes, .. } = &mut *self.gpu.lock()?;
        match &mut self.recording {
            Some(recording) => recording.begin_pass((queue, passes), &mut self.attachments),
            None => passes.begin(queue, &mut self.attachments, &mut Vec::new()).and_then(|_| queue.recorded(0)),
        }
    }

    /// Lavapipe 22 clips a triangle that reaches past the viewport into two, and in the helper invocations along their
    /// seam it reads zeros from buffers, which spoils derivatives. Inside a doubled viewport the triangle stays whole.
    fn must_avoid_clipping(&self) -> bool {
        let context = self.gpu.context();
        let most = UVec2::from(context.limits().max_viewport_dimensions) / 2;
        context.adapter.has(shader_abi::Quirk::CutsLoops) && self.attachments.size().cmple(most).all()
    }

    fn draw(&mut self, work: Work<'_>, calls: &[Call<'_>]) -> Result<(), Error> {
        let gpu = self.gpu;
        gpu.require_vulkan("a draw")?;
        self.check_settings(calls)?;
        calls.iter().try_for_each(|call| call.check(gpu))?;
        let Checked { viewport, .. } = *self.checked.as_ref().expect("the settings have been checked");
        let Some([least, most]) = self.check_work(work, calls[0])?.filter(|_| viewport.width * viewport.height > 0.0)
        else {
            // It still does the clears.
            return self.end().and_then(|()| gpu.check_alive());
        };
        // This outlives the lock below, since dropping it takes that.
        let commands =
            if let Work::Indirect(commands) = work { Some(self.check_commands(commands, calls)?) } else { None };
        self.record_draw((work, commands.as_ref()), calls, [least, most])?;
        if let Some((recording, commands)) = self.recording.as_mut().zip(commands) {
            recording.recorded.buffers.push(commands.words);
        }
        Ok(())
    }

    #[inline]
    fn record_draw(
        &mut self,
        (work, commands): (Work<'_>, Option<&CheckedCommands>),
        calls: &[Call<'_>],
        [least, most]: [[u32; 3]; 2],
    ) -> Result<(), Error> {
        let Self { gpu, attachments, checked, settings, recording, instances, base_vertex, .. } = self;
        let (context, fixed) = (gpu.context(), &settings.fixed);
        let checked = checked.as_mut().expect("the settings have been checked");
        let launch = Launch {
            least,
            most,
            is_split: false,
            attachments: &checked.written,
            writes_depth: attachments.depth.is_some() && fixed.writes_depth_or_stencil(),
            layers: checked.key[6] as u32,
            has_tasks: calls[0].twin.layout.stage == Stage::Task,
            earlier: checked.bound.pipeline.as_ref(),
        };
        let (mut state, pipeline) = gpu.pipeline(calls, &launch, &checked.key, &|parts| {
            fixed.create(parts, checked.compatible, attachments, calls[calls.len() - 1].twin.layout.targets)
        })?;
        let State { queue, bindings, passes, .. } = &mut *state;
        let blame = Blame { shader: None, written: &checked.written };
        match recording {
            Some(recording) => recording.gather((queue, bindings), &pipeline, calls, blame)?,
            None => {
                let recorder = queue.recorder()?;
                bindings.gather((context, &mut recorder.batch.scratch, recorder.hazards), &pipeline, calls, blame)?;
            }
        }
        let indices = match work {
            Work::Indexed(indices) | Work::Indirect(Commands { indices: Some(indices), .. }) => Some(indices),
            _ => None,
        };
        bindings.uses.extend(indices.map(|indices| Use::read(indices.storage.id, Domain::Graphics)));
        bindings.uses.extend(commands.map(|commands| Use::read(commands.words.span().storage.id, Domain::Indirect)));

        let continues = match recording {
            Some(recording) => {
                recording.prepare_draw((queue, passes), attachments, &bindings.uses, checked.begun.is_some())?
            }
            None => match checked.begun {
                Some(pass) if queue.recorder()?.continue_pass(pass, &bindings.uses) => true,
                _ => {
                    checked.begun = Some(passes.begin(queue, attachments, &mut bindings.uses)?);
                    false
                }
            },
        };
        self.pending = false;
        checked.begun.get_or_insert(0);
        let sets_state = !std::mem::replace(&mut checked.has_dynamic_state, true) || !continues;
        let is_bound = continues && checked.bound.pipeline.as_ref().is_some_and(|last| last.handle == pipeline.handle);
        if !is_bound {
            (checked.bound.pipeline, checked.bound.indices) = (None, None);
        }
        let (area, is_multiview) = (checked.viewport.width * checked.viewport.height, attachments.is_multiview);

        let device = &context.device;
        // SAFETY: the render pass is open and suits the pipeline, which is bound. What is used is kept, the rectangles lie
        // in the target, and the counts and the indices have been checked. The twin reads its own vertices, so no index
        // can do harm.
        let mut record = |buffer, scratch: &mut Scratch| unsafe {
            bindings.bind_values((context, scratch), buffer, &pipeline, calls)?;
            if bindings.update(&mut checked.bound.descriptors) || !is_bound {
                bindings.bind_descriptors((context, scratch), buffer, &pipeline)?;
            }
            if !is_bound {
                checked.bound.pipeline = Some(pipeline);
            }
            if sets_state {
                set_dynamic_state(device, buffer, checked, fixed);
            }
            if let Some(indices) = indices {
                let kind = if indices.stride == 2 { vk::IndexType::UINT16 } else { vk::IndexType::UINT32 };
                let skipped = if let Work::Indirect(commands) = work { commands.skipped_indices() } else { 0 };
                let offset = indices.offset() - u64::from(skipped) * indices.stride as u64;
                let wanted = Some((*indices.storage.handle, offset, kind));
                if std::mem::replace(&mut checked.bound.indices, wanted) != wanted {
                    device.cmd_bind_index_buffer(buffer, *indices.storage.handle, offset, kind);
                }
            }
            let count = instances.len() as u32;
            match work {
                Work::Vertices(start, end) => device.cmd_draw(buffer, end - start, count, start, instances.start),
                Work::Indexed(indices) => {
                    device.cmd_draw_indexed(buffer, indices.len as u32, count, 0, *base_vertex, instances.start)
                }
                Work::Indirect(_) => commands.expect("they have been checked").record(context, buffer),
                Work::Workgroups([x, y, z]) => {
                    context.meshes.as_ref().expect("the device has them").cmd_draw_mesh_tasks(buffer, x, y, z)
                }
            }
            Ok::<_, Error>(())
        };
        if let Some(recording) = recording {
            if !is_bound {
                // SAFETY: the engine has vouched for the command buffer.
                unsafe { device.cmd_bind_pipeline(recording.commands, pipeline.point, pipeline.handle) };
            }
            return record(recording.commands, &mut recording.recorded.scratch);
        }
        let mut recorder = queue.recorder()?;
        recorder.bind(pipeline.point, pipeline.handle);
        let buffer = recorder.batch.commands;
        match is_multiview {
            // There, a timestamp would fill one query for each view.
            true => record(buffer, &mut recorder.batch.scratch),
            false => recorder.batch.timed(calls, |scratch| record(buffer, scratch)),
        }?;
        queue.trace.push(|| Event::Draw);
        queue.recorded(area as u64)
    }
}

/// # Safety
///
/// `commands` must be recording, for the attachments that have been checked.
unsafe fn set_dynamic_state(device: &ash::Device, commands: vk::CommandBuffer, checked: &Checked, fixed: &FixedState) {
    let ([constant, slope], [front, back]) = (fixed.depth_bias, fixed.stencils);
    // SAFETY: the caller vouches for the command buffer, and the values have been checked.
    unsafe {
        device.cmd_set_viewport(commands, 0, &[checked.viewport]);
        device.cmd_set_scissor(commands, 0, &[checked.scissor]);
        device.cmd_set_depth_bias(commands, constant, 0.0, slope);
        device.cmd_set_stencil_reference(commands, vk::StencilFaceFlags::FRONT, front.reference.into());
        device.cmd_set_stencil_reference(commands, vk::StencilFaceFlags::BACK, back.reference.into());
    }
}
