//! A fragment shader's built-ins, outputs and options.

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::Compare;
use shader_runtime::dimension::D2Multisampled;
use shader_runtime::prelude::*;

use crate::varyings::covering;
use crate::{Outcome, count, support};

#[shader(vertex)]
fn cover(#[builtin(vertex_index)] index: u32) -> Vec4 {
    covering(index)
}

#[shader(fragment)]
fn facing(#[builtin(front_facing)] is_front: bool, #[builtin(position)] at: Vec4) -> Vec4 {
    at.xyz().extend(is_front as u32 as f32)
}

#[test]
fn the_front_is_counter_clockwise() -> Outcome {
    validate!(cover, facing);
    let gpu = support::gpu();
    let mut target = gpu.image::<Rgba32Float>([1, 2])?;
    for (order, front) in [([0u32, 2, 1], 1.0), ([0, 1, 2], 0.0)] {
        gpu.render(&mut target).draw_indexed(&gpu.buffer(&order)?, cover::with(), facing::with())?;
        assert_eq!(target.to_vec()?, [[0.5, 0.5, 0.5, front], [0.5, 1.5, 0.5, front]]);
    }
    Ok(())
}

#[shader]
struct Surface {
    albedo: Vec4,
    #[builtin(frag_depth)]
    depth: f32,
    id: u32,
    motion: IVec2,
}

#[shader(fragment)]
fn deferred(#[builtin(position)] at: Vec4, depth: f32, id: u32) -> Surface {
    Surface { albedo: Vec4::X, depth: if at.x < 1.0 { depth } else { 0.5 }, id, motion: ivec2(-1, at.x as i32) }
}

#[test]
fn each_field_has_a_target_and_the_depth_is_tested() -> Outcome {
    validate!(deferred);
    let gpu = support::gpu();
    let (mut albedo, mut ids) = (gpu.image::<Rgba8Unorm>([2, 1])?, gpu.image::<R32Uint>([2, 1])?);
    let (mut motion, mut depth) = (gpu.image::<Rg32Sint>([2, 1])?, gpu.image::<Depth32Float>([2, 1])?);
    let pass = gpu.render(&mut albedo).target(&mut ids).target(&mut motion).depth(&mut depth);
    pass.cover(deferred::with(0.75, 1))?.cover(deferred::with(0.25, 2))?;
    assert_eq!((albedo.to_vec()?, ids.to_vec()?), (vec![[255, 0, 0, 0]; 2], vec![2, 1]));
    assert_eq!((motion.to_vec()?, depth.to_vec()?), (vec![[-1, 0], [-1, 1]], vec![0.25, 0.5]));
    Ok(())
}

#[test]
fn outputs_that_do_not_suit_the_target_are_an_error() -> Outcome {
    let gpu = support::gpu();
    let error = facing::draw(&gpu, &mut gpu.image::<R32Uint>([1, 1])?).unwrap_err().to_string();
    assert!(error.contains("facing") && error.contains("R32Uint"), "{error}");
    Ok(())
}

#[shader]
struct Deep {
    colour: f32,
    #[builtin(frag_depth)]
    depth: f32,
}

#[shader(fragment, clamp_depth)]
fn clamped(#[builtin(position)] at: Vec4) -> Deep {
    Deep { colour: 1.0, depth: at.x * 2.0 - 2.5 }
}

#[test]
fn depth_can_be_clamped() -> Outcome {
    validate!(clamped);
    // Lavapipe clamps in any case, so look for the instruction too.
    let clamps = |words| ["FClamp", "NClamp", "NMin", "FMin"].map(|word| count(words, word)).iter().sum::<usize>();
    assert_eq!([clamped::SPIRV, clamped::__TWIN.words, deferred::SPIRV].map(clamps), [1, 1, 0]);
    let gpu = support::gpu();
    let (mut target, mut depth) = (gpu.image::<R32Float>([3, 1])?, gpu.image::<Depth32Float>([3, 1])?);
    gpu.render(&mut target).depth(&mut depth).depth_test(Compare::Always).cover(clamped::with())?;
    assert_eq!(depth.to_vec()?, [0.0, 0.5, 1.0]);
    Ok(())
}

#[shader(vertex)]
fn upright(#[input] at: Vec2) -> Vec4 {
    vec4(at.x, at.y, 0.0, 1.0)
}

#[shader(vertex, flip_y)]
fn flipped(#[input] at: Vec2) -> Vec4 {
    vec4(at.x, at.y, 0.0, 1.0)
}

#[shader(fragment)]
fn solid(value: u32) -> u32 {
    value
}

#[test]
fn y_points_down_unless_flipped() -> Outcome {
    validate!(upright, flipped, solid);
    let gpu = support::gpu();
    let (corners, mut target) = (gpu.buffer(&[Vec2::NEG_X, Vec2::X, Vec2::Y])?, gpu.image::<R32Uint>([1, 2])?);
    let pass = gpu.render(&mut target).draw(0..3, upright::with(&corners), solid::with(1))?;
    pass.draw(0..3, flipped::with(&corners), solid::with(2))?;
    assert_eq!(target.to_vec()?, [2, 1]);
    Ok(())
}

#[shader]
struct Masked {
    colour: Vec4,
    #[builtin(sample_mask)]
    mask: u32,
}

#[shader(fragment)]
fn masked(#[builtin(position)] at: Vec4) -> Masked {
    Masked { colour: Vec4::ONE, mask: (1 << at.x as u32) - 1 }
}

#[test]
fn a_sample_mask_leaves_samples_out() -> Outcome {
    validate!(masked);
    let gpu = support::gpu();
    let (mut target, mut mean) = (Image::<R32Float, D2Multisampled>::new(&gpu, [5, 1, 4])?, gpu.image([5, 1])?);
    gpu.render(&mut target).clear(Vec4::ZERO).resolve(&mut mean).cover(masked::with())?;
    assert_eq!(mean.to_vec()?, [0.0, 0.25, 0.5, 0.75, 1.0]);
    Ok(())
}

#[shader]
fn cut_out(at: Vec2) {
    if (at.x + at.y) as u32 % 3 == 1 {
        discard();
    }
}

#[shader(fragment)]
fn sloping(#[builtin(position)] at: Vec4, drawn: &[AtomicU32]) -> Vec4 {
    let plane = vec2(3.0 * at.x - 2.0 * at.y, at.y);
    let slopes = vec4(dpdx(plane).x, dpdy(plane.x), fwidth(plane).x, dpdy(at).y);
    cut_out(at.xy());
    drawn[0].fetch_add(1, Ordering::Relaxed);
    slopes
}

#[test]
fn derivatives_and_discard_agree_with_the_cpu() -> Outcome {
    validate!(sloping);
    let gpu = support::gpu();
    let (mut target, mut drawn) = (gpu.image::<Rgba32Float>([4, 6])?, gpu.zeros(1)?);
    gpu.render(&mut target).clear(Vec4::splat(9.0)).cover(sloping::with(&mut drawn))?;
    let counter = [AtomicU32::new(0)];
    let want = sloping::run_on_cpu([4, 6], &counter);
    assert_eq!(want[..2], [None, Some(vec4(3.0, -2.0, 5.0, 1.0))]);
    assert_eq!(target.to_vec()?, want.iter().map(|pixel| pixel.map_or([9.0; 4], Into::into)).collect::<Vec<_>>());
    assert_eq!((drawn.to_vec()?, counter.map(AtomicU32::into_inner)), (vec![16], [16]));
    Ok(())
}

#[shader(vertex)]
fn pulled(#[builtin(vertex_index)] index: u32, first: Mat4, second: Mat4, corners: &[Vec4]) -> Vec4 {
    first * second * corners[index as usize]
}

#[shader(fragment)]
fn weighted(matrix: Mat4, vector: Vec4, offset: &Vec4) -> Vec4 {
    matrix * vector + offset
}

#[test]
fn both_stages_can_overflow_their_push_constants() -> Outcome {
    validate!(pulled, weighted);
    let gpu = support::gpu();
    let (corners, mut target) = (gpu.buffer(&[0, 1, 2].map(covering))?, gpu.image::<Rgba32Float>([1, 1])?);
    let shift = Mat4::from_translation(Vec3::X * 50.0);
    let vertex = pulled::with(shift, shift.inverse(), &corners);
    gpu.render(&mut target).draw(0..3, vertex, weighted::with(shift, Vec4::ONE, &Vec4::Y))?;
    assert_eq!(target.to_vec()?, [[51.0, 2.0, 1.0, 1.0]]);
    Ok(())
}

#[shader(vertex)]
fn at_depth(#[builtin(vertex_index)] index: u32, depth: f32) -> Vec4 {
    covering(index).with_z(depth)
}

#[shader(fragment)]
fn looked_up(at: &[u32], colours: &[f32]) -> f32 {
    colours[at[0] as usize]
}

#[shader(fragment)]
fn tallied(runs: &[AtomicU32]) -> f32 {
    runs[0].fetch_add(1, Ordering::Relaxed) as f32
}

#[test]
fn a_hidden_fragment_runs_only_if_it_has_effects() -> Outcome {
    validate!(at_depth, looked_up, tallied);
    let gpu = support::gpu();
    let (mut target, mut depth) = (gpu.image::<R32Float>([1, 1])?, gpu.image::<Depth32Float>([1, 1])?);
    let (colours, good, bad, mut runs) = (gpu.buffer(&[0.5])?, gpu.buffer(&[0])?, gpu.buffer(&[9])?, gpu.zeros(1)?);
    gpu.render(&mut target)
        .depth(&mut depth)
        .draw(0..3, at_depth::with(0.25), looked_up::with(&good, &colours))?
        .draw(0..3, at_depth::with(0.75), looked_up::with(&bad, &colours))?
        .draw(0..3, at_depth::with(0.75), tallied::with(&mut runs))?;
    assert_eq!((target.to_vec()?, runs.to_vec()?), (vec![0.5], vec![1]));
    gpu.render(&mut target).depth(&mut depth).draw(0..3, at_depth::with(0.125), looked_up::with(&bad, &colours))?;
    assert_eq!(crate::panic_of(gpu.finish()).message, "index out of bounds: the len is 1 but the index is 9");
    Ok(())
}
