//! The options that shape the portable module.

use shader_runtime::BindingKind;
use shader_runtime::prelude::*;

use crate::{Outcome, count, declared, support};

macro_rules! versions {
    ($($test:ident: $version:tt, $word:literal, $environment:literal;)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader(compute, workgroup_size(4), spirv = $version)]
            fn kernel(
                #[builtin(local_invocation_index)] lane: u32,
                #[workgroup] tile: &mut [[Vec3; 2]; 4],
                scale: &Mat3,
                bytes: &[[u8; 4]],
                shorts: &[I16Vec2],
                out: &mut [[Vec3; 2]],
            ) {
                let lane = lane as usize;
                let pair = [*scale * Vec3::X * bytes[0][lane] as f32, Vec3::splat(shorts[lane].y as f32)];
                tile[lane] = if lane < 2 { pair } else { out[lane] };
                workgroup_barrier();
                out[lane] = tile[3 - lane];
            }

            #[shader(fragment, spirv = $version)]
            fn paint(#[builtin(position)] at: Vec4, skin: &Texture2d, sampler: Sampler, tints: &[Vec4]) -> Vec4 {
                if at.x < 1.0 {
                    discard();
                }
                skin.sample(sampler, at.xy()) * tints[0]
            }

            for words in [kernel::SPIRV, paint::SPIRV] {
                assert_eq!(words[1], $word);
                support::tool("spirv-val", &["--target-env", $environment, "-"], &support::to_bytes(words));
            }
            support::validate_twin(kernel::__TWIN);
            support::validate_twin(paint::__TWIN);
            let gpu = support::gpu();
            let (bytes, shorts) = (gpu.buffer(&[[1, 2, 3, 4]])?, gpu.buffer(&[i16vec2(0, -5); 4])?);
            let mut out = gpu.zeros(4)?;
            kernel::dispatch(&gpu, 4, &Mat3::IDENTITY, &bytes, &shorts, &mut out)?;
            assert_eq!(out.to_vec()?[1..3], [[Vec3::ZERO; 2], [Vec3::X * 2.0, Vec3::splat(-5.0)]]);
            Ok(())
        }
    )*};
}

versions! {
    spirv_1_0: "1.0", 0x1_0000, "vulkan1.0";
    spirv_1_1: "1.1", 0x1_0100, "vulkan1.1";
    spirv_1_2: "1.2", 0x1_0200, "vulkan1.1";
    spirv_1_3: "1.3", 0x1_0300, "vulkan1.1";
    spirv_1_4: "1.4", 0x1_0400, "vulkan1.1spv1.4";
    spirv_1_5: "1.5", 0x1_0500, "vulkan1.2";
    spirv_1_6: "1.6", 0x1_0600, "vulkan1.3";
}

#[shader(compute, workgroup_size(1), capabilities(Int64, Float64, Int16, GroupNonUniformBallot))]
fn generous(out: &mut [u64]) {
    out[0] += subgroup_elect() as u64;
}

#[test]
fn only_the_capabilities_in_use_are_declared() {
    validate!(generous);
    assert_eq!(declared(generous::SPIRV, "OpCapability"), ["GroupNonUniform", "Int64", "Shader"]);
}

#[shader(compute, workgroup_size(1))]
fn placed(
    #[binding(set = 2, binding = 5)] first: &[u32],
    second: &u32,
    #[binding(binding = 0)] third: &[u32],
    out: &mut [u32],
) {
    out[0] = first[0] * 100 + second * 10 + third[0];
}

#[test]
fn bindings_are_set_by_hand_and_the_rest_fill_in() -> Outcome {
    validate!(placed);
    let bindings: Vec<_> = placed::LAYOUT.bindings.iter().map(|it| (it.name, it.set, it.binding)).collect();
    assert_eq!(bindings, [("first", 2, 5), ("second", 0, 1), ("third", 0, 0), ("out", 0, 2)]);
    assert!(matches!(placed::LAYOUT.bindings[0].kind, BindingKind::StorageBuffer { stride: 4, writable: false, .. }));
    assert_eq!(declared(placed::SPIRV, "Binding"), ["0", "1", "2", "5"]);
    assert_eq!(declared(placed::SPIRV, "DescriptorSet"), ["0", "0", "0", "2"]);
    assert_eq!(count(placed::SPIRV, "NonWritable"), 3);
    let gpu = support::gpu();
    let mut out = gpu.zeros(1)?;
    placed::dispatch(&gpu, 1, &gpu.buffer(&[1])?, &2, &gpu.buffer(&[3])?, &mut out)?;
    assert_eq!(out.to_vec()?, [123]);
    Ok(())
}

#[shader(fragment)]
fn tinted(gain: f32, tints: &[Vec4]) -> Vec4 {
    tints[0] * gain
}

#[test]
fn a_fragment_shader_has_the_second_set_and_the_later_push_constants() {
    validate!(tinted);
    assert_eq!((tinted::LAYOUT.values[0].offset, tinted::LAYOUT.bindings[0].set), (64, 1));
    assert!(declared(tinted::SPIRV, "Offset").contains(&"64".into()));
    assert_eq!(declared(tinted::SPIRV, "DescriptorSet"), ["1"]);
    assert_eq!(tinted::SPIRV[1], 0x1_0300);
    assert_eq!(count(tinted::SPIRV, "\"tinted\""), 1);
}

const ANNOTATED_LINE: u32 = line!() + 3;
#[shader(compute, workgroup_size(1), debug_info)]
fn annotated(samples: &mut [f32]) {
    samples[0] = samples[1].sqrt();
}

#[shader(compute, workgroup_size(1))]
fn bare(samples: &mut [f32]) {
    samples[0] = samples[1].sqrt();
}

#[test]
fn debug_info_has_names_and_lines() {
    validate!(annotated, bare);
    for words in [annotated::SPIRV, annotated::__TWIN.words] {
        let text = support::disassemble(words);
        assert!(text.contains(&format!("OpString \"{}\"", file!())) && text.contains("\"samples\""), "{text}");
        let is_at_line = |line: &str| line.contains("OpLine") && line.contains(&format!(" {ANNOTATED_LINE} "));
        assert!(text.lines().any(is_at_line), "{text}");
        let source = text.split_once("OpSource").unwrap().1;
        assert_eq!(source.lines().nth(ANNOTATED_LINE as usize - 1), Some("    samples[0] = samples[1].sqrt();"));
    }
    for opcode in ["OpString", "OpLine", "OpName"] {
        assert_eq!(count(bare::SPIRV, opcode), 0, "{opcode}");
    }
}

#[shader]
fn kahan_sum(values: &[f32]) -> f32 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for value in values {
        let term = value - lost;
        let next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    sum
}

#[shader(compute, workgroup_size(1))]
fn ordered(values: &[f32], out: &mut [f32]) {
    out[0] = kahan_sum(values);
}

#[shader(compute, workgroup_size(1), float = "exact")]
fn exact(values: &[f32], out: &mut [f32]) {
    out[0] = kahan_sum(values);
}

#[shader(compute, workgroup_size(1), float = "fast")]
fn fast(values: &[f32], out: &mut [f32]) {
    out[0] = kahan_sum(values);
}

#[test]
fn floats_keep_their_order_unless_fast() -> Outcome {
    validate!(ordered, exact, fast);
    let marks = |words| ["NoContraction", "SignedZeroInfNanPreserve"].map(|word| count(words, word) > 0);
    assert_eq!([ordered::SPIRV, exact::SPIRV, fast::SPIRV].map(marks), [[true, false], [true, true], [false, false]]);
    let values = [vec![1e8], vec![1.0; 1000]].concat();
    let gpu = support::gpu();
    let (input, mut out) = (gpu.buffer(&values)?, gpu.zeros(3)?);
    ordered::dispatch(&gpu, 1, &input, out.slice_mut(0..))?;
    exact::dispatch(&gpu, 1, &input, out.slice_mut(1..))?;
    fast::dispatch(&gpu, 1, input.slice(1..), out.slice_mut(2..))?;
    assert_eq!(out.to_vec()?, [100_001_000.0, 100_001_000.0, 1000.0]);
    Ok(())
}
