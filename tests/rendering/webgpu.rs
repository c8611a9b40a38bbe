//! What `SPIRV` spells out, so that naga takes it.

use shader_runtime::prelude::*;

use crate::support;

#[path = "../support/webgpu.rs"]
mod naga;

#[test]
fn naga_takes_what_needs_no_option() {
    #[shader(compute, workgroup_size(64))]
    fn kernel(x: f32, n: u32, steps: [UVec2; 3], floats: &mut [f32], words: &mut [u32]) {
        if subgroup_elect() {
            words[0] = n.checked_mul(words[1]).unwrap_or(7) + (n as i32).saturating_mul(words[2] as i32) as u32;
            words[1] = (x as i32) as u32 + (x as u8) as u32 + u32::from(x.is_nan()) + u32::from(x.is_infinite());
            words[2] = n.checked_add(words[3]).map_or(n.leading_zeros(), |sum| sum.saturating_sub(words[4]).pow(n));
            words[3] = steps[n as usize].y + steps[1].x;
            floats[0] =
                x.min(floats[1]).max(floats[2]).clamp(-1.0, 1.0) + x.signum() + x.powf(floats[3]) + x % floats[4];
        }
    }
    validate!(kernel);
    naga::translate(kernel::SPIRV);
}

#[test]
fn one_invocation_of_those_that_ask_is_elected() {
    #[shader(compute, workgroup_size(32))]
    fn kernel(#[builtin(global_invocation_id)] id: UVec3, input: &[u32], output: &mut [u32]) {
        if input[id.x as usize] % 2 == 1 {
            output[id.x as usize] = subgroup_add(u32::from(subgroup_elect()))
                + 2 * u32::from(subgroup_elect() == (subgroup_min(id.x) == id.x));
        }
    }
    validate!(kernel);
    let input = &support::inputs()[..64];
    let want = Vec::from_iter(input.iter().map(|n| n % 2 * 3));
    support::compare("`SPIRV`", input, &support::run_portable(&support::gpu(), kernel::SPIRV, input).unwrap(), &want);
}

#[shader]
fn through_narrow_numbers(n: u32) -> u32 {
    let (product, overflows) = n.overflowing_mul(0x0001_0003);
    let signed = (n as i32).checked_mul(-70_001).unwrap_or(5) ^ (n as i32).saturating_mul(n as i32);
    product
        ^ u32::from(overflows)
        ^ signed as u32
        ^ u32::from((n as u8).wrapping_mul(7))
        ^ (u64::from(n).pow(2) >> 29) as u32
}

#[test]
fn what_is_spelled_out_for_webgpu_keeps_its_meaning() {
    #[shader(compute, workgroup_size(32), webgpu)]
    fn kernel(#[builtin(global_invocation_id)] id: UVec3, input: &[u32], output: &mut [u32]) {
        if let Some(&n) = input.get(id.x as usize) {
            output[id.x as usize] = through_narrow_numbers(n);
        }
    }
    validate!(kernel);
    naga::translate(kernel::SPIRV);
    let text = support::disassemble(kernel::SPIRV);
    assert!(!text.contains("MulExtended") && !text.contains("Capability Int"), "{text}");
    let (input, gpu) = (support::inputs(), support::gpu());
    let want = Vec::from_iter(input.iter().map(|n| through_narrow_numbers(*n)));
    support::compare("`SPIRV`", &input, &support::run_portable(&gpu, kernel::SPIRV, &input).unwrap(), &want);
}

#[test]
fn for_webgpu_neighbouring_bytes_share_a_word_safely() {
    #[shader(compute, workgroup_size(32), webgpu)]
    fn kernel(#[builtin(global_invocation_id)] id: UVec3, input: &[u8], output: &mut [u8]) {
        for index in (id.x as usize * 4..id.x as usize * 4 + 4).map(|index| (index * 37) % 256) {
            output[index] = input[index].wrapping_add(input.len() as u8 + 3);
        }
    }
    validate!(kernel);
    naga::translate(kernel::SPIRV);
    assert!(!support::disassemble(kernel::SPIRV).contains("8Bit"));
    let input = &support::inputs()[..64];
    let want =
        Vec::from_iter(input.iter().map(|word| u32::from_le_bytes(word.to_le_bytes().map(|it| it.wrapping_add(3)))));
    support::compare("`SPIRV`", input, &support::run_portable(&support::gpu(), kernel::SPIRV, input).unwrap(), &want);
}
