//! What barriers, releases and acquires make one invocation know of another's accesses.

use shader_ir::{Barrier, Order};

use super::wave::{State, Wave};
use super::{Culprit, Machine, Outcome, Workgroup};
use crate::program::{SiteId, Step, Transfer};
use crate::races::{Class, Fact, Knowledge};

/// What one lane's atomic has done.
pub struct Effect {
    pub order: Order,
    pub reads: bool,
    pub writes: bool,
}

impl<'p> Machine<'p, '_> {
    /// The barrier that a wave waits at.
    pub(super) fn barrier_of(&self, wave: &Wave) -> (Barrier, SiteId) {
        let Step::Barrier(barrier, site) = self.program.steps[wave.next - 1] else {
            unreachable!("the wave waits at a barrier")
        };
        (barrier, site)
    }

    /// Lets the waves go on, if all that have not ended wait at a barrier.
    pub(super) fn open_barrier(&mut self, group: &mut Workgroup, waves: &mut [Wave]) -> Outcome<'p> {
        let is_waiting = |wave: &&Wave| wave.state == State::AtBarrier;
        let all_rest = waves.iter().all(|wave| matches!(wave.state, State::AtBarrier | State::Done));
        let Some(first) = waves.iter().find(is_waiting).filter(|_| all_rest) else { return Ok(()) };
        let (barrier, site) = self.barrier_of(first);
        let culprit = group.culprit(first, first.active.first(), site);
        for wave in waves.iter() {
            let present = if is_waiting(&wave) && wave.next == first.next { wave.active.0 } else { 0 };
            if let Some(absent) = super::Lanes(wave.alive.0 & !present).next() {
                return Err(self.explain_skipped_barrier(culprit, group.invocation(wave, absent)));
            }
        }

        self.tick(group, culprit)?;
        for class in Class::ALL {
            if barrier == if class == Class::Workgroup { Barrier::Storage } else { Barrier::Workgroup } {
                continue;
            }
            let history = &mut self.histories[class as usize];
            let known = waves.iter().flat_map(|wave| &wave.knowledge[class as usize]);
            let shared = known.fold(Knowledge::default(), |all, known| history.join(all, *known));
            waves.iter_mut().for_each(|wave| wave.knowledge[class as usize].fill(shared));
            group.barrier_times[class as usize] = group.time;
        }
        group.assumed.clear();
        for wave in waves.iter_mut().filter(|wave| wave.state == State::AtBarrier) {
            wave.state = State::Ready;
            wave.assumptions.clear();
        }
        Ok(())
    }

    pub(super) fn subgroup_barrier(&mut self, group: &mut Workgroup, wave: &mut Wave, site: SiteId) -> Outcome<'p> {
        self.tick(group, group.culprit(wave, wave.active.first(), site))?;
        for class in Class::ALL {
            let fact = fact(group, wave, wave.active.0, class);
            let (history, knowledge) = (&mut self.histories[class as usize], &mut wave.knowledge[class as usize]);
            let shared = wave.active.fold(Knowledge::default(), |all, lane| history.join(all, knowledge[lane]));
            let shared = history.learn([shared, Knowledge::default()], fact);
            wave.active.for_each(|lane| knowledge[lane] = shared);
        }
        Ok(())
    }

    pub(super) fn fence(&mut self, group: &mut Workgroup, wave: &mut Wave, site: SiteId) -> Outcome<'p> {
        if self.program.accesses.is_empty() {
            return Ok(());
        }
        self.tick(group, group.culprit(wave, wave.active.first(), site))?;
        for lane in wave.active {
            // Like a release, it costs as much as an iteration.
            self.iterations += 1;
            for class in Class::ALL {
                let (fact, at) = (fact(group, wave, 1 << lane, class), class as usize);
                let (history, known, fenced) =
                    (&mut self.histories[at], &mut wave.knowledge[at][lane], &mut wave.fenced[lane]);
                *known = history.join(*known, std::mem::take(&mut fenced.seen[at]));
                fenced.released[at] = history.learn([*known, Knowledge::default()], fact);
            }
        }
        Ok(())
    }

    /// An atomic keeps what has been released to it. Any update passes that on, which is a release sequence, and a
    /// plain store ends it.
    pub(super) fn synchronize(
        &mut self,
        group: &mut Workgroup,
        (wave, lane): (&mut Wave, usize),
        transfer: &Transfer,
        offset: usize,
        Effect { order, reads, writes }: Effect,
    ) -> Outcome<'p> {
        let is_ordered = order == Order::AcquireRelease;
        // A release costs as much as an iteration, and keeps memory too.
        self.iterations += u64::from(is_ordered && writes);
        if self.program.accesses.is_empty() || !is_ordered && reads && !self.program.has_fences {
            return Ok(());
        }
        if is_ordered && writes {
            self.tick(group, group.culprit(wave, lane, transfer.site))?;
        }
        let facts = Class::ALL.map(|class| fact(group, wave, 1 << lane, class));
        let (buffer, bytes) = &self.bindings[transfer.memory.0 as usize];
        let (released, key) = match self.class_of(transfer.memory) {
            Class::Workgroup => (&mut group.released, (transfer.memory.0 as usize, offset)),
            Class::Storage => (&mut self.released, (*buffer, bytes.start + offset)),
        };
        if !reads {
            released.remove(&key);
        }
        if !is_ordered && !self.program.has_fences {
            return Ok(());
        }
        let mut kept = released.get(&key).copied().unwrap_or_default();
        for (class, kept) in kept.iter_mut().enumerate() {
            let (history, known) = (&mut self.histories[class], &mut wave.knowledge[class][lane]);
            if writes && is_ordered {
                *kept = history.learn([*known, *kept], facts[class]);
            } else if writes {
                *kept = history.join(*kept, wave.fenced[lane].released[class]);
            }
            if reads {
                let learner = if is_ordered { known } else { &mut wave.fenced[lane].seen[class] };
                *learner = history.join(*learner, *kept);
            }
        }
        if writes {
            released.insert(key, kept);
        }
        Ok(())
    }

    fn tick(&self, group: &mut Workgroup, culprit: Culprit) -> Outcome<'p> {
        group.time += 1;
        let end = self.packing.end_of_time();
        if group.time < end || self.program.accesses.is_empty() {
            Ok(())
        } else {
            Err(self.explain_end_of_time(culprit, end))
        }
    }
}

/// That all which some lanes have done so far has happened.
fn fact(group: &Workgroup, wave: &Wave, lanes: u128, class: Class) -> Fact {
    Fact {
        first: group.invocation(wave, 0),
        lanes,
        time: group.time,
        barrier_time: group.barrier_times[class as usize],
    }
}
