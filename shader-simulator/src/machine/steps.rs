//! Takes a wave through the steps.

use shader_ir::Barrier;
use shader_ir::interface::Builtin;

use super::wave::{Lanes, State, Wave};
use super::{Machine, Outcome, Workgroup, coordinates};
use crate::program::{Compute, Input, Operand, Report, SiteId, Slot, Step};
use crate::{Cause, Failure};

impl<'p> Machine<'p, '_> {
    /// Runs it until it must wait, or has gone round loops and used atomics `turn` times.
    pub(super) fn run_wave(&mut self, group: &mut Workgroup, wave: &mut Wave, mut turn: u32) -> Outcome<'p, State> {
        let program = self.program;
        while turn > 0 {
            let step = &program.steps[wave.next];
            wave.next += 1;
            if wave.taints.is_some() {
                self.check_taints(group, wave, step)?;
            }
            match step {
                Step::Compute(compute) => self.compute(group, wave, compute)?,
                Step::Move { moves, is_to_loop } => self.moves(wave, moves, *is_to_loop),
                Step::Branch { condition, when, landing, skip, .. } => {
                    let taken = self.lanes_where(wave, *condition, *when);
                    wave.landings[*landing] = Lanes(wave.active.0 & !taken.0);
                    wave.go_on(taken, *skip);
                }
                Step::Jump(landing) => wave.landings[*landing].0 |= std::mem::take(&mut wave.active).0,
                Step::Land { landing, skip } => {
                    let landed = std::mem::take(&mut wave.landings[*landing]);
                    wave.go_on(landed, *skip);
                }
                Step::Repeat { landing, start, site } => {
                    wave.active = std::mem::take(&mut wave.landings[*landing]);
                    if !wave.active.is_empty() {
                        turn -= 1;
                        if self.repeat(wave, *start, *site) {
                            return Ok(State::Spinning { changes: self.changes });
                        }
                    }
                }
                Step::Call { start, call } => {
                    wave.returns.push(std::mem::replace(&mut wave.next, *start));
                    wave.calls.push(*call);
                }
                Step::Return(landing) => {
                    wave.active = std::mem::take(&mut wave.landings[*landing]);
                    wave.calls.pop();
                    let Some(after_call) = wave.returns.pop() else { return Ok(State::Done) };
                    wave.next = after_call;
                }
                // Only a panic leaves a step without lanes.
                _ if wave.active.is_empty() => {}
                Step::Input(input, slot) => self.input(group, wave, *input, *slot),
                Step::Load(transfer) => self.load(group, wave, transfer)?,
                Step::Store(transfer) => self.store(group, wave, transfer)?,
                Step::Atomic(op, order, transfer, operands) => {
                    self.atomic(group, wave, (*op, *order), transfer, operands)?;
                    self.has_polled = true;
                    turn /= 2;
                }
                Step::Check(condition, report) => self.check(group, wave, *condition, report),
                Step::Print(report) => self.print(wave, report),
                Step::Barrier(Barrier::Subgroup, site) => self.subgroup_barrier(group, wave, *site)?,
                Step::Barrier(Barrier::Fence, site) => self.fence(group, wave, *site)?,
                Step::Cooperate(operands, site) => self.cooperate(group, wave, operands, *site)?,
                Step::Barrier(..) => return Ok(State::AtBarrier),
                Step::AssumeUniform(operands, site) => self.assume_uniform(group, wave, operands, *site)?,
                Step::Subgroup(collective) => self.collective(wave, collective),
                Step::Trace(trace) => self.trace(wave, trace),
                Step::Image(image) => self.image(group, wave, image)?,
            }
        }
        Ok(State::Ready)
    }

    /// The lanes between the active ones compute too, which is faster, and harms nothing: a lane that waits elsewhere
    /// will use no value from here.
    #[inline]
    fn compute(&mut self, group: &Workgroup, wave: &mut Wave, compute: &Compute) -> Outcome<'p> {
        let lanes = wave.active.span();
        let (below, results) = wave.slots.split_at_mut(compute.result * self.width);
        let row = |operand: Operand| match operand {
            Operand::Slot(slot) => &below[slot * self.width + lanes.start..],
            Operand::Constant(index) => &self.constants[index * self.width + lanes.start..],
        };
        let [a, b, c] = compute.operands;
        compute.kernel.run(&mut results[lanes.clone()], [row(a), row(b), row(c)]);
        if self.settings.has_worst_floats {
            self.loosen(wave, compute);
        }
        if wave.taints.is_some() { self.spread_taints(group, wave, compute) } else { Ok(()) }
    }

    fn moves(&self, wave: &mut Wave, moves: &[(Operand, Slot)], is_to_loop: bool) {
        for &(from, to) in moves {
            let mut differences = 0;
            for lane in wave.active {
                let value = self.get(wave, from, lane);
                differences |= std::mem::replace(&mut wave.slots[to * self.width + lane], value) ^ value;
            }
            wave.has_changed |= is_to_loop && differences != 0;
            if let Some(taints) = &mut wave.taints {
                wave.active.for_each(|lane| taints.set(to, lane, taints.get(from, lane)));
            }
        }
    }

    /// Starts another iteration. Returns whether it starts just as the last did.
    fn repeat(&mut self, wave: &mut Wave, start: usize, site: SiteId) -> bool {
        self.iterations += 1;
        let iteration = (wave.next, wave.active, self.changes);
        wave.next = start;
        wave.last_loop = site;
        let is_alike = std::mem::replace(&mut wave.last_iteration, iteration) == iteration;
        !std::mem::take(&mut wave.has_changed) && is_alike
    }

    fn input(&self, group: &Workgroup, wave: &mut Wave, input: Input, slot: Slot) {
        let size = self.program.workgroup_size;
        let subgroup_size = self.settings.subgroup_size;
        for lane in wave.active {
            let index = (wave.first + lane) as u32;
            let local = |axis: usize| coordinates(index.into(), size)[axis];
            let value = match input {
                Input::Spec(id) => self.dispatch.spec_constants.iter().find(|it| it.0 == id).map_or(0, |it| it.1),
                Input::Len(memory) => {
                    (self.bindings[memory.0 as usize].1.len() / self.program.region(memory).size) as u64
                }
                Input::Builtin(builtin, axis) => u64::from(match builtin {
                    Builtin::GlobalInvocationId => group.id[axis] * size[axis] + local(axis),
                    Builtin::LocalInvocationId => local(axis),
                    Builtin::LocalInvocationIndex => index,
                    Builtin::WorkgroupId => group.id[axis],
                    Builtin::NumWorkgroups => self.dispatch.workgroups[axis],
                    Builtin::SubgroupId => index / subgroup_size,
                    Builtin::NumSubgroups => (self.program.invocations() as u32).div_ceil(subgroup_size),
                    Builtin::SubgroupSize => subgroup_size,
                    Builtin::SubgroupInvocationId => lane as u32,
                    other => unreachable!("no compute shader has `{}`", other.name()),
                }),
            };
            wave.set(slot, lane, value);
        }
    }

    /// The lanes that fail end there, and the others go on.
    fn check(&mut self, group: &Workgroup, wave: &mut Wave, condition: Operand, report: &'p Report) {
        let failed = self.lanes_where(wave, condition, false);
        if failed.is_empty() || !self.dispatch.reports {
            return;
        }
        wave.active.0 &= !failed.0;
        wave.alive.0 &= !failed.0;
        if self.panic.is_none() {
            let cause = Cause::Panic {
                message: report.message,
                values: self.words(wave, report, failed.first()),
                parameter: report.parameter.as_deref(),
                calls: self.program.calls_to(report.site, &wave.calls),
                invocations: 0,
            };
            self.panic = Some(self.failure(group.culprit(wave, failed.first(), report.site), cause));
        }
        if let Some(Failure { cause: Cause::Panic { invocations, .. }, .. }) = self.panic.as_deref_mut() {
            *invocations = invocations.saturating_add(failed.0.count_ones());
        }
    }

    fn print(&mut self, wave: &mut Wave, report: &Report) {
        if self.dispatch.reports {
            for lane in wave.active {
                let words = self.words(wave, report, lane);
                (self.dispatch.print)(report.message, &words);
            }
        }
    }

    /// A message's values, as the twin reports them: each in one word or two, the low one first.
    fn words(&self, wave: &Wave, report: &Report, lane: usize) -> Vec<u32> {
        let mut words = Vec::new();
        for &(operand, scalar) in &report.values {
            let bits = scalar.value_of(self.get(wave, operand, lane)) as u64;
            words.push(bits as u32);
            words.extend((scalar.bits() == 64).then_some((bits >> 32) as u32));
        }
        words
    }
}

impl Wave {
    /// Goes on with these lanes, or at the step `skip` if there are none.
    #[inline]
    fn go_on(&mut self, lanes: Lanes, skip: usize) {
        self.active = lanes;
        if lanes.is_empty() {
            self.next = skip;
        }
    }

    /// Gives one lane of a slot a value that is fit to use.
    #[inline]
    pub(super) fn set(&mut self, slot: Slot, lane: usize, value: u64) {
        self.slots[slot * self.width + lane] = value;
        if let Some(taints) = &mut self.taints {
            taints.set(slot, lane, None);
        }
    }
}
