//! A panic ends the loops that it was meant to guard: in other invocations, and in the work that comes after it.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use shader_runtime::prelude::*;
use shader_runtime::{Error, testing};

use crate::{Outcome, count, panic_of, support};

/// So far in steps of 3 takes several polls.
const FAR: u32 = 3000;

/// Each kernel gives `FAR + lane` with a step of 3, and would never end with a step of 0, which one invocation refuses.
macro_rules! guarded_by_one {
    ($($name:ident: |$lane:ident, $end:ident, $step:ident, $tile:ident| $body:block)*) => {$(
        #[test]
        fn $name() -> Outcome {
            #[shader(compute, workgroup_size(32))]
            #[allow(unused_variables)]
            fn kernel(
                #[builtin(local_invocation_index)] $lane: u32,
                #[workgroup] $tile: &mut [u32; 32],
                $end: u32,
                $step: u32,
                out: &mut [u32],
            ) {
                out[$lane as usize] = $body;
            }
            validate!(kernel);
            let gpu = support::gpu();
            let mut out = gpu.zeros(32)?;
            kernel::dispatch(&gpu, 32, FAR, 3, &mut out)?;
            assert_eq!(out.to_vec()?, Vec::from_iter(FAR..FAR + 32));
            kernel::dispatch(&gpu, 32, FAR, 0, &mut out)?;
            let panic = panic_of(gpu.finish());
            assert_eq!((&*panic.message, panic.invocations), ("the cause", 1));
            Ok(())
        }
    )*};
}

#[shader]
fn guard(lane: u32, step: u32) {
    assert!(lane != 1 || step > 0, "the cause");
}

#[shader]
fn stride(end: u32, step: u32) -> u32 {
    let mut at = 0;
    while at < end {
        at += step;
    }
    at
}

guarded_by_one! {
    without_barriers: |lane, end, step, tile| {
        guard(lane, step);
        stride(end, step) + lane
    }
    in_the_branch_that_the_guard_skips: |lane, end, step, tile| {
        guard(lane, step);
        if lane == 1 { end + 1 } else { stride(end, step) + lane }
    }
    before_barriers_that_depend_on_the_loop: |lane, end, step, tile| {
        guard(lane, step);
        let at = stride(end, step);
        for _ in 0..at / 1000 {
            tile[lane as usize] += 1000;
            workgroup_barrier();
        }
        tile[31 - lane as usize] + lane
    }
    after_a_barrier: |lane, end, step, tile| {
        workgroup_barrier();
        guard(lane, step);
        stride(end, step) + lane
    }
    with_a_barrier_in_each_iteration: |lane, end, step, tile| {
        guard(lane, step);
        let mut at = 0;
        while at < end {
            workgroup_barrier();
            at += step;
        }
        at + lane
    }
    with_a_barrier_that_never_comes: |lane, end, step, tile| {
        guard(lane, step);
        let mut at = 0;
        while at < end {
            if at == 300 {
                workgroup_barrier();
            }
            at += step;
        }
        at + lane
    }
    with_a_panic_in_the_iteration_of_a_poll: |lane, end, step, tile| {
        let (mut at, mut round) = (0, 0u32);
        while at < end {
            workgroup_barrier();
            if round == 254 {
                guard(lane, step);
            }
            (at, round) = (at + step, round.wrapping_add(1));
        }
        at + lane
    }
    inside_a_counted_loop: |lane, end, step, tile| {
        guard(lane, step);
        for _ in 0..end / 1000 {
            tile[lane as usize] = stride(end + lane, step).min(end);
            workgroup_barrier();
        }
        tile[31 - lane as usize] + lane
    }
}

#[shader(compute, workgroup_size(11))]
fn narrow(#[builtin(local_invocation_index)] lane: u32, end: u32, step: &[u32], out: &mut [u32]) {
    let mut at = 0;
    while at < end {
        workgroup_barrier();
        guard(lane, step[0]);
        at += step[0];
    }
    out[lane as usize] = at;
}

#[test]
fn a_workgroup_of_odd_width_neither_stops_early_nor_hides_its_panic() -> Outcome {
    validate!(narrow);
    let gpu = support::gpu();
    let mut out = gpu.zeros(11)?;
    narrow::dispatch(&gpu, 11, FAR, &gpu.buffer(&[3])?, &mut out)?;
    assert_eq!(out.to_vec()?, [FAR; 11]);
    narrow::dispatch(&gpu, 11, FAR, &gpu.buffer(&[0])?, &mut out)?;
    assert_eq!(panic_of(gpu.finish()).message, "the cause");
    Ok(())
}

#[shader(fragment)]
fn striding_pixel(#[builtin(position)] at: Vec4, end: u32, step: u32) -> f32 {
    guard(at.x as u32, step);
    dpdx(at.x * stride(end, step) as f32)
}

#[test]
fn helper_invocations_are_stopped_too() -> Outcome {
    validate!(striding_pixel);
    let gpu = support::gpu();
    let mut target = gpu.image::<R32Float>([3, 1])?;
    striding_pixel::draw(&gpu, &mut target, FAR, 3)?;
    assert_eq!(target.to_vec()?, [FAR as f32; 3]);
    striding_pixel::draw(&gpu, &mut target, FAR, 0)?;
    match gpu.finish() {
        // Its helpers can't read the report.
        Err(Error::LoopCutShort { .. }) => assert!(testing::cuts_loops(&gpu)),
        other => assert_eq!(panic_of(other).message, "the cause"),
    }
    Ok(())
}

#[shader(compute, workgroup_size(8))]
fn brimful(#[builtin(local_invocation_index)] lane: u32, #[workgroup] tile: &mut [u32; 8192], end: u32, step: u32) {
    tile[lane as usize] = stride(end, step);
    workgroup_barrier();
    assert!(tile[7 - lane as usize] == end);
}

#[test]
fn a_shader_that_fills_workgroup_memory_still_runs() -> Outcome {
    let gpu = testing::Options::default().limits(|limits| limits.max_compute_shared_memory_size = 32 << 10).open();
    brimful::dispatch(&gpu, 8, FAR, 3)?;
    gpu.finish()
}

macro_rules! never_poll {
    ($($name:ident: |$n:ident, $data:ident| $items:expr;)*) => {$(
        #[test]
        fn $name() {
            #[shader(compute, workgroup_size(8))]
            #[allow(unused_variables, clippy::unnecessary_cast)]
            fn kernel($n: u32, $data: &[u32], out: &mut [u32]) {
                for item in $items {
                    out[item as usize] = 1;
                }
            }
            assert_eq!(count(kernel::__TWIN.words, "OpAtomicLoad"), 0);
        }
    )*};
}

never_poll! {
    a_range_is_counted: |n, data| data[0]..n;
    a_wide_range_is_counted: |n, data| 0..u64::from(n) << 20;
    a_range_backwards_is_counted: |n, data| (-5..n as i32).rev();
    an_inclusive_range_is_counted: |n, data| 1..=n;
    an_inclusive_range_backwards_is_counted: |n, data| (data[0]..=n).rev();
    constant_steps_are_counted: |n, data| (data[0]..n).step_by(64);
    any_steps_are_counted: |n, data| (0..n).step_by(data.len());
    signed_steps_are_counted: |n, data| (-5..n as i32).step_by(3);
    steps_through_a_slice_are_counted: |n, data| data.iter().skip(n as usize).step_by(n as usize).copied();
    a_zip_is_counted: |n, data| data.iter().zip(n..).map(|(a, b)| a ^ b);
    a_single_item_is_counted: |n, data| [n];
    chunks_are_counted: |n, data| data.chunks(n as usize).map(|chunk| chunk[0]);
    a_float_remainder_is_counted: |n, data| [n as f32 % data[0] as f32];
}

#[shader(compute, workgroup_size(1))]
fn locked(lock: &[AtomicU32], at: u32, bins: &mut [u32]) {
    while lock[0].compare_exchange(0, 1, Acquire, Relaxed).is_err() {}
    bins[at as usize] += 1;
    lock[0].store(0, Release);
}

#[test]
fn a_lock_that_a_failed_dispatch_holds_does_not_hang_the_next() -> Outcome {
    let gpu = support::gpu();
    let (mut lock, mut bins) = (gpu.zeros(1)?, gpu.zeros(1)?);
    for at in [9, 0] {
        locked::dispatch(&gpu, 1, &mut lock, at, &mut bins)?;
    }
    let panic = panic_of(gpu.finish());
    assert_eq!((&*panic.message, panic.later_failures), ("index out of bounds: the len is 1 but the index is 9", 1));
    lock.fill(0)?;
    bins.fill(0)?;
    locked::dispatch(&gpu, 1, &mut lock, 0, &mut bins)?;
    assert_eq!(bins.to_vec()?, [1]);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn choose_step(step: u32, out: &mut [u32]) {
    guard(1, step);
    out[0] = step;
}

/// It has no check of its own.
#[shader(compute, workgroup_size(1))]
fn follow(end: u32, step: &[u32], out: &mut [u32]) {
    let (Some(step), Some(out), mut at) = (step.first(), out.first_mut(), 0u32) else { return };
    while at < end {
        at = at.wrapping_add(*step);
    }
    *out = at;
}

#[test]
fn only_what_depends_on_the_failure_is_stopped_and_a_read_of_it_fails() -> Outcome {
    validate!(follow);
    for waits_between in [false, true] {
        let gpu = support::gpu();
        let [mut step, mut copy, mut stopped, mut short, mut unrelated] = [(); 5].map(|()| gpu.zeros(1).unwrap());
        // The errors of a thread that has exited wait for reads.
        let queue = || {
            choose_step::dispatch(&gpu, 1, 0, &mut step)?;
            if waits_between {
                gpu.flush()?;
                std::thread::scope(|scope| scope.spawn(|| gpu.finish()).join().unwrap())?;
            }
            copy.copy_from(&step)?;
            follow::dispatch(&gpu, 1, 0, &copy, &mut short)?;
            follow::dispatch(&gpu, 1, FAR, &copy, &mut stopped)?;
            follow::dispatch(&gpu, 1, FAR, &gpu.buffer(&[3])?, &mut unrelated)
        };
        std::thread::scope(|scope| scope.spawn(queue).join().unwrap())?;
        assert_eq!((unrelated.to_vec()?, short.to_vec()?), (vec![FAR], vec![0]));
        match stopped.to_vec() {
            Err(Error::LoopCutShort { .. }) => assert!(testing::cuts_loops(&gpu)),
            other => assert!(matches!(other, Err(Error::Stopped { shader: "follow", .. })), "{other:?}"),
        }
        assert_eq!(panic_of(step.to_vec()).message, "the cause");
    }
    Ok(())
}
