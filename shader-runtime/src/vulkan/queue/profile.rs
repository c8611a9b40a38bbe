//! `SHADER_PROFILE=1`: the device's time for each dispatch and draw, summed by shader and printed when the process exits.
//!
//! A timestamp is written before and after each command, when all earlier commands are done. So where the device overlaps
//! two of them, the time that they share counts for the first.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use ash::vk;

use super::{COMMANDS_PER_BATCH, MAX_DOUBLINGS};
use crate::Error;
use crate::vulkan::driver::{Context, Owned};
use crate::vulkan::lock;
use crate::vulkan::shader::Call;

const QUERIES: u32 = 2 * (COMMANDS_PER_BATCH << MAX_DOUBLINGS);

/// The calls of each shader, or of each pair that draws, and their time.
static TOTALS: Mutex<BTreeMap<String, (u64, Duration)>> = Mutex::new(BTreeMap::new());

static IS_ON: LazyLock<bool> = LazyLock::new(|| {
    unsafe extern "C" {
        safe fn atexit(function: extern "C" fn()) -> c_int;
    }
    let is_asked_for = std::env::var_os("SHADER_PROFILE").is_some_and(|value| !value.is_empty() && value != "0");
    is_asked_for && atexit(print) == 0
});

extern "C" fn print() {
    let mut rows: Vec<_> = std::mem::take(&mut *lock(&TOTALS)).into_iter().collect();
    rows.sort_by_key(|(_, (_, time))| std::cmp::Reverse(*time));
    let all: Duration = rows.iter().map(|(_, (_, time))| *time).sum();
    let width = rows.iter().map(|(name, _)| name.chars().count()).fold("shader".len(), usize::max);
    let mut table = format!("{:width$}  {:>9}  {:>11}  {:>11}  share\n", "shader", "calls", "device ms", "µs a call");
    for (name, (calls, time)) in rows {
        let (seconds, share) = (time.as_secs_f64(), 100.0 * time.div_duration_f64(all.max(Duration::from_nanos(1))));
        let (millis, micros) = (seconds * 1e3, seconds * 1e6 / calls as f64);
        table += &format!("{name:width$}  {calls:>9}  {millis:>11.3}  {micros:>11.1}  {share:>4.0}%\n");
    }
    // `eprint!` would panic on a closed stream, and nothing can unwind from here.
    _ = std::io::Write::write_all(&mut std::io::stderr(), table.as_bytes());
}

fn name_of(calls: &[Call<'_>]) -> String {
    calls.iter().map(|call| call.name()).collect::<Vec<_>>().join(" + ")
}

fn add(name: String, time: Duration) {
    let mut totals = lock(&TOTALS);
    let (calls, sum) = totals.entry(name).or_default();
    (*calls, *sum) = (*calls + 1, *sum + time);
}

/// Counts a dispatch that the host itself carries out.
#[cfg(feature = "simulator")]
pub fn time_on_host<R>(call: Call<'_>, run: impl FnOnce() -> R) -> R {
    let start = std::time::Instant::now();
    let result = run();
    if *IS_ON {
        add(name_of(&[call]), start.elapsed());
    }
    result
}

/// The timestamps of one batch.
pub struct Timings {
    pool: Owned<vk::QueryPool>,
    /// One for each pair of queries.
    names: Vec<String>,
}

impl Timings {
    /// `None` unless there is to be a profile.
    pub fn new(context: &Arc<Context>) -> Result<Option<Self>, Error> {
        if !*IS_ON {
            return Ok(None);
        }
        context.require(
            context.queue_family().timestamp_valid_bits > 0,
            "`SHADER_PROFILE`",
            "timestamps on its queue",
        )?;
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(QUERIES);
        // SAFETY: the description is valid on any device.
        let pool = Owned::new(context, unsafe { context.device.create_query_pool(&info, None) })?;
        Ok(Some(Self { pool, names: Vec::new() }))
    }

    /// Whether it has no queries left for another command.
    pub fn is_full(&self) -> bool {
        2 * self.names.len() as u32 == QUERIES
    }

    /// # Safety
    ///
    /// `commands` must be the batch's, and have just begun.
    pub unsafe fn reset(&mut self, commands: vk::CommandBuffer) {
        // SAFETY: no render pass is open, and none of the batch's work is pending.
        unsafe { self.pool.context().device.cmd_reset_query_pool(commands, *self.pool, 0, QUERIES) };
    }

    /// Times what `record` records.
    ///
    /// # Safety
    ///
    /// `commands` must be the batch's, and be recording.
    pub unsafe fn around<R>(
        &mut self,
        commands: vk::CommandBuffer,
        calls: &[Call<'_>],
        record: impl FnOnce() -> R,
    ) -> R {
        // Only commands that have failed can fill a batch so far.
        if self.is_full() {
            return record();
        }
        let first = 2 * self.names.len() as u32;
        self.names.push(name_of(calls));
        let (device, stage) = (&self.pool.context().device, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        // SAFETY: the query has been reset, and is written once.
        let write = |query| unsafe { device.cmd_write_timestamp(commands, stage, *self.pool, query) };
        write(first);
        let result = record();
        write(first + 1);
        result
    }

    /// Adds them to the totals, once the batch has run.
    pub fn collect(&mut self) {
        let context = self.pool.context();
        let mut ticks = vec![0u64; 2 * self.names.len()];
        let flags = vk::QueryResultFlags::TYPE_64;
        // SAFETY: these queries have been written, and each result has 64 bits.
        let is_read = !ticks.is_empty()
            && unsafe { context.device.get_query_pool_results(*self.pool, 0, &mut ticks, flags) }.is_ok();
        for (name, &[start, end]) in self.names.drain(..).zip(ticks.as_chunks().0).filter(|_| is_read) {
            add(name, context.time_between(start, end));
        }
    }
}
