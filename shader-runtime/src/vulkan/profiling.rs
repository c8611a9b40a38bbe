//! Timestamps and debug labels.

use std::ffi::CString;
use std::fmt;
use std::time::Duration;

use ash::vk;

use super::buffer::receive;
use super::driver::{MemoryUse, Owned};
use super::queue::{Domain, Use};
use super::resource::Resource;
use super::storage::Storage;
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
pub struct Timestamp {
    /// The query is copied to this, since some drivers wait for all their work before they give it to the host.
    ticks: Storage,
    _pool: Resource<Owned<vk::QueryPool>>,
}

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
        let ticks = Storage::new(self, 8, MemoryUse::Host)?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.simulator() {
            simulator.read_clock(ticks.id);
            return Ok(Timestamp { ticks, _pool: pool });
        }
        let uses = [pool.id, ticks.id].map(|id| Use::write(id, Domain::Transfer));
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        let mut state = self.lock()?;
        // SAFETY: the query is reset and written once, outside a render pass, on a queue that has timestamps. The buffer
        // has room for its result.
        state.queue.transfer(&uses, 0, |device, commands| unsafe {
            device.cmd_reset_query_pool(commands, **pool, 0, 1);
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, **pool, 0);
            device.cmd_copy_query_pool_results(commands, **pool, 0, 1, *ticks.handle, 0, 8, flags);
        })?;
        state.queue.note_timestamp();
        drop(state);
        Ok(Timestamp { ticks, _pool: pool })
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
    /// Waits for the work that was queued before the two, and gives the device's time since the earlier timestamp. It is
    /// zero if that one is later. Like any wait, this returns the panic of one of this thread's shaders.
    pub fn since(&self, earlier: &Self) -> Result<Duration, Error> {
        let gpu = &self.ticks.device;
        gpu.check_owns(&earlier.ticks.device, "the earlier timestamp")?;
        let (end, start) = (self.ticks()?, earlier.ticks()?);
        Ok(if gpu.is_simulator() {
            Duration::from_nanos(end.saturating_sub(start))
        } else {
            gpu.context().time_between(start, end)
        })
    }

    fn ticks(&self) -> Result<u64, Error> {
        // SAFETY: a download that succeeds fills its argument.
        Ok(unsafe { receive::<u64>(1, |bytes| self.ticks.download(0, bytes)) }?[0])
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
