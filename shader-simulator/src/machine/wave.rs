//! One subgroup's values, and where its lanes are.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shader_ir::CallId;

use super::taints::Taints;
use crate::program::{Program, SiteId};
use crate::races::Knowledge;

/// A set of lanes. It iterates from the lowest.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lanes(pub u128);

impl Lanes {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, lane: u64) -> bool {
        lane < 128 && self.0 >> lane & 1 == 1
    }

    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// From the first to the last.
    pub fn span(self) -> Range<usize> {
        let end = (u128::BITS - self.0.leading_zeros()) as usize;
        self.first().min(end)..end
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lane = (!self.is_empty()).then(|| self.first())?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Ready,
    /// Its last iteration changed nothing, so the next can differ only once the count of changes does.
    Spinning {
        changes: u64,
    },
    /// The step before its next is that barrier.
    AtBarrier,
    Done,
}

/// How a lane's relaxed atomics take part in the order of its fences. Each has one entry for each class.
#[derive(Clone, Copy, Default)]
pub struct Fenced {
    /// What its writes release, which is what it knew at its last fence.
    pub released: [Knowledge; 2],
    /// What its reads have seen, which it acquires at its next.
    pub seen: [Knowledge; 2],
}

pub struct Wave {
    /// The `local_invocation_index` of lane 0.
    pub first: usize,
    pub state: State,
    /// The next step.
    pub next: usize,
    pub active: Lanes,
    /// Those that have not panicked.
    pub alive: Lanes,
    /// The lanes that a slot has room for.
    pub width: usize,
    /// For each slot, the value of each lane.
    pub slots: Vec<u64>,
    pub landings: Vec<Lanes>,
    /// For each running call, the step after it.
    pub returns: Vec<usize>,
    pub calls: Vec<CallId>,
    /// By class and by lane.
    pub knowledge: [Vec<Knowledge>; 2],
    /// By lane, in a program that has fences.
    pub fenced: Vec<Fenced>,
    /// Present if a value may be one that is wrong to use.
    pub taints: Option<Taints>,
    /// Whether anything that the next iteration could see of its own has changed since the last began.
    pub has_changed: bool,
    /// How that began: its step, its lanes, and the count of changes to shared memory.
    pub last_iteration: (usize, Lanes, u64),
    /// Where it last went round.
    pub last_loop: SiteId,
    /// How often it has come to each `assume_uniform` since the last barrier.
    pub assumptions: FxHashMap<usize, u32>,
}

impl Wave {
    pub fn new(program: &Program, width: usize, has_taints: bool) -> Self {
        Self {
            first: 0,
            state: State::Done,
            next: 0,
            active: Lanes(0),
            alive: Lanes(0),
            width,
            slots: vec![0; program.slots * width],
            landings: vec![Lanes(0); program.landings],
            returns: Vec::new(),
            calls: Vec::new(),
            knowledge: [(); 2].map(|()| vec![Knowledge::default(); width]),
            fenced: vec![Fenced::default(); if program.has_fences { width } else { 0 }],
            taints: has_taints.then(|| Taints::new(program.slots, width)),
            has_changed: true,
            last_iteration: (0, Lanes(0), 0),
            last_loop: SiteId(0),
            assumptions: FxHashMap::default(),
        }
    }

    /// Makes one that is done stand for these invocations of a new workgroup. No slot is read before it is written.
    pub fn restart(&mut self, program: &Program, invocations: Range<usize>) {
        self.first = invocations.start;
        self.state = State::Ready;
        self.next = program.start;
        self.active = Lanes(u128::MAX >> (128 - invocations.len()));
        self.alive = self.active;
        self.knowledge.iter_mut().for_each(|lanes| lanes.fill(Knowledge::default()));
        self.fenced.fill(Fenced::default());
        self.has_changed = true;
        self.assumptions.clear();
    }
}
