//! Says what was found, where, and what to do about it.

use std::collections::BTreeMap;

use shader_ir::{Arith, Barrier, CallId, MemoryId, Scalar};

use super::memory::Usage;
use super::taints::Flaw;
use super::wave::{Lanes, State, Wave};
use super::{Culprit, Machine, Resident, coordinates};
use crate::kernels::{Kernel, Operation, as_f64};
use crate::program::{Program, Segment, SiteId, Step, Transfer};
use crate::races::{Class, Conflict};
use crate::{Cause, Failure};

type Finding<'p> = Box<Failure<'p>>;

pub(super) fn too_large(program: &Program, invocations: u64) -> Finding<'_> {
    let text = format!("the simulator can't follow {invocations} invocations; use a smaller grid");
    let place = program.place(program.accesses.first().copied().unwrap_or(SiteId(0)));
    Box::new(Failure { place, invocation: [0; 3], cause: Cause::Finding(text) })
}

impl<'p> Machine<'p, '_> {
    fn global_id(&self, invocation: u64) -> [u32; 3] {
        let (size, count) = (self.program.workgroup_size, self.program.invocations() as u64);
        let group = coordinates(invocation / count, self.dispatch.workgroups);
        let local = coordinates(invocation % count, size);
        [0, 1, 2].map(|axis| group[axis] * size[axis] + local[axis])
    }

    fn who(&self, invocation: u64) -> String {
        let [x, y, z] = self.global_id(invocation);
        format!("invocation ({x}, {y}, {z})")
    }

    /// A line for each call that leads to a site.
    fn calls(&self, site: SiteId, running: &[CallId], indent: &str) -> String {
        let line = |(callee, place)| format!("\n{indent}in `{callee}`, called at {place}");
        self.program.calls_to(site, running).into_iter().map(line).collect()
    }

    /// A line that says who does something where, and below it the calls.
    fn deed(&self, who: &str, does: &str, site: SiteId, running: &[CallId]) -> String {
        format!("\n  {who} {does} at {}{}", self.program.place(site), self.calls(site, running, "    "))
    }

    pub(super) fn failure(&self, Culprit { invocation, site }: Culprit, cause: Cause<'p>) -> Finding<'p> {
        Box::new(Failure { place: self.program.place(site), invocation: self.global_id(invocation), cause })
    }

    /// A finding about one step, which is followed by the calls that lead there.
    fn finding(&self, culprit: Culprit, text: String) -> Finding<'p> {
        self.failure(culprit, Cause::Finding(text + &self.calls(culprit.site, &[], "  ")))
    }

    /// The place that a lane names, such as `bodies[3].mass`.
    pub(super) fn element(&self, wave: &Wave, transfer: &Transfer, lane: usize) -> String {
        let mut indices = transfer.indices.iter().map(|index| self.get(wave, index.operand, lane));
        let segment = |segment: &Segment| match segment {
            Segment::Index => format!("[{}]", indices.next().expect("each index has an operand")),
            Segment::Text(text) => text.clone(),
        };
        self.program.region(transfer.memory).name.clone() + &transfer.path.iter().map(segment).collect::<String>()
    }

    #[cold]
    pub(super) fn explain_race(
        &self,
        culprit: Culprit,
        (memory, element): (MemoryId, &str),
        usage: Usage,
        Conflict { stamp, is_write }: Conflict,
    ) -> Finding<'p> {
        let earlier_site = self.program.accesses[stamp.access as usize];
        let count = self.program.invocations() as u64;
        let are_apart = stamp.invocation / count != culprit.invocation / count;
        let is_one_store = earlier_site == culprit.site && is_write && usage == Usage::Write;
        let remedy = self.remedy_for_race(memory, are_apart, is_one_store);
        let first =
            self.deed(&self.who(stamp.invocation), if is_write { "wrote it" } else { "read it" }, earlier_site, &[]);
        let does = if usage == Usage::Write { "writes it" } else { "reads it" };
        let second = self.deed(&self.who(culprit.invocation), does, culprit.site, &[]);
        self.failure(culprit, Cause::Finding(format!("data race on `{element}`{first}{second}\n  {remedy}")))
    }

    /// `are_apart` says that the two invocations are in different workgroups.
    fn remedy_for_race(&self, memory: MemoryId, are_apart: bool, is_one_store: bool) -> String {
        let barrier = match self.class_of(memory) {
            Class::Workgroup => "`workgroup_barrier()`",
            Class::Storage => "`storage_barrier()`",
        };
        let mut remedy = match (are_apart, is_one_store) {
            (true, true) => "no barrier orders two workgroups; let only one invocation write it".into(),
            (true, false) => "no barrier orders two workgroups; use two dispatches".into(),
            (false, true) => {
                format!("nothing orders them; let only one write it, or let them take turns with {barrier}")
            }
            (false, false) => format!("nothing orders them; put {barrier} between them"),
        };
        if !self.program.region(memory).is_image {
            remedy += ", or make it an atomic";
        }
        let has_step = |test: fn(&Step) -> bool| self.program.steps.iter().any(test);
        if !are_apart
            && self.class_of(memory) == Class::Storage
            && has_step(|it| matches!(it, Step::Barrier(Barrier::Workgroup, _)))
        {
            remedy += "\n  `workgroup_barrier()` orders only workgroup memory";
        }
        if has_step(|step| matches!(step, Step::Atomic(..))) {
            remedy += "\n  an atomic orders them only by a `Release` after the first access and an `Acquire` before the second";
            remedy += &format!("\n  if other invocations release and acquire for these, {barrier} must come between");
        }
        remedy
    }

    #[cold]
    pub(super) fn explain_index(&self, culprit: Culprit, element: &str, len: usize, index: u64) -> Finding<'p> {
        self.finding(
            culprit,
            format!("index out of bounds: the len is {len} but the index is {index}, in the unchecked `{element}`"),
        )
    }

    #[cold]
    pub(super) fn explain_unwritten(&self, culprit: Culprit, element: &str) -> Finding<'p> {
        let remedy = "write it before a barrier, or remove `workgroup_memory = \"uninitialized\"`";
        self.finding(culprit, format!("`{element}` is uninitialized, since nothing has written it yet; {remedy}"))
    }

    pub(super) fn explain_assumption(&self, culprit: Culprit, other: u64) -> Finding<'p> {
        let other = self.who(other);
        self.finding(culprit, format!("`assume_uniform` is false: {other} of the same workgroup gave it another value"))
    }

    pub(super) fn explain_skipped_barrier(&self, culprit: Culprit, absent: u64) -> Finding<'p> {
        let absent = self.who(absent);
        self.finding(
            culprit,
            format!("it can't end: {absent} never comes to this barrier; check each `assume_uniform`"),
        )
    }

    pub(super) fn explain_uncooperative(&self, culprit: Culprit, why: &str) -> Finding<'p> {
        self.finding(culprit, format!("a whole subgroup must work on a cooperative matrix, and alike, but {why}"))
    }

    pub(super) fn explain_end_of_time(&self, culprit: Culprit, end: u64) -> Finding<'p> {
        let limit = format!("on this grid the simulator can follow {end} barriers and releases in one workgroup");
        self.finding(culprit, format!("{limit}; use a smaller grid, or fewer rounds"))
    }

    pub(super) fn explain_flaw(&self, maker: Culprit, flaw: Flaw, user: Culprit, running: &[CallId]) -> Finding<'p> {
        let calls = self.calls(maker.site, running, "  ");
        let text = match flaw {
            Flaw::NonFinite { kernel, operands, result } => format!("{}{calls}", non_finite(kernel, operands, result)),
            Flaw::NonFiniteCall { arguments, result } => {
                let arguments: Vec<_> =
                    arguments.into_iter().flatten().map(|(scalar, bits)| shown(scalar, bits)).collect();
                let result = shown(result.0, result.1);
                format!("a float is not finite: this call gives {result} for {}{calls}", arguments.join(", "))
            }
            Flaw::AbsentLane(lane) => {
                let size = self.settings.subgroup_size;
                let why = match (0..size.into()).contains(&lane) {
                    true => "which is inactive".into(),
                    false => format!("which a subgroup of {size} doesn't have, and so is inactive"),
                };
                let used = self.deed(&self.who(user.invocation), "uses the value", user.site, running);
                format!(
                    "a shuffle reads lane {lane}, {why}{calls}{used}\n  use a value only if its lane made the same call"
                )
            }
        };
        self.failure(maker, Cause::Finding(text))
    }

    /// `is_moving` tells a budget that has run out from a state that nothing can change.
    pub(super) fn explain_hang(&self, residents: &[Resident], is_moving: bool, unstarted: usize) -> Finding<'p> {
        // By what they do and where: the first invocation, how many there are, and the calls that they are in.
        let mut groups = BTreeMap::new();
        for (group, wave) in residents.iter().flat_map(|it| it.waves.iter().map(move |wave| (&it.group, wave))) {
            let (waiting, site) = match wave.state {
                State::Done => continue,
                State::AtBarrier => (Waiting::AtBarrier, self.barrier_of(wave).1),
                State::Ready | State::Spinning { .. } => (Waiting::InLoop, wave.last_loop),
            };
            let held = Lanes(wave.landings.iter().fold(0, |all, lanes| all | lanes.0));
            for (waiting, lanes) in [(waiting, wave.active), (Waiting::ForSubgroup, held)] {
                for invocation in lanes.map(|lane| group.invocation(wave, lane)) {
                    let (first, count, _) = groups.entry((waiting, site.0)).or_insert((invocation, 0, &wave.calls));
                    (*first, *count) = (invocation.min(*first), *count + 1);
                }
            }
        }
        let mut text = match is_moving {
            true => format!(
                "it can't end, or not within the budget of {} iterations; `Simulator::budget` allows more",
                self.settings.budget
            ),
            false => "it can't end: every invocation waits, and nothing that they wait for can change".into(),
        };
        for (&(waiting, site), &(first, count, running)) in &groups {
            let who = if count == 1 { self.who(first) } else { format!("{} and {} more", self.who(first), count - 1) };
            text += &self.deed(&(who + ":"), waiting.text(), SiteId(site), running);
        }
        if unstarted > 0 {
            text += &format!(
                "\n  workgroups that have not started: {unstarted}; a device need not start one while another waits"
            );
        }
        let (&(_, site), &(invocation, ..)) = groups.first_key_value().expect("some invocation has not ended");
        self.failure(Culprit { invocation, site: SiteId(site) }, Cause::Finding(text))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Waiting {
    InLoop,
    AtBarrier,
    ForSubgroup,
}

impl Waiting {
    fn text(self) -> &'static str {
        match self {
            Self::InLoop => "in the loop",
            Self::AtBarrier => "at the barrier",
            Self::ForSubgroup => "held until the rest of the subgroup is past the code",
        }
    }
}

fn shown(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::F64 => format!("{:?}", as_f64(scalar, bits)),
        Scalar::F16 | Scalar::F32 => format!("{:?}", as_f64(scalar, bits) as f32),
        _ => scalar.value_of(bits).to_string(),
    }
}

fn non_finite(Kernel { operation, from, to, .. }: Kernel, operands: [Option<u64>; 3], result: u64) -> String {
    let operands: Vec<_> = operands.into_iter().flatten().map(|bits| shown(from, bits)).collect();
    let expression = match operation {
        Operation::Arith(Arith::Add) => operands.join(" + "),
        Operation::Arith(Arith::Sub) => operands.join(" - "),
        Operation::Arith(Arith::Mul) => operands.join(" * "),
        Operation::Arith(Arith::Div) => operands.join(" / "),
        Operation::Arith(_) => operands.join(" % "),
        Operation::Math(function) => format!("{}({})", function.name(), operands.join(", ")),
        Operation::Convert => format!("{} as {to}", operands[0]),
        _ => return format!("a float is not finite: this call gives {}", shown(to, result)),
    };
    format!("a float is not finite: `{expression}` gives {}", shown(to, result))
}
