//! The operations on images and scenes. The host has the texels and the triangles.

use shader_ir::{ANY_COUNT, Dimension, Image};

use super::memory::{Usage, updated};
use super::wave::Wave;
use super::{Machine, Outcome, Workgroup};
use crate::program::{ImageStep, TraceStep};
use crate::{ImageId, Sampling};

impl<'p> Machine<'p, '_> {
    pub(super) fn image(&mut self, group: &mut Workgroup, wave: &mut Wave, step: &ImageStep) -> Outcome<'p> {
        for lane in wave.active {
            let argument = |at: usize| {
                let scalars = step.operands.get(at).map_or(&[][..], Vec::as_slice);
                [0, 1, 2, 3].map(|index| scalars.get(index).map_or(0, |it| self.get(wave, *it, lane) as u32))
            };
            let [[index, sampler_index, ..], arguments @ ..] = [0, 1, 2, 3].map(argument);
            let count = match step.ty.count {
                Some(ANY_COUNT) => self.dispatch.images.count(step.memory),
                count => count.unwrap_or(1),
            };
            if count == 0 {
                // The shader has failed its check of the index, and makes no use of this.
                step.results.clone().for_each(|slot| wave.set(slot, lane, 0));
                continue;
            }
            if index >= count {
                let element = format!("{}[{index}]", self.program.region(step.memory).name);
                return Err(self.explain_index(
                    group.culprit(wave, lane, step.site),
                    &element,
                    count as usize,
                    index.into(),
                ));
            }
            let image = ImageId { memory: step.memory, index };
            if let (Image::Load | Image::Store, Some(access)) = (step.op, step.access) {
                self.watch_texel(group, (wave, lane), (step, access), first_three(arguments[0]))?;
            }
            let sampler = step
                .sampler
                .map(|memory| ImageId { memory, index: if memory == step.memory { index } else { sampler_index } });
            let results = self.image_results(step, (image, sampler), arguments);
            step.results.clone().zip(results).for_each(|(slot, bits)| wave.set(slot, lane, bits.into()));
        }
        Ok(())
    }

    fn image_results(
        &mut self,
        step: &ImageStep,
        (image, sampler): (ImageId, Option<ImageId>),
        [first, second, third]: [[u32; 4]; 3],
    ) -> [u32; 4] {
        let images = &mut *self.dispatch.images;
        let floats = |bits: [u32; 4]| first_three(bits).map(f32::from_bits);
        let how = match step.op {
            Image::Size => {
                let [width, height, depth] = images.extent(image, first[0]);
                return [width, height, depth, 0];
            }
            Image::Levels => return [images.levels(image); 4],
            Image::Samples => return [images.extent(image, 0)[2]; 4],
            Image::Load if step.ty.dimension == Dimension::D2Multisampled => {
                return images.load(image, [first[0], first[1], second[0]], 0);
            }
            Image::Load => return images.load(image, first_three(first), second[0]),
            Image::Store => {
                images.store(image, first_three(first), second);
                self.changes += 1;
                return second;
            }
            Image::SampleLevel => Sampling::Level(f32::from_bits(second[0])),
            Image::SampleGrad => Sampling::Gradients([floats(second), floats(third)]),
            Image::SampleCompare => Sampling::Compare(f32::from_bits(second[0])),
            Image::Gather => Sampling::Gather(second[0]),
            Image::Sample | Image::SampleBias => unreachable!("a compute shader names its level"),
            atomic => {
                let op = atomic.atomic().expect("all other operations are atomics");
                let [before, ..] = images.load(image, first_three(first), 0);
                let operands = [second[0], third[0]].map(u64::from);
                let after = updated(op, step.ty.component, before.into(), operands).map_or(before, |bits| bits as u32);
                images.store(image, first_three(first), [after; 4]);
                self.changes += u64::from(after != before);
                return [before; 4];
            }
        };
        images.sample(image, sampler.expect("a sample has a sampler"), first.map(f32::from_bits), how).map(f32::to_bits)
    }

    pub(super) fn trace(&mut self, wave: &mut Wave, step: &TraceStep) {
        for lane in wave.active {
            let [is_valid, ray @ ..]: [u32; 10] =
                std::array::from_fn(|at| self.get(wave, step.operands[at], lane) as u32);
            let words = if is_valid != 0 { self.dispatch.images.trace(step.scene, ray) } else { [0; 7] };
            step.results.clone().zip(words).for_each(|(slot, bits)| wave.set(slot, lane, bits.into()));
        }
    }

    fn watch_texel(
        &mut self,
        group: &mut Workgroup,
        (wave, lane): (&Wave, usize),
        (step, access): (&ImageStep, u32),
        at: [u32; 3],
    ) -> Outcome<'p> {
        let extent = self.dispatch.images.extent(ImageId { memory: step.memory, index: 0 }, 0);
        let texel = (0..3).rev().fold(0, |outer, axis| outer * extent[axis] as usize + at[axis] as usize);
        let usage = if step.op == Image::Store { Usage::Write } else { Usage::Read };
        self.note_access(group, (wave, lane), (step.memory, access), texel..texel + 1, usage).map_err(|conflict| {
            let element = format!("{}{:?}", self.program.region(step.memory).name, &at[..step.operands[1].len()]);
            self.explain_race(group.culprit(wave, lane, step.site), (step.memory, &element), usage, conflict)
        })
    }
}

fn first_three([x, y, z, _]: [u32; 4]) -> [u32; 3] {
    [x, y, z]
}
