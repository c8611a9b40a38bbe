//! What becomes of an invocation, its workgroup and the device after a panic.

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::prelude::*;
use shader_runtime::{Error, Stage, testing};

use crate::{Outcome, panic_of, support};

#[shader(compute, workgroup_size(4))]
fn stumble(
    #[builtin(local_invocation_index)] lane: u32,
    steps: &mut [[u32; 2]],
    counter: &[AtomicU32],
    image: &mut StorageImage2d<R32Uint>,
) {
    steps[lane as usize][0] = 1;
    assert_ne!(lane, 2);
    steps[lane as usize][1] = 1;
    counter[0].fetch_add(1, Ordering::Relaxed);
    image.store(uvec2(lane, 0), UVec4::ONE);
}

#[test]
fn nothing_is_written_after_a_panic_and_it_is_returned_once() -> Outcome {
    validate!(stumble);
    let gpu = support::gpu();
    let (mut steps, mut counter, mut image) = (gpu.zeros(4)?, gpu.zeros(1)?, gpu.image::<R32Uint>([4, 1])?);
    stumble::dispatch(&gpu, 4, &mut steps, &mut counter, &mut image)?;
    let panic = panic_of(image.to_vec());
    assert_eq!((panic.invocation, panic.invocations), (uvec3(2, 0, 0), 1));
    gpu.finish()?;
    assert_eq!(steps.to_vec()?, [[1, 1], [1, 1], [1, 0], [1, 1]]);
    assert_eq!((counter.to_vec()?, image.to_vec()?), (vec![3], vec![1, 1, 0, 1]));
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn search(wanted: u32, haystack: &[u32], found: &mut [u32]) {
    let mut at = 0;
    'search: loop {
        while at % 4 != 3 {
            if haystack[at] == wanted {
                break 'search;
            }
            at = at.wrapping_add(1);
        }
        at = at.wrapping_add(1);
    }
    found[0] = at as u32;
}

#[test]
fn loops_that_only_a_panic_ends_are_left() -> Outcome {
    validate!(search);
    let gpu = support::gpu();
    let (haystack, mut found) = (gpu.buffer(&[1, 2, 3, 4, 5, 6])?, gpu.zeros(1)?);
    search::dispatch(&gpu, 1, 6, &haystack, &mut found)?;
    search::dispatch(&gpu, 1, 7, &haystack, &mut found)?;
    assert_eq!(panic_of(gpu.finish()).message, "index out of bounds: the len is 6 but the index is 6");
    assert_eq!(found.to_vec()?, [5]);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn counted(data: &mut [u32]) {
    for i in 0..100 {
        let mut at = i;
        while data[at] == 0 {
            at = at.wrapping_add(1);
        }
        data[i] += 1;
    }
}

#[test]
fn a_short_loop_runs_out_after_a_panic_and_writes_nothing() -> Outcome {
    validate!(counted);
    let gpu = support::gpu();
    let mut data = gpu.buffer(&[0, 5, 0])?;
    counted::dispatch(&gpu, 1, &mut data)?;
    assert_eq!(panic_of(gpu.finish()).message, "index out of bounds: the len is 3 but the index is 3");
    assert_eq!(data.to_vec()?, [1, 6, 0]);
    Ok(())
}

#[shader(compute, workgroup_size(32))]
fn relay(#[builtin(global_invocation_id)] id: UVec3, rounds: u32, done: &mut [u32]) {
    for round in 0..rounds {
        assert!(id.x != 19 || round < 3, "dropped in round {round}");
        workgroup_barrier();
        done[id.x as usize] += 1;
    }
}

#[test]
fn a_panic_in_a_loop_with_a_barrier_spares_other_workgroups() -> Outcome {
    validate!(relay);
    let gpu = support::gpu();
    let mut done = gpu.zeros(64)?;
    relay::dispatch(&gpu, 64, 10, &mut done)?;
    assert_eq!(panic_of(gpu.finish()).message, "dropped in round 3");
    let done = done.to_vec()?;
    assert_eq!((done[19], &done[32..]), (3, &[10; 32][..]));
    Ok(())
}

#[shader(compute, workgroup_size(32))]
fn await_signal(#[builtin(local_invocation_index)] lane: u32, #[workgroup] signal: &mut u32, source: &[u32]) {
    loop {
        if lane == 20 {
            *signal = source[0];
        }
        workgroup_barrier();
        if assume_uniform(*signal != 0) {
            break;
        }
        workgroup_barrier();
    }
}

#[test]
fn a_workgroup_that_waits_for_a_panicked_invocation_leaves_together() -> Outcome {
    validate!(await_signal);
    let gpu = support::gpu();
    await_signal::dispatch(&gpu, 32, &gpu.buffer(&[1])?)?;
    gpu.finish()?;
    await_signal::dispatch(&gpu, 32, &gpu.zeros(0)?)?;
    assert_eq!(panic_of(gpu.finish()).invocation, uvec3(20, 0, 0));
    Ok(())
}

#[shader(compute, workgroup_size(16, 16))]
fn stampede(#[builtin(global_invocation_id)] id: UVec3, from: u32) {
    assert!(id.y < from, "{id}");
}

#[test]
fn a_million_panics_are_one_error_with_a_count() -> Outcome {
    let narrow = testing::Options::default().limits(|limits| limits.max_compute_work_group_count = [50; 3]);
    for gpu in [support::gpu(), narrow.open()] {
        stampede::dispatch(&gpu, [1024, 1040], 16)?;
        stampede::dispatch(&gpu, [16, 16], 0)?;
        let panic = panic_of(gpu.finish());
        assert_eq!((panic.invocations, panic.later_failures), (1 << 20, 1));
        assert_eq!(panic.message, panic.invocation.to_string());
        gpu.finish()?;
    }
    Ok(())
}

#[shader(vertex)]
fn corner(#[builtin(vertex_index)] index: u32, #[builtin(instance_index)] instance: u32) -> Vec4 {
    assert!(index != 1 || instance != 2, "a bad corner");
    Vec4::W
}

#[shader(fragment)]
fn dead_pixel(#[builtin(position)] at: Vec4) -> f32 {
    assert!(at.xy() != vec2(2.5, 1.5), "a dead pixel");
    1.0
}

#[test]
fn graphics_stages_say_which_vertex_or_pixel() -> Outcome {
    validate!(corner, dead_pixel);
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Float>([3, 2])?;
    gpu.render(&mut target).instances(1..3).draw(0..3, corner::with(), dead_pixel::with())?;
    let panic = panic_of(gpu.finish());
    assert!(panic.stage == Stage::Vertex && panic.to_string().contains("vertex 1 of instance 2: a bad"), "{panic}");
    gpu.render(&mut target).clear(Vec4::splat(9.0)).cover(dead_pixel::with())?;
    let panic = panic_of(gpu.finish());
    assert!(panic.stage == Stage::Fragment && panic.to_string().ends_with("pixel (2, 1): a dead pixel"), "{panic}");
    assert_eq!(target.to_vec()?, [1.0, 1.0, 1.0, 1.0, 1.0, 9.0]);
    Ok(())
}

#[shader(fragment)]
fn look_up(#[builtin(position)] at: Vec4, shades: &[f32]) -> f32 {
    shades[at.y as usize * 3 + at.x as usize] + dpdx(at.x)
}

#[test]
fn helper_invocations_past_the_edge_do_not_report() -> Outcome {
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Float>([3, 1])?;
    look_up::draw(&gpu, &mut target, &gpu.buffer(&[1.0, 2.0, 3.0])?)?;
    assert_eq!(target.to_vec()?, [2.0, 3.0, 4.0]);
    Ok(())
}

#[shader]
fn churn(rounds: u32, steps: u32) -> u32 {
    let mut state = 1u32;
    for round in 0..rounds {
        for _ in 0..steps {
            state = state.wrapping_mul(state | 1).wrapping_add(round) ^ 1;
        }
    }
    state
}

#[shader(compute, workgroup_size(1))]
fn patient(rounds: u32, steps: u32, out: &mut [u32]) {
    out[0] = churn(rounds, steps);
}

#[shader(fragment)]
fn patient_pixel(rounds: u32, steps: u32) -> u32 {
    churn(rounds, steps)
}

#[shader(compute, workgroup_size(1))]
fn patient_by_constants(out: &mut [u32]) {
    out[0] = churn(300, 300);
}

#[test]
fn short_loops_that_nest_are_right_or_an_error() -> Outcome {
    let gpu = support::gpu();
    let mut out = gpu.zeros(1)?;
    patient_by_constants::dispatch(&gpu, 1, &mut out)?;
    match out.to_vec() {
        Err(Error::LoopCutShort { .. }) => assert!(testing::cuts_loops(&gpu)),
        other => assert_eq!(other?, [churn(300, 300)]),
    }
    Ok(())
}

#[test]
fn a_long_loop_is_right_or_an_error() -> Outcome {
    validate!(patient, patient_pixel);
    let gpu = support::gpu();
    let (mut out, mut target) = (gpu.zeros(1)?, gpu.image::<R32Uint>([1, 1])?);
    for (rounds, steps) in [(1, 60_000), (200, 200), (1, 70_000), (300, 300), (70_000, 0)] {
        patient::dispatch(&gpu, 1, rounds, steps, &mut out)?;
        let computed = out.to_vec();
        patient_pixel::draw(&gpu, &mut target, rounds, steps)?;
        for result in [computed, target.to_vec()] {
            match result {
                Err(Error::LoopCutShort { .. }) => assert!(testing::cuts_loops(&gpu) && rounds * steps.max(1) > 65_535),
                other => assert_eq!(other?, [churn(rounds, steps)], "{rounds} rounds of {steps}"),
            }
        }
    }
    Ok(())
}
