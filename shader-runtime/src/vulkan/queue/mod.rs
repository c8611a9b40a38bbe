//! The work that a device has been given: batches that are recorded, submitted and retired in order.

mod batch;
mod hazards;
mod inbox;
mod lineage;
mod profile;
mod recorder;
mod reports;
mod scratch;
mod spares;

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use batch::Batch;
pub(crate) use batch::wait;

pub use hazards::Domain;
pub(crate) use hazards::{Hazards, ResourceId, Use};
pub(crate) use inbox::Inbox;
#[cfg(feature = "simulator")]
pub(crate) use inbox::ThreadId;
#[cfg(feature = "simulator")]
pub(crate) use profile::time_on_host;
pub(crate) use recorder::{Recorder, transition, whole};
use reports::Reports;
pub(crate) use scratch::Scratch;

use super::driver::{Context, RawBuffer};
use crate::Error;

/// A batch is submitted at this many commands, or at this much work, so that the device runs while the host records.
const COMMANDS_PER_BATCH: u32 = 512;
const DRAWS_PER_BATCH: u32 = 1 << 16;
const WORK_PER_BATCH: u64 = 1 << 24;
/// The commands double with each batch that the device has yet to start.
const MAX_DOUBLINGS: usize = 3;
/// With this many batches submitted, the host waits for the oldest.
const MAX_RUNNING: usize = 32;
/// With this much memory dropped but still in use, an allocation waits for some of it.
const MAX_GARBAGE_BYTES: u64 = 128 << 20;
/// The least that a dropped object counts for, which bounds their number.
const MIN_OBJECT_BYTES: u64 = 64 << 10;

/// Something that the runtime recorded or did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A barrier for a hazard or a change of layout.
    Barrier {
        /// What must finish.
        from: Vec<Domain>,
        /// What waits for it.
        to: Vec<Domain>,
    },
    /// A dispatch, or one piece of a split one.
    Dispatch,
    /// A copy, a fill, a clear or a blit.
    Transfer,
    /// The start of a render pass.
    BeginPass,
    /// A draw.
    Draw,
    /// A submission to the queue.
    Submit,
}

/// The events so far, if a test asked for them.
pub struct Trace(pub Option<Vec<Event>>);

impl Trace {
    #[inline]
    pub fn push(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.0 {
            events.push(event());
        }
    }
}

/// Batches are numbered from 1. Those up to `retired` are done, then come those `running`, and then the `open` one.
pub struct Queue {
    context: Arc<Context>,
    retired: u64,
    running: VecDeque<Batch>,
    open: Option<Batch>,
    spare: Vec<Batch>,
    garbage_bytes: u64,
    /// Scratch buffers that have been dropped, the oldest first.
    spare_buffers: Vec<(RawBuffer, ResourceId)>,
    /// Resources, and their copies that are not yet written.
    heirs: Vec<(ResourceId, ResourceId)>,
    /// The debug labels that are open, outermost first. Each batch opens and closes them all.
    labels: Vec<CString>,
    pub hazards: Hazards,
    pub inbox: Inbox,
    pub trace: Trace,
    pub lost: bool,
}

impl Queue {
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            trace: Trace(context.settings.trace.then(Vec::new)),
            context,
            retired: 0,
            running: VecDeque::new(),
            open: None,
            spare: Vec::new(),
            garbage_bytes: 0,
            spare_buffers: Vec::new(),
            heirs: Vec::new(),
            labels: Vec::new(),
            hazards: Hazards::default(),
            inbox: Inbox::default(),
            lost: false,
        }
    }

    fn submitted(&self) -> u64 {
        self.retired + self.running.len() as u64
    }

    /// The number of the last batch that has any work.
    pub fn latest(&self) -> u64 {
        self.submitted() + u64::from(self.open.is_some())
    }

    #[inline]
    pub fn recorder(&mut self) -> Result<Recorder<'_>, Error> {
        if self.open.is_none() {
            self.open_batch()?;
        }
        let serial = self.latest();
        let batch = self.open.as_mut().expect("a batch has just been opened");
        Ok(Recorder { context: &self.context, batch, hazards: &mut self.hazards, trace: &mut self.trace, serial })
    }

    #[cold]
    fn open_batch(&mut self) -> Result<(), Error> {
        self.poll()?;
        if self.running.len() >= MAX_RUNNING {
            self.retire_through(self.retired + 1)?;
        }
        let mut batch = self.spare.pop().map_or_else(|| Batch::new(&self.context), Ok)?;
        batch.begin()?;
        self.labels.iter().for_each(|label| mark(&self.context, &batch, Some(label)));
        batch.scratch.reports.set_labels(&self.labels);
        self.open = Some(batch);
        Ok(())
    }

    /// Counts a command that has been recorded, and submits the batch if that fills it.
    #[inline]
    pub fn recorded(&mut self, work: u64) -> Result<(), Error> {
        let Some(batch) = &mut self.open else { return Ok(()) };
        let state = &mut batch.state;
        state.commands += 1;
        state.work = state.work.saturating_add(work);
        // A submission is dear, and gains nothing while the device has a backlog. Nor does ending a render pass early.
        let backlog = self.running.len().saturating_sub(1).min(MAX_DOUBLINGS);
        let full = match state.pass {
            None => state.commands >= COMMANDS_PER_BATCH << backlog || state.work >= WORK_PER_BATCH,
            Some(_) => state.commands >= DRAWS_PER_BATCH,
        };
        if full || batch.is_full() { self.submit() } else { Ok(()) }
    }

    /// Records one copy, fill, clear or blit of so many bytes.
    pub fn transfer(
        &mut self,
        uses: &[Use],
        bytes: u64,
        record: impl FnOnce(&ash::Device, vk::CommandBuffer),
    ) -> Result<(), Error> {
        let mut recorder = self.recorder()?;
        let commands = recorder.prepare(uses);
        record(&recorder.context.device, commands);
        recorder.batch.scratch.reports.lineage.push(uses, &[]);
        recorder.hazards.spread_doubt(uses, &[], false);
        self.trace.push(|| Event::Transfer);
        self.recorded(bytes / 4)
    }

    pub fn submit(&mut self) -> Result<(), Error> {
        self.submit_with(vk::SubmitInfo::default())
    }

    /// Submits the open batch, if there is one, with the semaphores of `info`.
    pub fn submit_with(&mut self, info: vk::SubmitInfo<'_>) -> Result<(), Error> {
        if self.open.is_none() {
            return Ok(());
        }
        let mut recorder = self.recorder()?;
        recorder.end_pass();
        let everything = (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_WRITE);
        let host = (vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ | vk::AccessFlags::HOST_WRITE);
        recorder.barrier(everything, (vk::PipelineStageFlags::TRANSFER, vk::AccessFlags::TRANSFER_WRITE), &mut []);
        recorder.batch.write_receipt();
        recorder.barrier(everything, host, &mut []);
        let Some(batch) = &self.open else { return Ok(()) };
        self.labels.iter().for_each(|_| mark(&self.context, batch, None));
        let device = &self.context.device;
        let commands = [batch.commands];
        // SAFETY: the command buffer is recording, the fence is reset, and `&mut self` is the right to the queue.
        let submitted = unsafe {
            device.end_command_buffer(batch.commands).and_then(|()| {
                device.queue_submit(self.context.queue, &[info.command_buffers(&commands)], **batch.fence)
            })
        };
        self.survive(submitted)?;
        self.running.extend(self.open.take());
        self.trace.push(|| Event::Submit);
        Ok(())
    }

    /// When a submission or a wait fails for any reason, work that calls have promised is gone.
    pub fn survive<T>(&mut self, result: Result<T, vk::Result>) -> Result<T, Error> {
        result.map_err(|cause| {
            log::error!("the device was lost: {cause:?}");
            self.lost = true;
            Error::DeviceLost
        })
    }

    /// Converts a call's error, and remembers it if it says that the device is lost.
    pub fn notice<T>(&mut self, result: Result<T, vk::Result>) -> Result<T, Error> {
        match result {
            Err(vk::Result::ERROR_DEVICE_LOST) => self.survive(result),
            _ => Ok(result?),
        }
    }

    /// Asks the driver whether the device is still there. The memory of a lost one holds anything, so this follows each
    /// read of it. A driver that ends a hung shader and runs the rest of its batch may tell only at a submission.
    pub fn confirm(&mut self) -> Result<(), Error> {
        // SAFETY: nothing is submitted, and `&mut self` is the right to the queue.
        let answer = unsafe { self.context.device.queue_submit(self.context.queue, &[], vk::Fence::null()) };
        self.notice(answer)
    }

    /// Submits the given batch if need be, and returns its fence unless it is retired.
    pub fn fence_of(&mut self, serial: u64) -> Result<Option<batch::Fence>, Error> {
        if serial > self.submitted() {
            self.submit()?;
        }
        Ok(self.batch_mut(serial).map(|batch| batch.fence.clone()))
    }

    fn batch_mut(&mut self, serial: u64) -> Option<&mut Batch> {
        let index = serial.checked_sub(self.retired + 1)?;
        self.running.get_mut(index as usize).or(self.open.as_mut())
    }

    /// Waits for the batches up to a submitted one, and cleans up after them.
    pub fn retire_through(&mut self, serial: u64) -> Result<(), Error> {
        while self.retired < serial
            && let Some(fence) = self.running.front().map(|batch| batch.fence.clone())
        {
            let waited = wait(&fence, || self.stop_affected());
            self.survive(waited.and_then(|()| self.running[0].check_receipt()))?;
            let Some(mut batch) = self.running.pop_front() else { break };
            self.garbage_bytes -= batch.garbage_bytes;
            batch.retire(&mut self.inbox);
            self.retired += 1;
            for (from, to) in std::mem::take(&mut self.heirs) {
                self.inherit_until_written(from, to);
            }
            self.inbox.trim(|id| self.hazards.contains(id));
            self.spare.push(batch);
        }
        Ok(())
    }

    /// Asks the submitted work that uses what an unreported failure has left to stop.
    pub fn stop_affected(&mut self) {
        let mut spoiled = self.inbox.spoiled.clone();
        self.running.iter_mut().for_each(|batch| batch.scratch.reports.stop_affected(&mut spoiled));
    }

    /// Makes what went wrong with one resource count against another, too.
    pub fn inherit(&mut self, from: ResourceId, to: ResourceId) {
        self.inbox.inherit(from, to);
        self.hazards[to].is_doubtful |= self.hazards[from].is_doubtful;
    }

    /// The same for what has gone wrong so far, and for what does until the batch that last writes `to` is retired.
    pub fn inherit_until_written(&mut self, from: ResourceId, to: ResourceId) {
        self.inbox.inherit(from, to);
        if self.hazards.contains(to) && !self.is_written(to) {
            self.heirs.push((from, to));
        }
    }

    /// Whether all the work that writes a resource is retired.
    pub fn is_written(&self, id: ResourceId) -> bool {
        self.hazards[id].written_in <= self.retired
    }

    /// Whether a batch that may still be running comes after the last one that writes a resource.
    pub fn has_work_after_write(&self, id: ResourceId) -> bool {
        self.latest() > self.hazards[id].written_in.max(self.retired)
    }

    /// Before a command that may take long, ends the batch, so that a read of what came before needn't wait for it. Behind
    /// a backlog that would gain little, and after a timestamp it would add the host's time to the device's.
    pub fn set_apart_long_work(&mut self) -> Result<(), Error> {
        let is_worth_it = |batch: &Batch| batch.state.commands > 0 && !batch.state.has_timestamp;
        if self.running.len() < 2 && self.open.as_ref().is_some_and(is_worth_it) { self.submit() } else { Ok(()) }
    }

    /// Notes that the open batch reads the clock.
    pub fn note_timestamp(&mut self) {
        self.open.iter_mut().for_each(|batch| batch.state.has_timestamp = true);
    }

    /// Retires what has finished, without waiting.
    pub fn poll(&mut self) -> Result<(), Error> {
        while let Some(batch) = self.running.front() {
            // SAFETY: the fence is this device's.
            let status = unsafe { self.context.device.get_fence_status(**batch.fence) };
            if !self.survive(status)? {
                break;
            }
            self.retire_through(self.retired + 1)?;
        }
        Ok(())
    }

    /// Submits everything, and waits for it.
    pub fn drain(&mut self) -> Result<(), Error> {
        self.submit()?;
        self.retire_through(self.submitted())
    }

    pub fn is_idle(&self, id: ResourceId) -> bool {
        self.hazards[id].batch <= self.retired
    }

    /// Forgets a resource, and drops its object once the work on it is done.
    pub fn discard(&mut self, object: impl Send + 'static, id: ResourceId, bytes: u64) {
        self.keep_until(self.hazards[id].batch, object, bytes);
        self.hazards.remove(id);
    }

    /// Drops an object once the given batch has run.
    pub fn keep_until(&mut self, serial: u64, object: impl Send + 'static, bytes: u64) {
        let bytes = bytes.max(MIN_OBJECT_BYTES);
        if let Some(batch) = self.batch_mut(serial) {
            batch.garbage.push(Box::new(object));
            batch.garbage_bytes += bytes;
            self.garbage_bytes += bytes;
        }
    }

    /// Waits, if need be, until little memory is held for objects that have been dropped.
    pub fn limit_garbage(&mut self) -> Result<(), Error> {
        if self.open.as_ref().is_some_and(|batch| batch.garbage_bytes > MAX_GARBAGE_BYTES / 4) {
            self.submit()?;
        }
        while self.garbage_bytes > MAX_GARBAGE_BYTES && !self.running.is_empty() {
            self.retire_through(self.retired + 1)?;
        }
        Ok(())
    }

    /// Opens a debug label, or with `None` closes the innermost.
    pub fn label(&mut self, name: Option<CString>) {
        if self.open.is_some()
            && !self.lost
            && let Ok(mut recorder) = self.recorder()
        {
            recorder.end_pass();
            mark(recorder.context, recorder.batch, name.as_ref());
        }
        match name {
            Some(name) => self.labels.push(name),
            None => drop(self.labels.pop()),
        }
        if let Some(batch) = &mut self.open {
            batch.scratch.reports.set_labels(&self.labels);
        }
        // Labels fill a batch too. If its submission fails, the device is lost, which the next call reports.
        if !self.lost {
            _ = self.recorded(0);
        }
    }
}

/// Opens or closes a label in a batch.
fn mark(context: &Context, batch: &Batch, name: Option<&CString>) {
    let Some(debug_utils) = &context.debug_utils else { return };
    // SAFETY: the batch is recording, outside a render pass, and closes only the labels that it has opened.
    unsafe {
        match name {
            Some(name) => debug_utils
                .cmd_begin_debug_utils_label(batch.commands, &vk::DebugUtilsLabelEXT::default().label_name(name)),
            None => debug_utils.cmd_end_debug_utils_label(batch.commands),
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // Even on a lost device, nothing may be destroyed before its fence has been waited for.
        self.running.iter().for_each(|batch| _ = wait(&batch.fence, || {}));
    }
}
