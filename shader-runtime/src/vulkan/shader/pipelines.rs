//! Finds the pipeline for a command among those that have been built.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::MutexGuard;

use shader_abi::proof::{Facts, Interval};
use shader_abi::stage::MOST_IN_A_COMMAND as STAGES;

use super::facts::Premises;
use super::pipeline::{Built, build, capacities, specialization};
use super::{Call, Created, Launch, Parts, Pipeline};
use crate::vulkan::device::State;
use crate::{Device, Error};

/// The most pipelines that differ only in their facts. Commands with yet others share one that is told none.
const MAX_VARIANTS: usize = 8;

/// Keys start with a twin's hash, so a little mixing is enough.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.as_chunks().0.iter().for_each(|word| self.write_u64(u64::from_ne_bytes(*word)));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
pub struct Pipelines {
    /// By their twins' ids, their specialization constants, their room for textures and their fixed state.
    built: HashMap<Vec<u64>, Vec<Built>, BuildHasherDefault<KeyHasher>>,
    /// Each stage's latest call of some twin, placed by the low bits of its id.
    recent: [Recent; 16],
    // These are kept only so that a command need not allocate.
    key: Vec<u64>,
    premises: Premises,
    intervals: Vec<Interval>,
}

#[derive(Default)]
struct Recent {
    twin: Option<u128>,
    premises: Premises,
    facts: Facts,
    /// Present if the twin and its facts are enough to tell it.
    pipeline: Option<Pipeline>,
}

impl Pipelines {
    pub fn is_empty(&self) -> bool {
        self.built.is_empty()
    }

    pub fn len(&self) -> usize {
        self.built.values().map(Vec::len).sum()
    }

    /// What is known of a call, whose premises have just been read.
    #[inline]
    fn recall(&mut self, call: Call<'_>) -> &mut Recent {
        let id = call.twin.id;
        let recent = &mut self.recent[id as usize % self.recent.len()];
        if recent.twin != Some(id) || recent.premises != self.premises {
            let proof = call.twin.proof.as_ref();
            let facts = proof.map_or_else(Facts::default, |proof| self.premises.conclude(proof, &mut self.intervals));
            recent.pipeline = recent.pipeline.filter(|_| recent.twin == Some(id) && recent.facts == facts);
            recent.twin = Some(id);
            recent.facts = facts;
            std::mem::swap(&mut recent.premises, &mut self.premises);
        }
        recent
    }
}

impl Device {
    /// Locks the device, and finds the pipeline for one call to each stage. `fixed` stands for all that `create` adds,
    /// and for whether the depth is written.
    #[inline]
    pub(crate) fn pipeline(
        &self,
        calls: &[Call<'_>],
        launch: &Launch<'_>,
        fixed: &[u64],
        create: &dyn Fn(Parts<'_>) -> Created,
    ) -> Result<(MutexGuard<'_, State>, Pipeline), Error> {
        let mut state = self.lock()?;
        let State { pipelines, queue, .. } = &mut *state;
        let mut facts = [Facts::default(); STAGES];
        for (facts, call) in facts.iter_mut().zip(calls) {
            pipelines.premises.read(self.context(), &queue.hazards, *call, launch);
            let recent = pipelines.recall(*call);
            if let Some(pipeline) = recent.pipeline {
                return Ok((state, pipeline));
            }
            *facts = recent.facts;
        }
        if let Some(earlier) = launch.earlier.filter(|earlier| earlier.facts == facts && !earlier.is_specialized) {
            return Ok((state, *earlier));
        }

        let Pipelines { built, key, recent, .. } = pipelines;
        key.clear();
        for call in calls {
            key.extend([call.twin.id as u64, (call.twin.id >> 64) as u64]);
            key.extend(specialization(*call).map(|(_, bits, _)| bits));
            key.extend(capacities(*call, self.context().limits()).map(u64::from));
        }
        key.extend_from_slice(fixed);
        let variants = built.get(key.as_slice()).map_or(&[][..], Vec::as_slice);
        if variants.len() >= MAX_VARIANTS && find(variants, facts).is_none() {
            facts = [Facts::default(); STAGES];
        }
        if let Some(pipeline) = find(variants, facts) {
            // Only a compute shader without specialization constants or slices of textures has so short a key.
            if key.len() == 2 {
                recent[calls[0].twin.id as usize % recent.len()].pipeline = Some(pipeline);
            }
            return Ok((state, pipeline));
        }

        // Compiling can take long, and other threads needn't wait for it.
        let key = key.clone();
        drop(state);
        let built = build(self, calls, facts, launch, create)?;
        let mut state = self.lock()?;
        let variants = state.pipelines.built.entry(key).or_default();
        let pipeline = find(variants, facts).unwrap_or_else(|| variants.push_mut(built).pipeline);
        Ok((state, pipeline))
    }
}

fn find(variants: &[Built], facts: [Facts; STAGES]) -> Option<Pipeline> {
    variants.iter().map(|built| built.pipeline).find(|pipeline| pipeline.facts == facts)
}
