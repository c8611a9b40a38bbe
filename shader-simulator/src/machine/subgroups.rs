//! The operations across a wave's lanes, and `assume_uniform`.

use shader_ir::{Scan, Subgroup};

use super::taints::Flaw;
use super::wave::Wave;
use super::{Machine, Outcome, Workgroup};
use crate::program::{Collective, Operand, SiteId};

/// What one invocation has said that all have.
pub struct Assumed {
    values: Vec<u64>,
    invocation: u64,
    /// How many waves have yet to come.
    awaited: usize,
}

impl<'p> Machine<'p, '_> {
    pub(super) fn collective(&mut self, wave: &mut Wave, step: &Collective) {
        let active = wave.active;
        match step.op {
            Subgroup::Elect => active.for_each(|lane| wave.set(step.result, lane, (lane == active.first()).into())),
            Subgroup::Ballot => {
                let votes = self.lanes_where(wave, step.operands[0], true).0;
                for word in 0..4 {
                    active.for_each(|lane| wave.set(step.result + word, lane, (votes >> (32 * word)) as u32 as u64));
                }
            }
            Subgroup::Combine(_, scan) => self.combine(wave, step, scan),
            _ => active.for_each(|lane| self.shuffle(wave, step, lane)),
        }
    }

    fn combine(&self, wave: &mut Wave, step: &Collective, scan: Scan) {
        let (kernel, neutral) = step.combines.expect("a combination has a kernel");
        let operand = step.operands[0];
        let mut so_far = None;
        let mut taint = None;
        let give = |wave: &mut Wave, lane, (value, taint): (Option<u64>, _)| {
            wave.set(step.result, lane, value.unwrap_or(neutral));
            wave.taints.iter_mut().for_each(|taints| taints.set(step.result, lane, taint));
        };
        for lane in wave.active {
            let before = (so_far, taint);
            let value = self.get(wave, operand, lane);
            so_far = Some(so_far.map_or(value, |all| kernel.apply([all, value, 0])));
            taint = taint.or(wave.taints.as_ref().and_then(|taints| taints.get(operand, lane)));
            if let (None, Some((all, sum)), true) = (taint, before.0.zip(so_far), self.settings.traps_non_finite) {
                let flaw = Flaw::of_combination(kernel, [all, value], sum);
                taint = wave.taints.as_mut().zip(flaw).map(|(taints, flaw)| taints.add(step.site, lane, flaw));
            }
            give(wave, lane, if scan == Scan::Exclusive { before } else { (so_far, taint) });
        }
        if scan == Scan::Whole {
            wave.active.for_each(|lane| give(wave, lane, (so_far, taint)));
        }
    }

    /// What comes from a lane that is not active is no fault until it is used.
    fn shuffle(&self, wave: &mut Wave, step: &Collective, lane: usize) {
        let given = || self.get(wave, step.operands[1], lane) as i64;
        let source = match step.op {
            Subgroup::BroadcastFirst => wave.active.first() as i64,
            Subgroup::Shuffle => given(),
            Subgroup::ShuffleXor => lane as i64 ^ given(),
            Subgroup::ShuffleUp => lane as i64 - given(),
            Subgroup::ShuffleDown => lane as i64 + given(),
            _ => unreachable!("this operation takes more than one lane's value"),
        };
        let present = wave.active.has(source as u64).then_some(source as usize);
        wave.set(step.result, lane, present.map_or(0, |source| self.get(wave, step.operands[0], source)));
        if let Some(taints) = &mut wave.taints {
            let of_index = step.operands.get(1).and_then(|index| taints.get(*index, lane));
            let of_value = match present {
                Some(source) => taints.get(step.operands[0], source),
                None => Some(taints.add(step.site, lane, Flaw::AbsentLane(source))),
            };
            taints.set(step.result, lane, of_index.or(of_value));
        }
    }

    /// What Vulkan asks of each operation on a cooperative matrix.
    pub(super) fn cooperate(&self, group: &Workgroup, wave: &Wave, operands: &[Operand], site: SiteId) -> Outcome<'p> {
        let first = wave.active.first();
        let culprit = group.culprit(wave, first, site);
        // After a panic, the lanes that are left are all that can come.
        let absent = (0..self.settings.subgroup_size as usize).find(|lane| wave.active.0 >> lane & 1 == 0);
        if let Some(absent) =
            absent.filter(|lane| wave.alive.0 >> lane & 1 == 1 || wave.first + lane >= self.program.invocations())
        {
            return Err(self.explain_uncooperative(culprit, &format!("its lane {absent} is not here")));
        }
        let differs = |lane: &usize| operands.iter().any(|it| self.get(wave, *it, *lane) != self.get(wave, *it, first));
        match wave.active.into_iter().find(differs) {
            Some(lane) => Err(self.explain_uncooperative(culprit, &format!("its lane {lane} has other operands"))),
            None => Ok(()),
        }
    }

    pub(super) fn assume_uniform(
        &self,
        group: &mut Workgroup,
        wave: &mut Wave,
        operands: &[Operand],
        site: SiteId,
    ) -> Outcome<'p> {
        let count = wave.assumptions.entry(wave.next).or_default();
        *count += 1;
        let key = (wave.next, *count);
        let wave = &*wave;
        let values = |lane| operands.iter().map(move |operand| self.get(wave, *operand, lane));
        let first = wave.active.first();
        let invocation = group.invocation(wave, first);
        let awaited = self.program.invocations().div_ceil(self.width);
        let own = || Assumed { values: values(first).collect(), invocation, awaited };
        let mut assumed = group.assumed.remove(&key).unwrap_or_else(own);
        if let Some(lane) = wave.active.into_iter().find(|lane| !values(*lane).eq(assumed.values.iter().copied())) {
            return Err(self.explain_assumption(group.culprit(wave, lane, site), assumed.invocation));
        }
        assumed.awaited -= 1;
        if assumed.awaited > 0 {
            group.assumed.insert(key, assumed);
        }
        Ok(())
    }
}
