//! The little that the runtime reads from a valid module's words.

use std::borrow::Cow;
use std::collections::HashMap;

use spirv::{Capability, Decoration, ExecutionMode, Op};

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub struct Instruction<'w> {
    pub op: Option<Op>,
    pub operands: &'w [u32],
    /// The opcode's word, and the operands.
    pub words: &'w [u32],
}

pub fn instructions(module: &[u32]) -> impl Iterator<Item = Instruction<'_>> {
    let mut rest = module.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (words, after) = rest.split_at_checked((*rest.first()? >> 16) as usize)?;
        rest = after;
        let (first, operands) = words.split_first()?;
        Some(Instruction { op: Op::from_u32(first & 0xFFFF), operands, words })
    })
}

/// A literal string.
pub fn string(operands: &[u32]) -> String {
    let bytes: Vec<_> = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The module without `SignedZeroInfNanPreserve` for the widths of float that are not `supported`.
pub fn without_float_preservation(module: &[u32], supported: impl Fn(u32) -> bool) -> Cow<'_, [u32]> {
    let width = |instruction: &Instruction<'_>| match (instruction.op, instruction.operands) {
        (Some(Op::ExecutionMode), &[_, mode, width]) if mode == ExecutionMode::SignedZeroInfNanPreserve as u32 => {
            Some(width)
        }
        _ => None,
    };
    let any_stays = instructions(module).any(|instruction| width(&instruction).is_some_and(&supported));
    let goes = |instruction: &Instruction<'_>| match (instruction.op, instruction.operands) {
        (Some(Op::Capability), &[capability]) => {
            capability == Capability::SignedZeroInfNanPreserve as u32 && !any_stays
        }
        _ => width(instruction).is_some_and(|width| !supported(width)),
    };
    if !instructions(module).any(|instruction| goes(&instruction)) {
        return Cow::Borrowed(module);
    }
    let kept = instructions(module).filter(|instruction| !goes(instruction)).flat_map(|instruction| instruction.words);
    module[..HEADER_WORDS].iter().chain(kept).copied().collect()
}

/// Has a fragment shader run after the depth test. Its entry point has an execution mode already.
pub fn add_early_tests(module: &mut Vec<u32>) {
    let mode = instructions(module).find(|instruction| instruction.op == Some(Op::ExecutionMode));
    let mode = mode.expect("a fragment shader says where its origin is");
    let at = module.element_offset(&mode.words[0]).expect("an instruction lies in its module");
    let words = [3 << 16 | Op::ExecutionMode as u32, mode.operands[0], ExecutionMode::EarlyFragmentTests as u32];
    module.splice(at..at, words);
}

pub fn declares(module: &[u32], capability: Capability) -> bool {
    instructions(module).any(|it| it.op == Some(Op::Capability) && it.operands == [capability as u32])
}

/// The `SpecId`s of its specialization constants.
pub fn spec_ids(module: &[u32]) -> impl Iterator<Item = u32> {
    instructions(module).filter_map(|instruction| match (instruction.op, instruction.operands) {
        (Some(Op::Decorate), &[_, decoration, id]) if decoration == Decoration::SpecId as u32 => Some(id),
        _ => None,
    })
}

/// Whether the module may sample the texture at one binding with the sampler at another.
pub fn may_combine(module: &[u32], texture: u32, sampler: u32) -> bool {
    let mut bindings = HashMap::new();
    instructions(module).any(|instruction| {
        match (instruction.op, instruction.operands) {
            (Some(Op::Decorate), &[id, decoration, binding]) if decoration == Decoration::Binding as u32 => {
                bindings.insert(id, binding);
            }
            (
                Some(Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Image),
                &[_, id, from, ..],
            ) => {
                bindings.extend(bindings.get(&from).map(|&binding| (id, binding)));
            }
            // What came through a function's parameter could be anything.
            (Some(Op::SampledImage), &[_, _, image, with]) => {
                return [(image, texture), (with, sampler)]
                    .iter()
                    .all(|(id, wanted)| bindings.get(id).is_none_or(|binding| binding == wanted));
            }
            _ => {}
        }
        false
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(instructions: &[(Op, &[u32])]) -> Vec<u32> {
        let words =
            |&(op, operands): &(Op, &[u32])| [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat();
        [0; HEADER_WORDS].into_iter().chain(instructions.iter().flat_map(words)).collect()
    }

    #[test]
    fn float_preservation_goes_width_by_width() {
        const MODE: u32 = ExecutionMode::SignedZeroInfNanPreserve as u32;
        let shader = (Op::Capability, &[Capability::Shader as u32][..]);
        let capability = (Op::Capability, &[Capability::SignedZeroInfNanPreserve as u32][..]);
        let (single, double) = ((Op::ExecutionMode, &[1, MODE, 32][..]), (Op::ExecutionMode, &[1, MODE, 64][..]));
        let whole = module(&[shader, capability, single, double]);
        assert!(matches!(without_float_preservation(&whole, |_| true), Cow::Borrowed(_)));
        assert_eq!(without_float_preservation(&whole, |width| width == 32), module(&[shader, capability, single]));
        assert_eq!(without_float_preservation(&whole, |_| false), module(&[shader]));
    }

    #[test]
    fn a_texture_is_traced_to_its_sampler() {
        const BINDING: u32 = Decoration::Binding as u32;
        let words = module(&[
            (Op::Decorate, &[10, BINDING, 0]),
            (Op::Decorate, &[11, BINDING, 1]),
            (Op::Load, &[1, 20, 10]),
            (Op::Load, &[2, 21, 11]),
            (Op::SampledImage, &[3, 22, 20, 21]),
        ]);
        assert_eq!([(0, 1), (2, 1), (0, 3)].map(|(a, b)| may_combine(&words, a, b)), [true, false, false]);
    }
}
