//! Follows the values that are a fault only once they are used.
//!
//! A scan shuffles in every lane, and then drops what came from below lane 0. Likewise, the library's functions compute
//! both sides of a choice, of which one may be a NaN. So such a value is *tainted*, as is all that is computed from it, and
//! the fault is reported, with its first cause, when a tainted value is stored or decides something.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use shader_ir::{Arith, Scalar, Subgroup};

use super::wave::Wave;
use super::{Machine, Outcome, Workgroup};
use crate::kernels::{Kernel, Operation, as_f64};
use crate::program::{Compute, Operand, SiteId, Slot, Space, Step, Transfer};

#[derive(Clone, Copy)]
pub enum Flaw {
    /// A shuffle took it from this lane, which was not active.
    AbsentLane(i64),
    /// It is the first NaN or infinity.
    NonFinite { kernel: Kernel, operands: [Option<u64>; 3], result: u64 },
    /// Likewise, from within a function of the library, with the first floats that it was given.
    NonFiniteCall { arguments: [Option<(Scalar, u64)>; 4], result: (Scalar, u64) },
}

impl Flaw {
    /// That of a sum or the like, if only its result is not finite.
    pub fn of_combination(kernel: Kernel, [a, b]: [u64; 2], result: u64) -> Option<Self> {
        let is_finite = |bits| as_f64(kernel.to, bits).is_finite();
        let is_flawed = kernel.to.is_float() && is_finite(a) && is_finite(b) && !is_finite(result);
        is_flawed.then_some(Self::NonFinite { kernel, operands: [Some(a), Some(b), None], result })
    }
}

/// Stands for a site and a lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Taint(NonZeroU32);

pub struct Taints {
    width: usize,
    /// For each slot, that of each lane.
    slots: Vec<Option<Taint>>,
    /// The latest flaw at each site, in each lane.
    flaws: FxHashMap<Taint, (SiteId, usize, Flaw)>,
}

impl Taints {
    pub fn new(slots: usize, width: usize) -> Self {
        Self { width, slots: vec![None; slots * width], flaws: FxHashMap::default() }
    }

    pub fn get(&self, operand: Operand, lane: usize) -> Option<Taint> {
        if let Operand::Slot(slot) = operand { self.slots[slot * self.width + lane] } else { None }
    }

    pub fn set(&mut self, slot: Slot, lane: usize, taint: Option<Taint>) {
        self.slots[slot * self.width + lane] = taint;
    }

    pub fn add(&mut self, site: SiteId, lane: usize, flaw: Flaw) -> Taint {
        let is_shuffled = matches!(flaw, Flaw::AbsentLane(_));
        let taint = Taint(NonZeroU32::MIN.saturating_add((site.0 << 7 | lane as u32) << 1 | u32::from(is_shuffled)));
        self.flaws.insert(taint, (site, lane, flaw));
        taint
    }

    fn is_non_finite(&self, taint: Taint) -> bool {
        !matches!(self.flaws[&taint].2, Flaw::AbsentLane(_))
    }
}

impl<'p> Machine<'p, '_> {
    /// Fails if a step is about to use a tainted value.
    pub(super) fn check_taints(&self, group: &Workgroup, wave: &Wave, step: &Step) -> Outcome<'p> {
        let check = |operands: &mut dyn Iterator<Item = Operand>, lanes: super::Lanes, site| {
            let taints = wave.taints.as_ref().expect("the wave has taints");
            let mut used =
                operands.flat_map(|operand| lanes.filter_map(move |it| Some((taints.get(operand, it)?, it))));
            let Some((taint, lane)) = used.next() else { return Ok(()) };
            let (made_at, maker, flaw) = taints.flaws[&taint];
            Err(self.explain_flaw(
                group.culprit(wave, maker, made_at),
                flaw,
                group.culprit(wave, lane, site),
                &wave.calls,
            ))
        };
        let of_transfer = |transfer: &Transfer, values: &mut dyn Iterator<Item = Operand>| {
            check(&mut [transfer.guard].into_iter(), wave.active, transfer.site)?;
            let indices = transfer.indices.iter().map(|index| index.operand);
            check(&mut indices.chain(values), self.lanes_where(wave, transfer.guard, true), transfer.site)
        };
        match step {
            Step::Branch { condition, site, .. } => check(&mut [*condition].into_iter(), wave.active, *site),
            Step::Check(condition, report) if self.dispatch.reports => {
                check(&mut [*condition].into_iter(), wave.active, report.site)
            }
            Step::Store(transfer) if !matches!(self.program.region(transfer.memory).space, Space::Slots(_)) => {
                of_transfer(transfer, &mut transfer.cells.iter().map(|cell| cell.operand))
            }
            Step::Load(transfer) | Step::Store(transfer) => of_transfer(transfer, &mut [].into_iter()),
            Step::Atomic(.., transfer, operands) => of_transfer(transfer, &mut operands.iter().copied()),
            Step::Print(report) => check(&mut report.values.iter().map(|value| value.0), wave.active, report.site),
            Step::Trace(trace) => check(&mut trace.operands.iter().copied(), wave.active, trace.site),
            Step::Image(image) => check(&mut image.operands.iter().flatten().copied(), wave.active, image.site),
            Step::Subgroup(vote) if vote.op == Subgroup::Ballot => {
                check(&mut vote.operands.iter().copied(), wave.active, vote.site)
            }
            _ => Ok(()),
        }
    }

    /// Gives a result, which has just been computed, its taint.
    pub(super) fn spread_taints(&self, group: &Workgroup, wave: &mut Wave, compute: &Compute) -> Outcome<'p> {
        let is_users = !self.program.site(compute.site).is_in_library;
        for lane in wave.active {
            let values = compute.operands.map(|operand| self.get(wave, operand, lane));
            let result = self.get(wave, Operand::Slot(compute.result), lane);
            let is_non_finite = compute.kernel.to.is_float() && !as_f64(compute.kernel.to, result).is_finite();
            let is_new = is_non_finite && self.settings.traps_non_finite && is_first(compute, values, result);
            let flaw = is_new.then(|| self.non_finite((wave, lane), compute, values, result)).flatten();
            let taints = wave.taints.as_mut().expect("the wave has taints");
            let mut taint =
                inherited(taints, compute, lane, values).or_else(|| Some(taints.add(compute.site, lane, flaw?)));
            if let Some(found) = taint.filter(|taint| taints.is_non_finite(*taint)) {
                if is_users {
                    let (made_at, maker, flaw) = taints.flaws[&found];
                    let user = group.culprit(wave, lane, compute.site);
                    return Err(self.explain_flaw(group.culprit(wave, maker, made_at), flaw, user, &wave.calls));
                }
                taint = taint.filter(|_| is_non_finite);
            }
            taints.set(compute.result, lane, taint);
        }
        Ok(())
    }

    /// `None` if the library's function only passes on what it was given.
    fn non_finite(
        &self,
        (wave, lane): (&Wave, usize),
        compute: &Compute,
        values: [u64; 3],
        result: u64,
    ) -> Option<Flaw> {
        let kernel = compute.kernel;
        let given = &self.program.call_arguments[compute.call_arguments.clone()];
        let value = |&(scalar, operand): &(Scalar, Operand)| (scalar, self.get(wave, operand, lane));
        let is_nan = as_f64(kernel.to, result).is_nan();
        let is_as_bad = |(scalar, bits)| as_f64(scalar, bits).is_nan() || !is_nan && as_f64(scalar, bits).is_infinite();
        if given.iter().map(value).any(is_as_bad) {
            return None;
        }
        let is_given = |operand: &Operand| given.iter().any(|(_, argument)| argument == operand);
        Some(match given.is_empty() || compute.operands.iter().all(is_given) && kernel.from.is_float() {
            true => Flaw::NonFinite {
                kernel,
                operands: [0, 1, 2].map(|at| (at < compute.arity).then_some(values[at])),
                result,
            },
            false => Flaw::NonFiniteCall {
                arguments: [0, 1, 2, 3].map(|at| given.get(at).map(value)),
                result: (kernel.to, result),
            },
        })
    }
}

/// The taint of an operand that the result depends on.
fn inherited(taints: &Taints, compute: &Compute, lane: usize, values: [u64; 3]) -> Option<Taint> {
    let of = |at: usize| taints.get(compute.operands[at], lane);
    let has_clean = |value: u64| (0..2).any(|at| values[at] == value && of(at).is_none());
    match compute.kernel.operation {
        Operation::Select => of(0).or(of(if values[0] == 0 { 2 } else { 1 })),
        Operation::Arith(Arith::And | Arith::Mul) | Operation::Overflows(Arith::Mul)
            if !compute.kernel.from.is_float() && has_clean(0) =>
        {
            None
        }
        Operation::Arith(Arith::Or) if compute.kernel.to == Scalar::Bool && has_clean(1) => None,
        _ => (0..compute.arity).find_map(of),
    }
}

/// Whether a result that is not finite is more than an operand was already. A constant doesn't count as that.
fn is_first(compute: &Compute, values: [u64; 3], result: u64) -> bool {
    let Kernel { from, to, operation, .. } = compute.kernel;
    let is_nan = as_f64(to, result).is_nan();
    let was_already = |at: usize| {
        let value = as_f64(from, values[at]);
        matches!(compute.operands[at], Operand::Slot(_)) && if is_nan { value.is_nan() } else { !value.is_finite() }
    };
    match operation {
        Operation::Select => !was_already(if values[0] == 0 { 2 } else { 1 }),
        _ => !from.is_float() || !(0..compute.arity).any(was_already),
    }
}
