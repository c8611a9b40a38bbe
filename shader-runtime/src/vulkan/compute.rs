//! Dispatches.

use std::sync::{Arc, MutexGuard};

use ash::vk;
use glam::UVec3;

use super::device::State;
use super::driver::Context;
use super::error::Limit;
use super::queue::{Domain, Event, Scratch, Use};
use super::shader::{Arg, ArgKind, Bindings, Blame, Call, Launch, Pipeline};
use crate::builtin_shaders::check_indirect_counts;
use crate::twin::{BlockPlace, GridFit, Twin};
use crate::{BufferSlice, ComputeCall, Device, Error, Grid};

/// The most dispatches that one grid is split into: enough for 2^32 workgroups along one axis.
const MAX_PIECES: u64 = 1 << 17;

/// So many may take long, even without a loop.
const MANY_INVOCATIONS: u64 = 1 << 22;

/// Queues a compute shader.
///
/// # Safety
///
/// The twin must be valid, memory-safe and true to its description, and the arguments must suit its parameters.
#[inline]
pub unsafe fn dispatch(gpu: &Device, twin: &'static Twin, grid: impl Grid, args: &[Arg<'_>]) -> Result<(), Error> {
    gpu.run(Call::latest(twin, args), grid.workgroups(twin.workgroup_size)?, Blame::default())
}

/// A grid that is not empty, cut into pieces that the device takes.
pub(super) struct Pieces {
    groups: UVec3,
    most: UVec3,
    counts: UVec3,
}

impl Pieces {
    #[inline]
    pub fn new(limits: &vk::PhysicalDeviceLimits, call: Call<'_>, groups: [u32; 3]) -> Result<Option<Self>, Error> {
        if groups.contains(&0) {
            return Ok(None);
        }
        let groups = UVec3::from(groups);
        let most = UVec3::from(limits.max_compute_work_group_count);
        if groups.cmple(most).all() {
            return Ok(Some(Self { groups, most, counts: UVec3::ONE }));
        }
        let pieces = Self { groups, most, counts: (groups - 1) / most + 1 };
        Limit::new("the number of dispatches that a grid is split into", MAX_PIECES, "use a smaller grid")
            .check(volume(pieces.counts), format_args!("the grid of shader {}", call.name()))?;
        Ok(Some(pieces))
    }

    #[inline]
    pub fn launch(&self) -> Launch<'static> {
        let groups = self.groups.into();
        Launch { least: groups, most: groups, is_split: self.counts != UVec3::ONE, ..Launch::default() }
    }

    /// Makes sure that recording won't run out of uniform memory halfway.
    #[inline]
    pub fn reserve(&self, context: &Arc<Context>, scratch: &mut Scratch, twin: &Twin) -> Result<(), Error> {
        match twin.block.place {
            BlockPlace::Uniform { .. } => {
                scratch.uniforms.reserve(context, twin.block.size.into(), volume(self.counts))
            }
            BlockPlace::Push { .. } => Ok(()),
        }
    }

    /// Records the dispatches, and returns their number.
    ///
    /// # Safety
    ///
    /// As for [`Bindings::bind`]. The pipeline must be bound, and the call must be what was last gathered.
    #[inline]
    pub unsafe fn record(
        &self,
        (context, scratch): (&Arc<Context>, &mut Scratch),
        (bindings, commands): (&mut Bindings, vk::CommandBuffer),
        pipeline: &Pipeline,
        call: Call<'_>,
    ) -> Result<u64, Error> {
        bindings.put(call.twin.block.total_workgroups, self.groups.into());
        for z in 0..self.counts.z {
            for y in 0..self.counts.y {
                for x in 0..self.counts.x {
                    let base = UVec3::new(x, y, z) * self.most;
                    let size = (self.groups - base).min(self.most);
                    bindings.put(call.twin.block.base_workgroup, base.into());
                    // SAFETY: the caller vouches for the command buffer, and the counts are within the limit.
                    unsafe {
                        bindings.bind((context, scratch), commands, pipeline, &[call])?;
                        context.device.cmd_dispatch(commands, size.x, size.y, size.z);
                    }
                }
            }
        }
        Ok(volume(self.counts))
    }
}

fn volume(size: UVec3) -> u64 {
    (u64::from(size.x) * u64::from(size.y)).saturating_mul(size.z.into())
}

impl Device {
    /// Queues a compute shader, as its companion's `dispatch` does.
    pub fn dispatch(&self, grid: impl Grid, call: ComputeCall<'_>) -> Result<(), Error> {
        call.0.over(grid, |call, groups| self.run(call, groups, Blame::default()))
    }

    /// Queues a compute shader whose workgroups along x, y and z are the first three elements of `counts`, as earlier
    /// work leaves them.
    ///
    /// With a count past the device's limit nothing runs, and the next wait returns an [`Error::Panic`].
    pub fn dispatch_indirect<'a>(
        &self,
        counts: impl Into<BufferSlice<'a, u32>>,
        call: ComputeCall<'_>,
    ) -> Result<(), Error> {
        let counts = counts.into();
        let call = call.0.call();
        counts.span.check(self, "the buffer of an indirect dispatch's counts")?;
        if counts.len() < 3 {
            let len = counts.len();
            return Err(Error::argument(format_args!("an indirect dispatch takes 3 counts, but the buffer has {len}")));
        }
        if call.twin.grid_fit != GridFit::RoundedUp {
            return Err(Error::argument(format_args!(
                "shader {} has `#[each]` parameters, whose lengths can't be checked against counts on the device; take \
                 slices, and index them",
                call.name()
            )));
        }
        call.check(self)?;

        // Like any grid, it may not number more invocations than fit in 32 bits.
        let most = |axis: usize| {
            let numbered = (1 << 32) / u64::from(call.twin.workgroup_size[axis]);
            numbered.min(self.limits().max_compute_work_group_count[axis].into()) as u32
        };
        let mut checked = self.zeros::<u32>(3)?;
        let check = check_indirect_counts::with(UVec3::new(most(0), most(1), most(2)), counts.slice(..3), &mut checked);
        let blame = Blame { shader: Some(call.name()), written: &written_by(call) };
        self.run(check.0.call(), [1; 3], blame)?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.simulator() {
            return simulator.dispatch_indirect(call, checked.span().storage.id);
        }

        let launch = Launch { least: [1; 3], most: [0, 1, 2].map(most), ..Launch::default() };
        let (mut state, pipeline) = self.compute_pipeline(call, &launch)?;
        let State { queue, bindings, .. } = &mut *state;
        let mut recorder = queue.recorder()?;
        let checked = checked.span().storage;
        let context = recorder.context;
        bindings.gather(
            (context, &mut recorder.batch.scratch, recorder.hazards),
            &pipeline,
            &[call],
            Blame::default(),
        )?;
        bindings.uses.push(Use::read(checked.id, Domain::Indirect));
        let commands = recorder.prepare(&bindings.uses);
        recorder.bind(pipeline.point, pipeline.handle);
        // SAFETY: the batch is recording and keeps what is used, and the counts will be within the limit.
        recorder.batch.timed(&[call], |scratch| unsafe {
            bindings.bind((context, scratch), commands, &pipeline, &[call])?;
            context.device.cmd_dispatch_indirect(commands, *checked.handle, 0);
            Ok::<_, Error>(())
        })?;
        queue.trace.push(|| Event::Dispatch);
        queue.recorded(0)
    }

    pub(crate) fn run(&self, call: Call<'_>, groups: [u32; 3], blame: Blame<'_>) -> Result<(), Error> {
        call.check(self)?;
        let Some(pieces) = Pieces::new(self.limits(), call, groups)? else { return self.check_alive() };
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.simulator() {
            return simulator.dispatch(call, groups, blame);
        }
        let (mut state, pipeline) = self.compute_pipeline(call, &pieces.launch())?;
        let State { queue, bindings, .. } = &mut *state;
        let invocations = volume(pieces.groups).saturating_mul(volume(call.twin.workgroup_size.into()));
        if invocations >= MANY_INVOCATIONS || call.twin.report.as_ref().is_some_and(|report| report.loops) {
            queue.set_apart_long_work()?;
        }
        let mut recorder = queue.recorder()?;
        let context = recorder.context;
        bindings.gather((context, &mut recorder.batch.scratch, recorder.hazards), &pipeline, &[call], blame)?;
        pieces.reserve(context, &mut recorder.batch.scratch, call.twin)?;
        let commands = recorder.prepare(&bindings.uses);
        recorder.bind(pipeline.point, pipeline.handle);
        // SAFETY: the batch is recording, and keeps its scratch and the resources that it has just noted.
        let count = recorder.batch.timed(&[call], |scratch| unsafe {
            pieces.record((context, scratch), (bindings, commands), &pipeline, call)
        })?;
        (0..count).for_each(|_| queue.trace.push(|| Event::Dispatch));
        queue.recorded(invocations)
    }

    #[inline]
    pub(super) fn compute_pipeline(
        &self,
        call: Call<'_>,
        launch: &Launch<'_>,
    ) -> Result<(MutexGuard<'_, State>, Pipeline), Error> {
        self.pipeline(&[call], launch, &[], &|parts| {
            let info = vk::ComputePipelineCreateInfo::default().stage(parts.stages[0]).layout(parts.layout);
            // SAFETY: the stage and the layout were made for each other, within the device's limits.
            unsafe { parts.device.create_compute_pipelines(parts.cache, &[info], None) }
        })
    }
}

pub(crate) fn written_by(call: Call<'_>) -> Vec<super::queue::ResourceId> {
    let written = call.params().filter_map(|(param, arg, _)| match *arg {
        ArgKind::Slice { span, .. } if param.kind.is_written() => Some(span.storage.id),
        ArgKind::Images { list, exclusive: true, .. } => list.iter().next().map(|image| image.id),
        _ => None,
    });
    written.collect()
}
