//! What each command of a batch reads and writes, to tell which of them work on what a failed one has left.

use std::collections::HashSet;

use super::{ResourceId, Use};

/// The resources that hold something which came from a failed dispatch or draw.
pub type Spoiled = HashSet<ResourceId>;

#[derive(Default)]
pub struct Lineage {
    /// Each with whether it is written.
    uses: Vec<(ResourceId, bool)>,
    /// Where each command's uses end.
    ends: Vec<usize>,
}

impl Lineage {
    /// The number of the next command.
    pub fn next(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn push(&mut self, uses: &[Use], also_written: &[ResourceId]) {
        self.uses.extend(uses.iter().map(|used| (used.id, used.write)));
        self.uses.extend(also_written.iter().map(|id| (*id, true)));
        self.ends.push(self.uses.len());
    }

    fn uses(&self, command: usize) -> &[(ResourceId, bool)] {
        &self.uses[command.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[command]]
    }

    pub fn written_by(&self, command: usize) -> impl Iterator<Item = ResourceId> {
        self.uses(command).iter().filter(|(_, is_written)| *is_written).map(|(id, _)| *id)
    }

    /// Spoils what the `failed` commands write, and all that follows from that. Returns whether each command uses
    /// something that is spoiled by then. `failed` is sorted.
    pub fn spread(&self, failed: &[usize], spoiled: &mut Spoiled) -> Vec<bool> {
        let follow = |command: usize| {
            let is_affected = self.uses(command).iter().any(|(id, _)| spoiled.contains(id));
            if is_affected || failed.binary_search(&command).is_ok() {
                spoiled.extend(self.written_by(command));
            }
            is_affected
        };
        (0..self.ends.len()).map(follow).collect()
    }

    pub fn clear(&mut self) {
        self.uses.clear();
        self.ends.clear();
    }
}
