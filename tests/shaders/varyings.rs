//! What goes into a vertex shader, and from it to a fragment shader.

use shader_runtime::dimension::D2Multisampled;
use shader_runtime::prelude::*;

use crate::{Outcome, count, support};

/// The corners of a triangle that covers the target.
#[shader]
pub fn covering(index: u32) -> Vec4 {
    vec4((index & 1) as f32 * 4.0 - 1.0, (index >> 1 & 1) as f32 * 4.0 - 1.0, 0.5, 1.0)
}

#[shader]
struct Slanted {
    #[builtin(position)]
    clip: Vec4,
    smooth: f32,
    #[linear]
    linear: f32,
    #[flat]
    flat: f32,
    whole: i32,
}

#[shader(vertex)]
fn slant(#[builtin(vertex_index)] index: u32) -> Slanted {
    let value = [1.0, 9.0, 1.0][index as usize];
    let clip = covering(index) * if index == 1 { 3.0 } else { 1.0 };
    Slanted { clip, smooth: value, linear: value, flat: value, whole: index as i32 - 7 }
}

#[shader(fragment)]
fn show_slant(#[input] it: Slanted) -> Vec4 {
    vec4(it.smooth, it.linear, it.flat, it.whole as f32)
}

#[test]
fn varyings_are_interpolated_as_they_ask() -> Outcome {
    validate!(slant, show_slant);
    let gpu = support::gpu();
    let mut target = gpu.image::<Rgba32Float>([4, 1])?;
    gpu.render(&mut target).draw(0..3, slant::with(), show_slant::with())?;
    for (x, texel) in target.to_vec()?.into_iter().enumerate() {
        let share = (x as f32 + 0.5) / 8.0;
        let corrected = share / 3.0 / (1.0 - share + share / 3.0);
        let want = vec4(1.0 + 8.0 * corrected, 1.0 + 8.0 * share, 1.0, -7.0);
        assert!(want.abs_diff_eq(texel.into(), 1e-3), "{texel:?} at {x}, not {want}");
    }
    Ok(())
}

#[shader]
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Material {
    Chalk = 2,
    Glass = 7,
}

#[shader]
#[derive(Clone, Copy, PartialEq)]
struct Attributes {
    colour: [u8; 3],
    shown: bool,
    offset: I16Vec2,
    weight: f16,
    material: Material,
    frame: Mat2,
    normal: Vec3,
}

#[shader]
fn attributes(n: u32) -> Attributes {
    Attributes {
        colour: [200, n as u8, 3],
        shown: n == 1,
        offset: i16vec2(-300, n as i16),
        weight: f16::from_f32(n as f32 + 0.5),
        material: if n == 1 { Material::Glass } else { Material::Chalk },
        frame: mat2(vec2(1.0, 2.0), vec2(3.0, n as f32)),
        normal: vec3(4.0, 5.0, n as f32),
    }
}

#[shader]
struct Forwarded {
    #[flat]
    attributes: Attributes,
    #[builtin(position)]
    clip: Vec4,
    instance: (u32, Option<f32>),
}

#[shader(vertex)]
fn forward(
    #[builtin(instance_index)] instance: u32,
    #[input] corner: Vec2,
    #[input(instance)] attributes: Attributes,
) -> Forwarded {
    let clip = (corner + vec2(instance as f32 - 2.0, 0.0)).extend(0.0).extend(1.0);
    Forwarded { attributes, clip, instance: (instance, (instance == 2).then_some(0.25)) }
}

#[shader(fragment)]
fn compare(#[input] it: Forwarded) -> UVec4 {
    let (instance, extra) = it.instance;
    uvec4(instance, (it.attributes == attributes(instance)) as u32, (extra == Some(0.25)) as u32, it.clip.x as u32)
}

#[test]
fn any_plain_data_can_be_an_instances_attribute_and_a_varying() -> Outcome {
    validate!(forward, compare);
    let gpu = support::gpu();
    let corners = gpu.buffer(&[Vec2::NAN, vec2(0.0, -1.0), vec2(1.0, -1.0), vec2(0.0, 9.0)])?;
    let (instances, indices) = (gpu.buffer(&[0, 1, 2].map(attributes))?, gpu.buffer(&[2u16, 0, 1])?);
    let mut target = gpu.image::<Rgba32Uint>([2, 1])?;
    let vertex = forward::with(corners.slice(1..), &instances);
    let result = gpu.render(&mut target).instances(1..3).draw_indexed(&indices, vertex, compare::with());
    if !support::ran(&gpu, result) {
        return Ok(());
    }
    assert_eq!(target.to_vec()?, [[1, 1, 0, 0], [2, 1, 1, 1]]);
    Ok(())
}

#[shader]
struct Sampled {
    #[builtin(position)]
    clip: Vec4,
    #[sample]
    at_sample: f32,
    #[centroid]
    inside: f32,
}

#[shader(vertex)]
fn spread(#[builtin(vertex_index)] index: u32) -> Sampled {
    let clip = covering(index);
    Sampled { clip, at_sample: clip.x * 0.5 + 0.5, inside: clip.y * 0.5 + 0.5 }
}

#[shader(fragment)]
fn per_sample(#[input] it: Sampled, #[builtin(sample_index)] sample: u32, #[builtin(sample_mask)] mask: u32) -> Vec4 {
    vec4(it.at_sample, sample as f32, mask as f32, (0.0..1.0).contains(&it.inside) as u32 as f32)
}

#[shader(compute, workgroup_size(4))]
fn read_samples(#[builtin(local_invocation_index)] sample: u32, image: &Texture2dMultisampled, out: &mut [Vec4]) {
    assert!(image.samples() == 4 && image.size() == UVec2::ONE && image.load(UVec2::ZERO, 4) == Vec4::ZERO);
    out[sample as usize] = image.load(UVec2::ZERO, sample);
}

#[test]
fn each_sample_is_shaded_at_its_own_place() -> Outcome {
    validate!(spread, per_sample, read_samples);
    assert_eq!(["Sample", "Centroid"].map(|word| count(per_sample::SPIRV, word)), [1, 1]);
    let gpu = support::gpu();
    let (mut target, mut samples) = (Image::<Rgba32Float, D2Multisampled>::new(&gpu, [1, 1, 4])?, gpu.zeros(4)?);
    gpu.render(&mut target).draw(0..3, spread::with(), per_sample::with())?;
    read_samples::dispatch(&gpu, 4, &target, &mut samples)?;
    // These are Vulkan's standard sample locations.
    for ((got, x), index) in samples.to_vec()?.into_iter().zip([0.375, 0.875, 0.125, 0.625]).zip(0..) {
        assert!(got.abs_diff_eq(vec4(x, index as f32, (1 << index) as f32, 1.0), 1e-3), "sample {index} is {got}");
    }
    Ok(())
}
