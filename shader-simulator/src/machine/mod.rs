//! Runs a dispatch: starts its workgroups, and gives their waves turns in an order that the seed decides.
//!
//! Two workgroups *lead*, and have a turn in every round. If they only wait, more are started, as on a GPU with room for
//! them. Those share one turn a round, so the leaders get most of the budget however large the grid is.

mod explain;
mod floats;
mod images;
mod memory;
mod ordering;
mod steps;
mod subgroups;
mod taints;
mod wave;

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub use self::wave::Lanes;
use self::wave::{State, Wave};
use crate::program::{Operand, Program, Region, SiteId, Space};
use crate::races::{Class, History, Knowledge, Packing, Shadow};
use crate::{Dispatch, Failure, ImageId, MemoryId, Settings};

/// The most invocations that run at once.
const MAX_RESIDENT: usize = 1 << 16;

/// The most iterations in one turn of a wave.
const MAX_TURN: u32 = 32;

/// After so many rounds in which atomics change nothing, the workgroups may be waiting for one that has not started.
const PATIENCE: usize = 64;

/// A loop may wait for what an invocation that has panicked was to do, so little of the budget is left then.
const BUDGET_AFTER_PANIC: u64 = 100_000;

/// An error ends the dispatch.
type Outcome<'p, T = ()> = Result<T, Box<Failure<'p>>>;

struct Machine<'p, 'd> {
    program: &'p Program,
    settings: &'d Settings,
    dispatch: Dispatch<'d>,
    /// The lanes that a slot has room for.
    width: usize,
    /// Each of the program's constants, in every lane.
    constants: Vec<u64>,
    /// For each memory that the host supplies, its buffer and its bytes there.
    bindings: Vec<(usize, Range<usize>)>,
    packing: Packing,
    /// For each of the host's memories that may have races.
    shadows: Vec<Option<Shadow>>,
    /// By class.
    histories: [History; 2],
    /// What has been released to each atomic in a buffer, by the buffer and the byte.
    released: FxHashMap<(usize, usize), [Knowledge; 2]>,
    random: fastrand::Rng,
    /// Counts the changes to shared memory.
    changes: u64,
    /// Whether some wave has used an atomic in this round.
    has_polled: bool,
    /// Since a workgroup last ended.
    iterations: u64,
    /// The first.
    panic: Option<Box<Failure<'p>>>,
}

/// A workgroup that has started, apart from its waves.
struct Workgroup {
    /// That of its first invocation.
    number: u64,
    id: [u32; 3],
    /// One for each of the program's regions, which is empty unless that is a workgroup's.
    memories: Vec<SharedMemory>,
    time: u64,
    /// By class, the time of the last barrier.
    barrier_times: [u64; 2],
    released: FxHashMap<(usize, usize), [Knowledge; 2]>,
    /// What the first wave to come gave each `assume_uniform`, by its step and its number since the last barrier.
    assumed: FxHashMap<(usize, u32), subgroups::Assumed>,
}

#[derive(Default)]
struct SharedMemory {
    bytes: Vec<u8>,
    shadow: Option<Shadow>,
    /// Present if it doesn't start as zeros.
    is_written: Option<Vec<bool>>,
}

struct Resident {
    group: Workgroup,
    waves: Vec<Wave>,
}

pub fn run<'p>(program: &'p Program, settings: &Settings, dispatch: Dispatch<'_>) -> Outcome<'p> {
    let workgroups = dispatch.workgroups.iter().fold(1, |all: u64, count| all.saturating_mul((*count).into()));
    let invocations = workgroups.saturating_mul(program.invocations() as u64);
    let Some(packing) = Packing::new(invocations, program.accesses.len()) else {
        return Err(explain::too_large(program, invocations));
    };
    // The machine borrows all that it is given for one lifetime, which is the shorter.
    let Dispatch { workgroups: grid, mut buffers, bindings, spec_constants, images, reports, print } = dispatch;
    let buffers = buffers.iter_mut().map(|bytes| &mut **bytes).collect();
    let dispatch = Dispatch { workgroups: grid, buffers, bindings, spec_constants, images, reports, print };
    let mut machine = Machine::new(program, settings, dispatch, packing);
    let outcome = machine.schedule(workgroups);
    // What is found after a panic may only follow from it.
    machine.panic.map_or(outcome, Err)
}

impl Program {
    fn invocations(&self) -> usize {
        self.workgroup_size.iter().product::<u32>() as usize
    }
}

impl<'p, 'd> Machine<'p, 'd> {
    fn new(program: &'p Program, settings: &'d Settings, dispatch: Dispatch<'d>, packing: Packing) -> Self {
        let width = program.invocations().min(settings.subgroup_size as usize);
        let mut bindings = vec![None; program.regions.len()];
        for (memory, buffer, bytes) in &dispatch.bindings {
            bindings[memory.0 as usize] = Some((*buffer, bytes.clone()));
        }
        let shadow = |(index, region): (u32, &Region)| {
            let granule = region.granule.filter(|_| matches!(region.space, Space::Host))?;
            let image = ImageId { memory: MemoryId(index), index: 0 };
            let texels = || dispatch.images.extent(image, 0).iter().map(|side| *side as usize).product();
            let binding = bindings[index as usize].as_ref();
            Some(Shadow::new(binding.map_or_else(texels, |(_, bytes)| bytes.len() / granule), packing))
        };
        Self {
            program,
            settings,
            width,
            constants: program.constants.iter().flat_map(|bits| std::iter::repeat_n(*bits, width)).collect(),
            shadows: (0..).zip(&program.regions).map(shadow).collect(),
            bindings: bindings.into_iter().map(Option::unwrap_or_default).collect(),
            dispatch,
            packing,
            histories: Default::default(),
            released: FxHashMap::default(),
            random: fastrand::Rng::with_seed(settings.seed),
            changes: 0,
            has_polled: false,
            iterations: 0,
            panic: None,
        }
    }

    fn schedule(&mut self, workgroups: u64) -> Outcome<'p> {
        let has_progress = self.settings.has_forward_progress;
        let most = if has_progress { (MAX_RESIDENT / self.program.invocations()).max(2) } else { 1 };
        // Without forward progress they go backwards, from a place that the seed decides.
        let last = if self.settings.seed == 0 { 0 } else { self.random.u64(..) % workgroups.max(1) };
        let mut unstarted =
            (0..workgroups).map(|at| if has_progress { at } else { (last + workgroups - 1 - at) % workgroups });
        let leading = most.min(2);
        let mut wanted = leading;
        let (mut leaders, mut others, mut spare) = (Vec::new(), VecDeque::new(), Vec::new());
        // The rounds since any wave moved, and those with atomics since memory changed.
        let (mut still_rounds, mut polling_rounds) = (0, 0);
        loop {
            let started = unstarted.by_ref().take(wanted - leaders.len() - others.len());
            others.extend(started.map(|number| self.start(number, &mut spare)));
            leaders.extend(others.drain(..others.len().min(leading - leaders.len())));
            if leaders.is_empty() {
                return Ok(());
            }
            let (changes, count) = (self.changes, leaders.len() + others.len());
            let mut guest = others.pop_front();
            self.has_polled = false;
            self.random.shuffle(&mut leaders);
            still_rounds += 1;
            for resident in leaders.iter_mut().chain(&mut guest) {
                if self.turn(resident)? {
                    still_rounds = 0;
                }
            }
            polling_rounds = if self.changes == changes { polling_rounds + usize::from(self.has_polled) } else { 0 };

            let has_ended = |it: &mut Resident| it.waves.iter().all(|wave| wave.state == State::Done);
            spare.extend(
                leaders.extract_if(.., has_ended).chain(guest.take_if(has_ended)).flat_map(|ended| ended.waves),
            );
            others.extend(guest);
            if leaders.len() + others.len() < count {
                (self.iterations, still_rounds, polling_rounds) = (0, 0, 0);
                continue;
            }
            let budget = if self.panic.is_some() { BUDGET_AFTER_PANIC } else { self.settings.budget };
            let is_stuck = still_rounds > others.len();
            let unstarted = unstarted.size_hint().0;
            if (is_stuck || polling_rounds > PATIENCE + others.len()) && wanted < most && unstarted > 0 {
                (wanted, still_rounds, polling_rounds) = (most.min(2 * wanted), 0, 0);
            } else if is_stuck || self.iterations > budget {
                leaders.extend(others);
                return Err(self.explain_hang(&leaders, !is_stuck, unstarted));
            }
        }
    }

    /// Gives each of a workgroup's waves that can go on one turn. Returns whether there was any.
    fn turn(&mut self, Resident { group, waves }: &mut Resident) -> Outcome<'p, bool> {
        let mut has_moved = false;
        self.random.shuffle(waves);
        for wave in waves.iter_mut() {
            if wave.state == State::Ready
                || matches!(wave.state, State::Spinning { changes } if changes != self.changes)
            {
                let length = self.random.u32(1..=MAX_TURN);
                wave.state = self.run_wave(group, wave, length)?;
                has_moved = true;
            }
        }
        self.open_barrier(group, waves).map(|()| has_moved)
    }

    /// `spare` has the waves of workgroups that have ended.
    fn start(&self, index: u64, spare: &mut Vec<Wave>) -> Resident {
        let program = self.program;
        let memory = |region: &Region| match region.space {
            Space::Workgroup => SharedMemory {
                bytes: vec![0; region.size],
                shadow: region.granule.map(|granule| Shadow::new(region.size / granule, self.packing)),
                is_written: (!program.zeroes_workgroup_memory).then(|| vec![false; region.size]),
            },
            _ => SharedMemory::default(),
        };
        let group = Workgroup {
            number: index * program.invocations() as u64,
            id: coordinates(index, self.dispatch.workgroups),
            memories: program.regions.iter().map(memory).collect(),
            time: 0,
            barrier_times: [0; Class::ALL.len()],
            released: FxHashMap::default(),
            assumed: FxHashMap::default(),
        };
        let has_taints = program.has_shuffles || self.settings.traps_non_finite;
        let wave = |first: usize| {
            let mut wave = spare.pop().unwrap_or_else(|| Wave::new(program, self.width, has_taints));
            wave.restart(program, first..program.invocations().min(first + self.width));
            wave
        };
        Resident { group, waves: (0..program.invocations()).step_by(self.width).map(wave).collect() }
    }

    /// An operand's value in one lane.
    #[inline]
    fn get(&self, wave: &Wave, operand: Operand, lane: usize) -> u64 {
        match operand {
            Operand::Slot(slot) => wave.slots[slot * self.width + lane],
            Operand::Constant(index) => self.constants[index * self.width],
        }
    }

    /// The active lanes in which a condition has the given value.
    #[inline]
    fn lanes_where(&self, wave: &Wave, condition: Operand, value: bool) -> Lanes {
        match condition {
            Operand::Constant(_) if (self.get(wave, condition, 0) != 0) == value => wave.active,
            Operand::Constant(_) => Lanes(0),
            Operand::Slot(slot) => {
                let row = wave.slots[slot * self.width..][..self.width].iter().rev();
                let holds = row.fold(0, |all, bit| all << 1 | u128::from(*bit != 0));
                Lanes(wave.active.0 & if value { holds } else { !holds })
            }
        }
    }
}

/// Who makes a step, and where.
#[derive(Clone, Copy)]
struct Culprit {
    invocation: u64,
    site: SiteId,
}

impl Workgroup {
    fn culprit(&self, wave: &Wave, lane: usize, site: SiteId) -> Culprit {
        Culprit { invocation: self.invocation(wave, lane), site }
    }

    /// The number of a lane's invocation in the grid.
    #[inline]
    fn invocation(&self, wave: &Wave, lane: usize) -> u64 {
        self.number + (wave.first + lane) as u64
    }
}

/// The place that has this index in a box, where x is the fastest.
fn coordinates(index: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let row = index / u64::from(width);
    [index % u64::from(width), row % u64::from(height), row / u64::from(height)].map(|it| it as u32)
}
