//! A report names the first panic and how the shader came to it, and no panic hangs the device.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use shader_runtime::prelude::*;

use crate::{Outcome, count, panic_of, support};

#[shader(compute, workgroup_size(64))]
fn after_a_barrier(#[builtin(local_invocation_index)] lane: u32, #[workgroup] mail: &mut [u32; 3], culprit: u32) {
    for (round, letter) in mail.iter_mut().enumerate() {
        if lane == culprit {
            assert!(round < 1, "the cause");
            *letter = 1;
        }
        workgroup_barrier();
        assert!(*letter == 1, "a consequence");
    }
}

#[shader(compute, workgroup_size(64))]
fn after_a_vote(#[builtin(local_invocation_index)] lane: u32, culprit: u32) {
    let mine = (lane != culprit).then_some(1u32).expect("the cause");
    assert!(subgroup_min(mine) == 1, "a consequence");
}

#[shader(fragment)]
fn after_a_derivative(#[builtin(position)] at: Vec4) -> f32 {
    let x = (at.xy() != vec2(1.5, 0.5)).then_some(at.x).expect("the cause");
    assert!(dpdx(x) == 1.0, "a consequence");
    x
}

#[test]
fn a_panic_that_follows_from_another_does_not_replace_it() -> Outcome {
    validate!(after_a_barrier, after_a_vote, after_a_derivative);
    let gpu = support::gpu();
    for culprit in [0, 5, 63] {
        after_a_barrier::dispatch(&gpu, 64, culprit)?;
        let first = panic_of(gpu.finish());
        assert_eq!((&*first.message, first.invocation.x, first.invocations), ("the cause", culprit, 64));
        after_a_vote::dispatch(&gpu, 64, culprit)?;
        let first = panic_of(gpu.finish());
        assert_eq!((&*first.message, first.invocation.x), ("the cause", culprit));
    }
    after_a_derivative::draw(&gpu, &mut gpu.image::<R32Float>([2, 2])?)?;
    assert_eq!(panic_of(gpu.finish()).message, "the cause");
    Ok(())
}

/// What a report says after its first line, with the lines of calls counted from `origin`.
fn details(gpu: &Device, origin: u32) -> Vec<String> {
    let relative = |line: &str| match line.split_once(concat!(file!(), ":")) {
        Some((call, place)) => format!("{call}+{}", place.split(':').next().unwrap().parse::<u32>().unwrap() - origin),
        None => line.into(),
    };
    panic_of(gpu.finish()).to_string().lines().skip(1).map(|line| relative(line.trim())).collect()
}

const LOOK_UP: u32 = line!();
#[shader]
fn pick(list: &[u32], at: u32) -> u32 {
    list[at as usize]
}

#[shader]
fn pair(list: &[u32], at: u32) -> u32 {
    let first = pick(list, at);
    [at + 1].map(|next| pick(list, next))[0] + first
}

#[shader(compute, workgroup_size(1))]
fn look_up(at: u32, weights: [u32; 5], keys: &[u32], values: &mut [u32]) {
    values[0] = pair(keys, at);
    values[1] = weights[at as usize] + values[..at as usize].len() as u32;
}

#[test]
fn a_report_has_the_parameter_the_calls_and_the_labels() -> Outcome {
    validate!(look_up);
    let gpu = support::gpu();
    let (keys, mut values) = (gpu.zeros(8)?, gpu.zeros(2)?);
    let mut run = |at| look_up::dispatch(&gpu, 1, at, [0; 5], &keys, &mut values);
    run(8)?;
    assert_eq!(
        details(&gpu, LOOK_UP),
        ["on the parameter `keys`", "in `pick`, called at +8", "in `pair`, called at +14"]
    );
    run(7)?;
    let through_a_closure =
        ["in `pick`, called at +9", "in `pair::{closure}`, called at +9", "in `pair`, called at +14"];
    assert_eq!(details(&gpu, LOOK_UP)[1..], through_a_closure);
    {
        let (_outer, _inner) = (gpu.label("frame"), gpu.label("a \"pass\"\n"));
        gpu.finish()?;
        run(5)?;
    }
    let labelled = ["on the parameter `weights`", r#"under the label "a \"pass\"\n""#, r#"under the label "frame""#];
    assert_eq!(details(&gpu, LOOK_UP), labelled);
    run(3)?;
    assert_eq!(details(&gpu, LOOK_UP), ["on the parameter `values`"]);
    Ok(())
}

const MIX: u32 = line!();
#[shader]
#[rustfmt::skip]
fn scramble(mut x: u32, by: u32) -> u32 {
    x = (x ^ x >> 3).rotate_left(x & 7) ^ (x >> 5 | x << 2) ^ (x >> 7 & x << 1) ^ (x >> 9 | x << 4) ^ (x >> 2 & x << 6);
    x = (x ^ x >> 4).rotate_left(x & 3) ^ (x >> 6 | x << 3) ^ (x >> 8 & x << 2) ^ (x >> 1 | x << 5) ^ (x >> 3 & x << 7);
    x = (x ^ x >> 5).rotate_left(x & 1) ^ (x >> 7 | x << 4) ^ (x >> 9 & x << 3) ^ (x >> 2 | x << 6) ^ (x >> 4 & x << 8);
    x / by
}

#[shader]
fn twice(x: u32, by: UVec2) -> u32 {
    let once = scramble(x, by.x);
    scramble(once, by.y)
}

#[shader(compute, workgroup_size(1))]
fn mix(by: UVec4, out: &mut [u32]) {
    let half = twice(out[0], by.xy());
    out[0] = twice(half, by.zw());
}

#[test]
fn the_calls_are_right_through_functions_that_are_not_inlined() -> Outcome {
    validate!(mix);
    assert_eq!(count(mix::SPIRV, "OpFunctionCall"), 4);
    let gpu = support::gpu();
    for (by, inner, outer) in
        [([0, 0, 0, 0], 12, 18), ([1, 0, 0, 0], 13, 18), ([1, 1, 0, 1], 12, 19), ([1, 1, 1, 0], 13, 19)]
    {
        mix::dispatch(&gpu, 1, by.into(), &mut gpu.zeros(1)?)?;
        let calls = [format!("in `scramble`, called at +{inner}"), format!("in `twice`, called at +{outer}")];
        assert_eq!(details(&gpu, MIX), calls);
    }
    Ok(())
}

/// Each kernel ends by itself, unless the invocation whose turn is `culprit` panics.
macro_rules! ends_after_a_panic {
    ($($name:ident, $size:literal: |$lane:ident, $culprit:ident, $tile:ident, $flags:ident| $body:block)*) => {$(
        #[test]
        fn $name() -> Outcome {
            #[shader(compute, workgroup_size($size))]
            #[allow(unused_variables)]
            fn kernel(
                #[builtin(local_invocation_index)] $lane: u32,
                #[workgroup] $tile: &mut [u32; 1],
                $culprit: u32,
                $flags: &[AtomicU32],
            ) $body
            validate!(kernel);
            let gpu = support::gpu();
            kernel::dispatch(&gpu, 32, u32::MAX, &mut gpu.zeros(34)?)?;
            gpu.finish()?;
            kernel::dispatch(&gpu, 32, 1, &mut gpu.zeros(34)?)?;
            let panic = panic_of(gpu.finish());
            assert_eq!((&*panic.message, panic.invocations), ("the cause", 1));
            Ok(())
        }
    )*};
}

ends_after_a_panic! {
    a_chain_of_workgroups, 1: |lane, culprit, tile, flags| {
        let turn = flags[33].fetch_add(1, Relaxed);
        assert!(turn != culprit, "the cause");
        flags[turn as usize + 1].store(1, Release);
        while turn > 0 && flags[turn as usize].load(Acquire) == 0 {}
    }
    a_wait_within_a_subgroup, 4: |lane, culprit, tile, flags| {
        if lane == 1 {
            assert!(flags[33].fetch_add(1, Relaxed) == 0 || culprit != 1 || flags[32].swap(1, Relaxed) == 1, "the cause");
            flags[0].fetch_add(1, Relaxed);
        }
        while flags[0].load(Relaxed) < flags[33].load(Relaxed) {}
    }
    a_lock_that_is_never_released, 4: |lane, culprit, tile, flags| {
        let mut is_done = false;
        while !is_done {
            if flags[0].compare_exchange(0, 1, Relaxed, Relaxed).is_ok() {
                assert!(flags[1].fetch_add(1, Relaxed) != culprit, "the cause");
                flags[0].store(0, Relaxed);
                is_done = true;
            }
        }
    }
    a_step_that_was_never_written, 32: |lane, culprit, tile, flags| {
        if lane == 1 {
            assert!(lane != culprit, "the cause");
            tile[0] = 3;
        }
        workgroup_barrier();
        let mut at = lane;
        while at < 100 {
            flags[0].fetch_add(1, Relaxed);
            at += tile[0];
        }
    }
    workgroups_that_wait_together, 8: |lane, culprit, tile, flags| {
        if lane == 0 {
            tile[0] = flags[33].fetch_add(1, Relaxed);
        }
        workgroup_barrier();
        let turn = assume_uniform(tile[0]);
        if lane == 7 {
            assert!(turn != culprit, "the cause");
            flags[turn as usize + 1].store(1, Relaxed);
        }
        loop {
            workgroup_barrier();
            if lane == 0 {
                tile[0] = flags[turn as usize].load(Relaxed);
            }
            workgroup_barrier();
            if assume_uniform(turn == 0 || tile[0] == 1) {
                break;
            }
        }
    }
    a_uniform_wait_before_a_barrier, 32: |lane, culprit, tile, flags| {
        if lane == 1 {
            assert!(lane != culprit, "the cause");
            flags[0].store(1, Relaxed);
        }
        storage_barrier();
        while assume_uniform(flags[0].load(Relaxed)) == 0 {}
        workgroup_barrier();
    }
}
