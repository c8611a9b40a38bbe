//! The faults that are not races.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shader_runtime::Simulator;
use shader_runtime::prelude::*;

use crate::{finds, simulator, simulators};

#[shader(compute, workgroup_size(8), unsafe(workgroup_memory = "uninitialized"))]
fn fresh(#[builtin(local_invocation_index)] lane: u32, #[workgroup] tile: &mut [u32; 8], filled: u32, out: &mut [u32]) {
    if lane < filled {
        tile[lane as usize] = lane;
    }
    workgroup_barrier();
    out[lane as usize] = tile[7 - lane as usize];
}

#[test]
fn a_read_of_uninitialized_workgroup_memory() {
    let gpu = simulator();
    let mut out = gpu.zeros(8).unwrap();
    // SAFETY: the simulator checks each read.
    let mut run = |filled| unsafe { fresh::dispatch(&gpu, 8, filled, &mut out) }.unwrap();
    run(8);
    gpu.finish().unwrap();
    run(7);
    finds(&gpu, &["`tile[7]` is uninitialized"]);
}

#[shader(compute, workgroup_size(1), unsafe(bounds = "unchecked"))]
fn peek(at: u32, data: &mut [u32]) {
    data[0] = data[..2][at as usize];
}

#[shader(compute, workgroup_size(1), unsafe(bounds = "unchecked"), report = false)]
fn peek_silently(at: u32, data: &mut [u32]) {
    data[0] = data[at as usize];
}

#[test]
fn a_bad_index_under_unchecked() {
    let gpu = simulator();
    let mut data = gpu.buffer(&[1, 2, 3]).unwrap();
    // SAFETY: the simulator checks each index.
    unsafe {
        peek::dispatch(&gpu, 1, 1, &mut data).unwrap();
        assert_eq!(data.to_vec().unwrap(), [2, 2, 3]);
        peek::dispatch(&gpu, 1, 2, &mut data).unwrap();
        finds(&gpu, &["the len is 2 but the index is 2"]);
        peek_silently::dispatch(&gpu, 1, 3, &mut data).unwrap();
        finds(&gpu, &["the len is 3 but the index is 3", "`data[3]`"]);
    }
}

#[shader(compute, workgroup_size(64))]
fn assuming(#[builtin(local_invocation_index)] lane: u32, rounds: &[u32]) {
    for _ in 0..assume_uniform(rounds[lane as usize]) {
        workgroup_barrier();
    }
}

#[test]
fn a_false_assumption() {
    for gpu in simulators() {
        let mut rounds = gpu.buffer(&[2; 64]).unwrap();
        assuming::dispatch(&gpu, 64, &rounds).unwrap();
        gpu.finish().unwrap();
        rounds.slice_mut(32..).fill(3).unwrap();
        assuming::dispatch(&gpu, 64, &rounds).unwrap();
        finds(&gpu, &["`assume_uniform` is false"]);
    }
}

#[shader(compute, workgroup_size(32))]
fn shuffling(#[builtin(local_invocation_index)] lane: u32, from: u32, out: &mut [u32]) {
    let below = subgroup_shuffle_up(lane, 1);
    if lane > 0 && lane < 16 {
        out[lane as usize] = below + subgroup_shuffle(lane, from);
    }
}

#[test]
fn a_shuffle_from_an_inactive_lane_if_its_value_is_used() {
    let gpu = simulator();
    let mut out = gpu.zeros(32).unwrap();
    shuffling::dispatch(&gpu, 32, 15, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap()[..3], [0, 15, 16]);
    shuffling::dispatch(&gpu, 32, 16, &mut out).unwrap();
    finds(&gpu, &["a shuffle reads lane 16, which is inactive", "uses the value"]);
}

#[shader(compute, workgroup_size(64))]
fn waiting(#[builtin(local_invocation_index)] lane: u32, step: u32, flag: &[AtomicU32]) {
    if lane < 32 {
        let mut count = 1u32;
        while flag[0].load(Relaxed) == 0 && count != 0 {
            count = count.wrapping_add(step);
        }
    }
    workgroup_barrier();
}

#[test]
fn a_kernel_that_can_not_end_says_where_each_invocation_waits() {
    let gpu = Simulator::new().budget(5000).device().unwrap();
    let places = ["invocation (0, 0, 0) and 31 more: in the loop", "invocation (32, 0, 0) and 31 more: at the barrier"];
    for (step, why) in [(0, "nothing that they wait for can change"), (2, "the budget of 5000 iterations")] {
        waiting::dispatch(&gpu, 64, step, &mut gpu.zeros(1).unwrap()).unwrap();
        finds(&gpu, &["it can't end", why, places[0], places[1]]);
    }
}

#[shader(compute, workgroup_size(1))]
fn showing(at: u32, data: &[u32]) {
    assert!(at == 0, "{:?}", Some(data.get(at as usize)));
}

#[test]
fn a_message_reads_no_reference_that_an_enum_lacks() {
    let gpu = simulator();
    for (at, shown) in [(1, "Some(Some(6))"), (9, "Some(None)")] {
        showing::dispatch(&gpu, 1, at, &gpu.buffer(&[5, 6]).unwrap()).unwrap();
        finds(&gpu, &[shown]);
    }
}

#[shader(compute, workgroup_size(1))]
fn searching(#[builtin(global_invocation_id)] id: UVec3, cancel: &[AtomicU32], steps: &mut [u32]) {
    steps[id.x as usize] = (0..1000).take_while(|_| cancel[0].load(Relaxed) == 0).count() as u32;
}

#[test]
fn a_large_grid_does_not_use_up_the_budget() {
    let gpu = Simulator::new().budget(5000).device().unwrap();
    let mut steps = gpu.zeros(300).unwrap();
    searching::dispatch(&gpu, 300, &mut gpu.zeros(1).unwrap(), &mut steps).unwrap();
    assert_eq!(steps.to_vec().unwrap(), [1000; 300]);
}

#[shader(compute, workgroup_size(1), unsafe(workgroup_memory = "uninitialized"))]
fn copying(#[workgroup] slots: &mut [[Result<u32, f32>; 2]; 2], from: u32, to: u32, out: &mut [u32]) {
    slots[0][to as usize] = Ok(5);
    workgroup_barrier();
    slots[1][to as usize] = slots[0][from as usize];
    workgroup_barrier();
    out[0] = slots[1][to as usize].unwrap_or(0);
}

#[test]
fn an_enum_is_initialized_once_any_variant_is() {
    let gpu = simulator();
    let mut out = gpu.zeros(1).unwrap();
    // SAFETY: the simulator checks each read.
    unsafe {
        copying::dispatch(&gpu, 1, 1, 1, &mut out).unwrap();
        assert_eq!(out.to_vec().unwrap(), [5]);
        copying::dispatch(&gpu, 1, 0, 1, &mut out).unwrap();
    }
    finds(&gpu, &["`slots[0][0]` is uninitialized"]);
}
