//! One command buffer, and all that lives as long as its work.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::profile::Timings;
use super::{Inbox, Scratch};
use crate::Error;
use crate::vulkan::driver::{Context, MemoryUse, Owned, RawBuffer};
use crate::vulkan::shader::Call;

/// A thread that waits on it outside the device's lock holds a clone.
pub type Fence = Arc<Owned<vk::Fence>>;

/// Any value that memory which has been wiped is unlikely to hold.
const RAN_TO_ITS_END: u32 = 0x600D_F00D;

/// How long a wait takes before it looks for work that an earlier failure may have made endless. A watchdog is slower.
const PATIENCE: Duration = Duration::from_millis(250);

pub struct Batch {
    pub commands: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    pub fence: Fence,
    /// One word, which the batch's last command sets to `RAN_TO_ITS_END`.
    receipt: RawBuffer,
    pub scratch: Scratch,
    timings: Option<Timings>,
    /// Objects that were dropped while this batch still used them.
    pub garbage: Vec<Box<dyn Send>>,
    pub garbage_bytes: u64,
    pub state: Recording,
}

/// What the command buffer holds so far.
#[derive(Default)]
pub struct Recording {
    pub commands: u32,
    /// Invocations, texels and words, as a guess at the time that it takes.
    pub work: u64,
    pub pipeline: vk::Pipeline,
    /// The render pass that has begun and not ended.
    pub pass: Option<u64>,
    pub has_timestamp: bool,
}

fn new_fence(context: &Arc<Context>) -> Result<Fence, Error> {
    // SAFETY: the default description is valid.
    Owned::new(context, unsafe { context.device.create_fence(&Default::default(), None) }).map(Arc::new)
}

/// Blocks until the fence's batch has run, or the device is lost. Vulkan lets that succeed too, so only
/// [`Batch::check_receipt`] shows that the work was done. Calls `when_late` each time that `PATIENCE` has passed.
pub fn wait(fence: &Fence, mut when_late: impl FnMut()) -> Result<(), vk::Result> {
    loop {
        // SAFETY: the fence was submitted, and is not reset while anyone else holds it.
        match unsafe { fence.context().device.wait_for_fences(&[***fence], true, PATIENCE.as_nanos() as u64) } {
            Err(vk::Result::TIMEOUT) => when_late(),
            result => return result,
        }
    }
}

impl Batch {
    pub fn new(context: &Arc<Context>) -> Result<Self, Error> {
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(context.family);
        // SAFETY: the family is the queue's, and the pool is new.
        let (commands, pool) = unsafe {
            let pool = Owned::new(context, context.device.create_command_pool(&info, None))?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            (context.device.allocate_command_buffers(&info)?[0], pool)
        };
        let fence = new_fence(context)?;
        let scratch = Scratch::default();
        let state = Recording::default();
        let receipt = RawBuffer::new(context, 4, MemoryUse::Host)?;
        let timings = Timings::new(context)?;
        Ok(Self { commands, pool, fence, receipt, scratch, timings, garbage: Vec::new(), garbage_bytes: 0, state })
    }

    /// Starts to record. The batch is new or retired.
    pub fn begin(&mut self) -> Result<(), Error> {
        let context = self.pool.context();
        if Arc::get_mut(&mut self.fence).is_none() {
            self.fence = new_fence(context)?;
        }
        self.state = Recording::default();
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: none of its work is pending, and nobody else holds the fence or the pool. The receipt is mapped.
        unsafe {
            self.receipt.host().write_bytes(0, 4);
            context.device.reset_fences(&[**self.fence])?;
            context.device.reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())?;
            context.device.begin_command_buffer(self.commands, &info)?;
            self.timings.iter_mut().for_each(|timings| timings.reset(self.commands));
        }
        Ok(())
    }

    /// Has `record` record a dispatch or a draw, which a profile counts for these calls.
    #[inline]
    pub(crate) fn timed<R>(&mut self, calls: &[Call<'_>], record: impl FnOnce(&mut Scratch) -> R) -> R {
        match &mut self.timings {
            // SAFETY: a batch is recording for as long as anything is recorded.
            Some(timings) => unsafe { timings.around(self.commands, calls, || record(&mut self.scratch)) },
            None => record(&mut self.scratch),
        }
    }

    /// Whether it should take no more commands, for its scratch memory or its timestamps.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.scratch.is_full() || self.timings.as_ref().is_some_and(Timings::is_full)
    }

    /// Records the writing of the receipt. A barrier must have put transfers after all the other work.
    pub fn write_receipt(&self) {
        let device = &self.pool.context().device;
        // SAFETY: the batch is recording, outside a render pass, and the buffer has this one word.
        unsafe { device.cmd_fill_buffer(self.commands, *self.receipt.handle, 0, 4, RAN_TO_ITS_END) };
    }

    /// Once a wait for its fence has succeeded: fails unless the work ran to its end.
    pub fn check_receipt(&self) -> Result<(), vk::Result> {
        // SAFETY: the fence is this device's. The receipt is a mapped and aligned word, which stays readable on a lost
        // device, and no work that writes it is pending.
        let (signalled, receipt) = unsafe {
            let signalled = self.pool.context().device.get_fence_status(**self.fence)?;
            (signalled, self.receipt.host().cast::<u32>().read_volatile())
        };
        let has_run = receipt == RAN_TO_ITS_END || self.pool.context().settings.is_shim;
        if signalled && has_run { Ok(()) } else { Err(vk::Result::ERROR_DEVICE_LOST) }
    }

    /// Cleans up, once its work is done.
    pub fn retire(&mut self, inbox: &mut Inbox) {
        self.scratch.reports.deliver(inbox);
        self.timings.iter_mut().for_each(Timings::collect);
        self.scratch.uniforms.reset();
        self.scratch.sets.reset();
        self.garbage.clear();
        self.garbage_bytes = 0;
    }
}
