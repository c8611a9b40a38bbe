//! What acquire and release order, and what they don't.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use shader_runtime::Simulator;
use shader_runtime::prelude::*;

use crate::{finds, simulators};

/// Workgroup 0 publishes a number, 1 adds to the flag, and 2 reads the number once it has seen that sum.
#[shader(compute, workgroup_size(1))]
fn relay(
    #[builtin(workgroup_id)] group: UVec3,
    releases: bool,
    acquires: bool,
    stores: bool,
    flag: &[AtomicU32],
    data: &mut [u32],
) {
    let flag = &flag[0];
    if group.x == 0 {
        data[0] = 7;
        if releases { flag.store(1, Release) } else { flag.store(1, Relaxed) }
    } else if group.x == 1 {
        while flag.load(Relaxed) != 1 {}
        if stores { flag.store(2, Relaxed) } else { _ = flag.fetch_add(1, Relaxed) }
    } else {
        while if acquires { flag.load(Acquire) } else { flag.load(Relaxed) } != 2 {}
        data[1] = data[0];
    }
}

#[test]
fn a_release_sequence_goes_through_a_sum_and_not_through_a_store() {
    for gpu in simulators() {
        let run = |releases, acquires, stores| {
            let mut data = gpu.zeros(2).unwrap();
            relay::dispatch(&gpu, 3, releases, acquires, stores, &mut gpu.zeros(1).unwrap(), &mut data).unwrap();
            data
        };
        assert_eq!(run(true, true, false).to_vec().unwrap(), [7, 7]);
        for (releases, acquires, stores) in [(false, true, false), (true, false, false), (true, true, true)] {
            run(releases, acquires, stores);
            finds(&gpu, &["data race on `data[0]`", "`Release`"]);
        }
    }
}

#[test]
fn without_forward_progress_a_workgroup_can_not_wait_for_another() {
    let gpu = Simulator::new().no_forward_progress().device().unwrap();
    relay::dispatch(&gpu, 3, true, true, false, &mut gpu.zeros(1).unwrap(), &mut gpu.zeros(2).unwrap()).unwrap();
    finds(
        &gpu,
        &["it can't end", "in the loop at tests/simulator/ordering.rs:", "workgroups that have not started: 2"],
    );
}

/// The workgroup that comes last adds up what all have written.
#[shader(compute, workgroup_size(16))]
fn last_one_sums(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[builtin(num_workgroups)] groups: UVec3,
    waits: bool,
    done: &[AtomicU32],
    data: &mut [u32],
) {
    data[id.x as usize + 1] = id.x;
    if waits {
        storage_barrier();
    }
    if lane == 0 && done[0].fetch_add(1, AcqRel) == groups.x - 1 {
        data[0] = data[1..].iter().sum();
    }
}

#[test]
fn a_release_passes_on_what_a_barrier_has_ordered() {
    for gpu in simulators() {
        let mut data = gpu.zeros(161).unwrap();
        last_one_sums::dispatch(&gpu, 160, true, &mut gpu.zeros(1).unwrap(), &mut data).unwrap();
        assert_eq!(data.to_vec().unwrap()[0], (0..160).sum());
        last_one_sums::dispatch(&gpu, 160, false, &mut gpu.zeros(1).unwrap(), &mut data).unwrap();
        finds(&gpu, &["data race on `data["]);
    }
}

#[shader(compute, workgroup_size(1))]
fn locked(lock: &[AtomicU32], total: &mut [u32]) {
    while lock[0].compare_exchange(0, 1, Acquire, Relaxed).is_err() {}
    total[0] += 1;
    lock[0].store(0, Release);
}

#[test]
fn a_lock_orders_all_who_hold_it() {
    for gpu in simulators() {
        let mut total = gpu.zeros(1).unwrap();
        locked::dispatch(&gpu, 200, &mut gpu.zeros(1).unwrap(), &mut total).unwrap();
        assert_eq!(total.to_vec().unwrap(), [200]);
    }
}

#[shader(compute, workgroup_size(32))]
fn swap_pairs(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] tile: &mut [u32; 32],
    distance: u32,
    out: &mut [u32],
) {
    tile[lane as usize] = lane;
    subgroup_barrier();
    out[lane as usize] = tile[(lane ^ distance) as usize];
}

#[test]
fn a_subgroup_barrier_orders_only_its_subgroup() {
    for gpu in simulators() {
        let mut out = gpu.zeros(32).unwrap();
        swap_pairs::dispatch(&gpu, 32, 8, &mut out).unwrap();
        if gpu.info().subgroup_size > 8 {
            assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..32).map(|lane| lane ^ 8)));
        } else {
            finds(&gpu, &["data race on `tile["]);
        }
    }
}

#[shader(compute, workgroup_size(64))]
fn ticketed(counters: &[AtomicU32], total: &mut [u32]) {
    let ticket = counters[0].fetch_add(1, Relaxed);
    let mut is_served = false;
    while !is_served {
        if counters[1].load(Acquire) == ticket {
            total[0] += 1;
            counters[1].store(ticket + 1, Release);
            is_served = true;
        }
    }
}

#[test]
fn a_ticket_lock_serves_a_large_grid_within_a_small_budget() {
    let gpu = Simulator::new().budget(20_000).device().unwrap();
    let mut total = gpu.zeros(1).unwrap();
    ticketed::dispatch(&gpu, 16_384, &mut gpu.zeros(2).unwrap(), &mut total).unwrap();
    assert_eq!(total.to_vec().unwrap(), [16_384]);
}

#[shader(compute, workgroup_size(1))]
fn gathering(#[builtin(num_workgroups)] groups: UVec3, arrived: &[AtomicU32]) {
    arrived[0].fetch_add(1, Relaxed);
    let mut tries = 0u32;
    while arrived[0].load(Relaxed) < groups.x {
        tries += 1;
    }
    arrived[1].fetch_max(tries.min(1), Relaxed);
}

#[test]
fn workgroups_that_wait_let_others_start() {
    let gpu = crate::simulator();
    let mut arrived = gpu.zeros(2).unwrap();
    gathering::dispatch(&gpu, 500, &mut arrived).unwrap();
    assert_eq!(arrived.to_vec().unwrap(), [500, 1]);
}
