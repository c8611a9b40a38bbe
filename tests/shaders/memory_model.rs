//! The modules add no race and no endless loop of their own, by Vulkan's rules. Lavapipe forgives most of these, so the
//! tests read the instructions as well.

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::prelude::*;

use crate::{Outcome, count, support};

#[shader]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pair {
    is_on: bool,
    level: u8,
}

#[shader(compute, workgroup_size(8), unsafe(bounds = "unchecked"))]
fn toggle(#[builtin(local_invocation_index)] lane: u32, given: &[Pair], pairs: &mut [Pair]) {
    pairs[lane as usize].is_on ^= given[lane as usize].is_on;
}

#[test]
fn a_word_that_is_stored_in_parts_is_loaded_atomically() -> Outcome {
    validate!(toggle);
    assert_eq!((count(toggle::__TWIN.words, "OpAtomicLoad"), count(toggle::__TWIN.words, "OpAtomicOr")), (1, 1));
    let gpu = support::gpu();
    let pairs = |bits: u8| (0..8).map(|level| Pair { is_on: bits >> level & 1 == 1, level }).collect::<Vec<_>>();
    let mut toggled = gpu.buffer(&pairs(0b1100_1010))?;
    // SAFETY: both buffers have an element for each invocation.
    unsafe { toggle::dispatch(&gpu, 8, &gpu.buffer(&pairs(0b0110_0110))?, &mut toggled)? };
    assert_eq!(toggled.to_vec()?, pairs(0b1010_1100));
    Ok(())
}

#[shader(compute, workgroup_size(1), report = false)]
fn from_a_buffer(at: u32, data: &mut [u32]) {
    if data.len() > 1 {
        data[1] = data[at as usize];
    }
}

#[shader(compute, workgroup_size(1), report = false, unsafe(workgroup_memory = "uninitialized"))]
fn from_workgroup_memory(#[workgroup] tile: &mut [u32; 8], at: u32) {
    tile[1] = tile[at as usize];
}

#[test]
fn a_load_out_of_range_reads_nothing_that_others_may_write() -> Outcome {
    validate!(from_a_buffer, from_workgroup_memory);
    // The load is behind a branch, and no index is chosen for it.
    for words in [from_a_buffer::SPIRV, from_workgroup_memory::SPIRV] {
        assert_eq!((count(words, "OpSelect"), count(words, "OpPhi")), (0, 1));
    }
    assert_eq!(count(from_a_buffer::__TWIN.words, "OpPhi"), 1);
    let gpu = support::gpu();
    for (at, want) in [(2, 30), (3, 0)] {
        let mut data = gpu.buffer(&[10, 20, 30])?;
        from_a_buffer::dispatch(&gpu, 1, at, &mut data)?;
        assert_eq!(data.to_vec()?, [10, want, 30]);
    }
    Ok(())
}

#[shader(compute, workgroup_size(3))]
fn by_lane(#[builtin(local_invocation_index)] lane: u32, points: &mut [Vec3]) {
    points[1][lane as usize] *= 2.0;
}

#[test]
fn a_lane_of_a_vector_is_loaded_without_the_others() -> Outcome {
    validate!(by_lane);
    assert_eq!(count(by_lane::SPIRV, "OpVectorExtractDynamic"), 0);
    let gpu = support::gpu();
    let mut points = gpu.buffer(&[Vec3::ONE, vec3(1.0, 2.0, 3.0)])?;
    by_lane::dispatch(&gpu, 3, &mut points)?;
    assert_eq!(points.to_vec()?, [Vec3::ONE, vec3(2.0, 4.0, 6.0)]);
    Ok(())
}

#[shader(fragment)]
fn accumulate(#[builtin(position)] at: Vec4, sum: &[AtomicF32], product: &[AtomicU32]) -> f32 {
    sum[0].fetch_add(at.x, Ordering::Relaxed);
    let mut old = product[0].load(Ordering::Relaxed);
    while let Err(found) = product[0].compare_exchange(old, old * 2, Ordering::Relaxed, Ordering::Relaxed) {
        old = found;
    }
    dpdx(at.x)
}

#[shader(fragment, spirv = "1.6")]
fn accumulate_in_the_latest_version(sum: &[AtomicF32]) -> f32 {
    sum[0].fetch_add(1.0, Ordering::Relaxed)
}

#[shader(fragment)]
fn count_pixels(rounds: u32, total: &[AtomicU32]) -> f32 {
    (0..rounds).for_each(|_| _ = total[0].fetch_add(1, Ordering::Relaxed));
    1.0
}

#[test]
fn helper_invocations_stay_out_of_loops_that_wait_on_an_atomic() -> Outcome {
    validate!(accumulate, count_pixels);
    let latest = support::to_bytes(accumulate_in_the_latest_version::SPIRV);
    support::tool("spirv-val", &["--target-env", "vulkan1.3", "-"], &latest);
    assert_eq!(support::disassemble(accumulate::SPIRV).matches("%gl_HelperInvocation\n").count(), 2);
    assert_eq!(count(count_pixels::SPIRV, "HelperInvocation"), 0);
    let gpu = support::gpu();
    // An odd size leaves helpers in the quads along two edges.
    let (mut target, mut sum, mut product) = (gpu.image::<R32Float>([3, 3])?, gpu.zeros(1)?, gpu.buffer(&[1])?);
    accumulate::draw(&gpu, &mut target, &mut sum, &mut product)?;
    assert_eq!((sum.to_vec()?, product.to_vec()?, target.to_vec()?), (vec![13.5], vec![512], vec![1.0; 9]));
    Ok(())
}
