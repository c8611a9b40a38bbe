//! Timestamps and debug labels.

use std::ffi::CString;
use std::fmt;
use std::time::Duration;

use ash::vk;

use super::driver::Owned;
use super::queue::{Domain, Use};
use super::resource::Resource;
use crate::{Device, Error};

/// The moment at which the device finished the work that was queued before it.
///
/// ```
/// # let gpu = shader_runtime::Device::new()?;
/// let start = gpu.timestamp()?;
/// gpu.zeros::<u32>(1 << 20)?.fill(7)?;
/// println!("it took {:?}", gpu.timestamp()?.since(&start)?);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
pub struct Timestamp(Resource<Owned<vk::QueryPool>>);

/// Groups the work that is queued until it is dropped, in debuggers such as RenderDoc.
#[derive(Debug)]
#[must_use = "the label ends when this is dropped"]
pub struct Label<'a>(&'a Device);

impl Device {
    /// Queues a reading of the device's clock.
    pub fn timestamp(&self) -> Result<Timestamp, Error> {
        let pool = Resource::new(self, 0, |context| {
            let has_clock = context.queue_family().timestamp_valid_bits > 0;
            context.require(has_clock, "`timestamp`", "timestamps on its queue")?;
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(1);
            // SAFETY: the description is valid on any device.
            Owned::new(context, unsafe { context.device.create_query_pool(&info, None) })
        })?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.simulator() {
            simulator.read_clock(pool.id);
            return Ok(Timestamp(pool));
        }
        // SAFETY: the query is reset and written once, outside a render pass, on a queue that has timestamps.
        self.lock()?.queue.transfer(&[Use::write(pool.id, Domain::Transfer)], 0, |device, commands| unsafe {
            device.cmd_reset_query_pool(commands, **pool, 0, 1);
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, **pool, 0);
        })?;
        Ok(Timestamp(pool))
    }

    /// Starts a label: `let _label = gpu.label("blur");`. Labels nest, and all threads share them.
    pub fn label(&self, name: &str) -> Label<'_> {
        self.mark(Some(CString::new(name.replace('\0', " ")).unwrap_or_default()));
        Label(self)
    }

    /// Starts a label, or ends the last.
    fn mark(&self, name: Option<CString>) {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.simulator() {
            return simulator.label(name);
        }
        self.lock_even_if_lost().queue.label(name);
    }
}

impl Timestamp {
    /// Waits for the queued work, as [`Device::finish`] does, and gives the device's time since an earlier timestamp.
    /// It is zero if that one is later.
    pub fn since(&self, earlier: &Self) -> Result<Duration, Error> {
        let gpu = &self.0.device;
        gpu.check_owns(&earlier.0.device, "the earlier timestamp")?;
        gpu.finish()?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = gpu.simulator() {
            return Ok(simulator.time_between(earlier.0.id, self.0.id));
        }
        // The clock wraps round, so the difference is a signed number of its width.
        let unused_bits = 64 - gpu.context().queue_family().timestamp_valid_bits;
        let ticks = (self.ticks()?.wrapping_sub(earlier.ticks()?) << unused_bits).cast_signed() >> unused_bits;
        Ok(Duration::from_nanos((ticks as f64 * f64::from(gpu.limits().timestamp_period)) as u64))
    }

    fn ticks(&self) -> Result<u64, Error> {
        let device = &self.0.device.context().device;
        let mut ticks = [0u64];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the work that writes the query is done, and the result has 64 bits.
        let read = unsafe { device.get_query_pool_results(**self.0, 0, &mut ticks, flags) };
        let queue = &mut self.0.device.lock()?.queue;
        queue.notice(read)?;
        queue.confirm()?;
        Ok(ticks[0])
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timestamp").finish_non_exhaustive()
    }
}

impl Drop for Label<'_> {
    fn drop(&mut self) {
        self.0.mark(None);
    }
}
