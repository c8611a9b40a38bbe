//! Keeps scratch buffers that have been dropped, for the next ones. Work is ordered by each buffer's hazards, so one can be
//! handed out again while its last work is still queued.

use super::{Queue, ResourceId};
use crate::vulkan::driver::RawBuffer;

const MAX_SPARES: usize = 16;
/// They take no more than one part in so many of the device's memory.
const SHARE_OF_MEMORY: u64 = 4;
/// A spare may be twice as large as is asked for, and this much more.
const SLACK_BYTES: u64 = 64 << 10;

impl Queue {
    pub fn keep_spare(&mut self, buffer: RawBuffer, id: ResourceId) {
        self.spare_buffers.push((buffer, self.hazards.renew(id)));
        let most_bytes = self.context.adapter.info.memory / SHARE_OF_MEMORY;
        while self.spare_buffers.len() > MAX_SPARES || self.spare_bytes() > most_bytes {
            self.drop_oldest_spare();
        }
    }

    /// The smallest that has so many bytes, unless it would waste many more.
    pub fn take_spare(&mut self, bytes: u64) -> Option<(RawBuffer, ResourceId)> {
        let sizes = self.spare_buffers.iter().map(|(buffer, _)| buffer.size).enumerate();
        let fitting = sizes.filter(|(_, size)| (bytes..=2 * bytes + SLACK_BYTES).contains(size));
        let (index, _) = fitting.min_by_key(|(_, size)| *size)?;
        Some(self.spare_buffers.remove(index))
    }

    pub fn drop_spares(&mut self) {
        while !self.spare_buffers.is_empty() {
            self.drop_oldest_spare();
        }
    }

    fn spare_bytes(&self) -> u64 {
        self.spare_buffers.iter().map(|(buffer, _)| buffer.size).sum()
    }

    fn drop_oldest_spare(&mut self) {
        let (buffer, id) = self.spare_buffers.remove(0);
        let bytes = buffer.size;
        self.discard(buffer, id, bytes);
    }
}
