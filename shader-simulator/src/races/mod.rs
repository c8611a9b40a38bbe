//! Finds data races, by Vulkan's memory model.
//!
//! Each number in shared memory remembers who last wrote it and who has read it since: that is its `shadow`. A new access
//! races with one of those, unless both read, or the earlier one *happens before* it. The `history` of barriers, releases
//! and acquires tells which do.

mod history;
mod shadow;

pub use self::history::{Fact, History, Knowledge};
pub use self::shadow::{Conflict, Packing, Shadow};

/// A barrier orders one of these, and not the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Workgroup,
    /// Buffers and images.
    Storage,
}

impl Class {
    pub const ALL: [Self; 2] = [Self::Workgroup, Self::Storage];
}

/// One access.
#[derive(Clone, Copy)]
pub struct Stamp {
    /// Invocations are numbered through the whole grid, one workgroup after another.
    pub invocation: u64,
    /// By its workgroup's clock, which ticks at each barrier and each release in it.
    pub time: u64,
    /// An index in the program's `accesses`.
    pub access: u32,
}

/// An access that is being made, and what is known to happen before it.
pub struct Accessor<'h> {
    pub stamp: Stamp,
    /// The number of its workgroup's first invocation, and how many that has.
    pub workgroup: (u64, u64),
    pub subgroup_size: u64,
    /// All that its workgroup did before this time is behind a barrier.
    pub barrier_time: u64,
    pub knowledge: Knowledge,
    pub history: &'h mut History,
}

impl Accessor<'_> {
    fn is_in_workgroup(&self, invocation: u64) -> bool {
        invocation.wrapping_sub(self.workgroup.0) < self.workgroup.1
    }

    /// Whether an access plainly happens before this one. That takes no search.
    #[inline]
    fn plainly_follows(&self, earlier: Stamp) -> bool {
        earlier.invocation == self.stamp.invocation
            || earlier.time < self.barrier_time && self.is_in_workgroup(earlier.invocation)
            || self.history.is_latest_fact(self.knowledge, earlier)
    }

    #[inline]
    fn follows(&mut self, earlier: Stamp) -> bool {
        self.plainly_follows(earlier) || self.history.knows(self.knowledge, earlier, self.workgroup.1)
    }

    /// How much it takes to order two invocations: 0 in one subgroup, 1 in one workgroup, and otherwise 2.
    fn distance(&self, a: u64, b: u64) -> u32 {
        let size = self.workgroup.1;
        match a / size == b / size {
            true => u32::from(a % size / self.subgroup_size != b % size / self.subgroup_size),
            false => 2,
        }
    }
}
