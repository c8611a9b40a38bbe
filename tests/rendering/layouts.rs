//! Modules that fit a layout which exists.

use shader_runtime::gpu::{Snorm8x4, Unorm16x2};
use shader_runtime::{BindingKind, Compare, NumberKind, prelude::*};

use crate::{Outcome, assert_fails, covering, support};

#[shader]
struct Spread {
    #[builtin(position)]
    #[invariant]
    clip: Vec4,
    #[location(4)]
    pair: Vec2,
    next: f32,
    #[location(1)]
    whole: u32,
}

#[shader(vertex, push_constants(0..16))]
fn spread(#[builtin(vertex_index)] index: u32, pair: Vec2) -> Spread {
    Spread { clip: covering(index, 0.5), pair, next: 3.0, whole: 4 }
}

#[shader(fragment, push_constants(16..32))]
fn gather(
    #[input]
    #[location(1)]
    whole: u32,
    #[input]
    #[location(4)]
    pair: Vec2,
    #[input] next: f32,
    gain: f32,
) -> Vec4 {
    vec4(pair.x, pair.y, next, whole as f32) * gain
}

#[shader(fragment)]
fn misplaced(
    #[input]
    #[location(1)]
    whole: f32,
) -> Vec4 {
    Vec4::splat(whole)
}

#[test]
fn several_inputs_meet_their_varyings_by_location() -> Outcome {
    validate!(spread, gather, misplaced);
    assert!(support::disassemble(spread::SPIRV).contains("Invariant"));
    assert_eq!((spread::LAYOUT.values[0].offset, gather::LAYOUT.values[0].offset), (0, 16));
    let gpu = support::gpu();
    let mut target = gpu.image::<Rgba32Float>([1, 1])?;
    gpu.render(&mut target).draw(0..3, spread::with(vec2(1.0, 2.0)), gather::with(2.0))?;
    assert!(Vec4::from(target.to_vec()?[0]).abs_diff_eq(vec4(2.0, 4.0, 6.0, 8.0), 1e-4));
    let drawn = gpu.render(&mut target).draw(0..3, spread::with(Vec2::ZERO), misplaced::with());
    assert_fails(drawn, &["misplaced", "`f32` at location 1", "`u32`"]);
    Ok(())
}

#[test]
fn a_constant_has_its_own_id_and_default() -> Outcome {
    #[shader(compute, workgroup_size(1))]
    fn kernel(
        #[spec] first: u32,
        #[spec(id = 0, default = -2.5)] gain: f32,
        #[spec(default = true)] on: bool,
        out: &mut [f32],
    ) {
        out[0] = if on { first as f32 * gain } else { 0.0 };
    }
    validate!(kernel);
    assert_eq!(Vec::from_iter(kernel::LAYOUT.spec_constants.iter().map(|it| it.id)), [1, 0, 2]);
    let text = support::disassemble(kernel::SPIRV);
    assert!(text.contains("OpSpecConstant %float -2.5") && text.contains("OpSpecConstantTrue"), "{text}");
    let gpu = support::gpu();
    let mut out = gpu.zeros(1)?;
    kernel::dispatch(&gpu, 1, 3, 0.5, true, &mut out)?;
    assert_eq!(out.to_vec()?, [1.5]);
    Ok(())
}

/// A quarter of the way from the middle of a first texel to that of a second.
const AT: Vec2 = vec2(0.375, 0.5);

#[track_caller]
fn assert_near(got: &[f32], want: &[f32]) {
    assert!(got.iter().zip(want).all(|(got, want)| (got - want).abs() < 0.01), "{got:?}, not {want:?}");
}

#[test]
fn a_combined_texture_has_its_own_sampler() -> Outcome {
    #[shader(compute, workgroup_size(1))]
    fn kernel(
        skin: &CombinedTexture2d,
        shadow: &CombinedDepthTexture2d,
        plain: &Texture2d,
        own: &Sampler,
        out: &mut [f32],
    ) {
        out[0] = skin.sample_level(AT, 0.0).x;
        out[1] = shadow.sample_compare(AT, 0.25);
        out[2] = plain.sample_level(*own, AT, 0.0).x;
        out[3] = skin.texture().load(uvec2(1, 0), 0).x + skin.size().x as f32;
    }
    validate!(kernel);
    assert_eq!(kernel::LAYOUT.bindings[0].kind, BindingKind::CombinedTexture);
    let gpu = support::gpu();
    let (ramp, depth) =
        (gpu.image_from::<R8Unorm>([2, 1], &[0, 255])?, gpu.image_from::<Depth32Float>([1, 1], &[0.5])?);
    let (shadow, mut out) = ((&depth, Sampler::NEAREST.compare(Compare::Less)), gpu.zeros(4)?);
    kernel::dispatch(&gpu, 1, (&ramp, Sampler::LINEAR), shadow, &ramp, &Sampler::NEAREST, &mut out)?;
    assert_near(&out.to_vec()?, &[0.25, 1.0, 0.0, 3.0]);
    Ok(())
}

#[test]
fn arrays_of_combined_textures_and_of_samplers() -> Outcome {
    #[shader(compute, workgroup_size(2))]
    fn kernel(
        pair: &[CombinedTexture2d; 2],
        plain: &Texture2d,
        samplers: &[Sampler; 2],
        #[each] which: &u32,
        #[each] out: &mut Vec2,
    ) {
        let which = *which as usize;
        *out = vec2(pair[which].sample_level(AT, 0.0).x, plain.sample_level(samplers[which], AT, 0.0).x);
    }
    validate!(kernel);
    let gpu = support::gpu();
    let (ramp, white) = (gpu.image_from::<R8Unorm>([2, 1], &[0, 255])?, gpu.image_from::<R8Unorm>([1, 1], &[255])?);
    let (pair, samplers, mut out) =
        ((&[&ramp, &white], Sampler::LINEAR), [Sampler::NEAREST, Sampler::LINEAR], gpu.zeros(2)?);
    supported!(gpu, kernel::dispatch(&gpu, 2, pair, &ramp, &samplers, &gpu.buffer(&[0, 1])?, &mut out));
    assert_near(&out.cast().to_vec()?, &[0.25, 0.0, 1.0, 0.25]);
    Ok(())
}

#[test]
fn normalized_attributes_have_their_formats() -> Outcome {
    #[shader]
    #[derive(Clone, Copy)]
    struct Packed {
        #[location(3)]
        normal: Snorm8x4,
        uv: Unorm16x2,
    }
    #[shader]
    struct Unpacked {
        #[builtin(position)]
        clip: Vec4,
        #[flat]
        value: Vec4,
    }
    #[shader(vertex)]
    fn unpack(#[builtin(vertex_index)] index: u32, #[input] vertex: Packed) -> Unpacked {
        Unpacked { clip: covering(index, 0.5), value: vertex.normal.get() + vertex.uv.get().xyxy() }
    }
    #[shader(fragment)]
    fn show(#[input] it: Unpacked) -> Vec4 {
        it.value
    }
    validate!(unpack, show);
    let attributes = unpack::LAYOUT.vertex_buffers[0].attributes.iter();
    let formats = Vec::from_iter(attributes.map(|it| (it.location, it.components.kind, it.components.bits)));
    assert_eq!(formats, [(3, NumberKind::Snorm, 8), (4, NumberKind::Unorm, 16)]);

    let vertex = Packed { normal: [-128, -127, 5, 127].into(), uv: Unorm16x2::new(vec2(0.25, 7.0)) };
    assert_eq!((vertex.normal.get().xyw(), vertex.uv.get().y), (vec3(-1.0, -1.0, 1.0), 1.0));
    let gpu = support::gpu();
    let mut target = gpu.image::<Rgba32Float>([1, 1])?;
    gpu.render(&mut target).draw(0..3, unpack::with(&gpu.buffer(&[vertex; 3])?), show::with())?;
    assert_eq!(target.to_vec()?, [unpack(0, vertex).value.to_array()]);
    Ok(())
}
