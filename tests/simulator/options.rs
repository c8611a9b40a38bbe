//! The devices that it can be.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::process::Command;

use shader_runtime::prelude::*;
use shader_runtime::{Error, Simulator};

use crate::{finds, simulator, simulators};

#[shader(compute, workgroup_size(128))]
fn arrivals(#[builtin(global_invocation_id)] id: UVec3, next: &[AtomicU32], order: &mut [UVec2]) {
    order[id.x as usize] = UVec2::new(next[0].fetch_add(1, Relaxed), subgroup_add(1));
}

fn arrivals_on(gpu: &Device) -> Vec<UVec2> {
    let mut order = gpu.zeros(512).unwrap();
    arrivals::dispatch(gpu, 512, &mut gpu.zeros(1).unwrap(), &mut order).unwrap();
    order.to_vec().unwrap()
}

#[test]
fn subgroups_have_the_size_that_was_asked_for() {
    for gpu in simulators() {
        assert!(arrivals_on(&gpu).iter().all(|it| it.y == gpu.info().subgroup_size));
    }
    for size in [0, 2, 48, 256] {
        let error = Simulator::new().subgroup_size(size).device().unwrap_err();
        assert!(error.to_string().contains(&format!("can't have the size {size}")), "{error}");
    }
}

#[test]
fn a_seed_repeats_its_schedule() {
    let [first, again, other] = [1, 1, 2].map(|seed| arrivals_on(&Simulator::new().seed(seed).device().unwrap()));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[shader(compute, workgroup_size(256))]
fn wide() {}

#[test]
fn the_smallest_limits_refuse_what_a_phone_might() {
    let gpu = Simulator::new().smallest_limits().device().unwrap();
    let error = wide::dispatch(&gpu, 256).unwrap_err();
    assert!(matches!(error, Error::Limit { needed: 256, allowed: 128, .. }), "{error}");
    assert!(matches!(gpu.image::<R8Unorm>([4097, 1]), Err(Error::Limit { limit: "maxImageDimension2D", .. })));
    wide::dispatch(&simulator(), 256).unwrap();
}

#[shader(compute, workgroup_size(64))]
fn divide(#[builtin(global_invocation_id)] id: UVec3, by: f32, data: &mut [f32]) {
    data[id.x as usize] = (data[id.x as usize] - 1.0) / by;
}

#[test]
fn the_worst_floats_are_wrong_within_vulkans_bounds() {
    let ulps_on = |gpu: Device| {
        let given = Vec::from_iter((2..66).map(|n| n as f32));
        let mut data = gpu.buffer(&given).unwrap();
        divide::dispatch(&gpu, 64, 7.0, &mut data).unwrap();
        let distance = |(got, n): (f32, f32)| got.to_bits().abs_diff(((n - 1.0) / 7.0).to_bits());
        data.to_vec().unwrap().into_iter().zip(given).map(distance).max().unwrap()
    };
    assert_eq!(ulps_on(simulator()), 0);
    assert_eq!(ulps_on(Simulator::new().worst_floats().device().unwrap()), 2);
}

#[test]
fn the_first_float_that_is_not_finite_is_trapped_with_its_operands() {
    let gpu = Simulator::new().trap_non_finite().device().unwrap();
    let mut data = gpu.buffer(&[4.0; 64]).unwrap();
    divide::dispatch(&gpu, 64, 1.0, &mut data).unwrap();
    gpu.finish().unwrap();
    divide::dispatch(&gpu, 64, 0.0, &mut data).unwrap();
    finds(&gpu, &["tests/simulator/options.rs:", "`2.0 / 0.0` gives inf"]);
}

#[shader(compute, workgroup_size(4))]
fn overflowing(#[builtin(local_invocation_index)] lane: u32, case: u32, x: f32, sums: &[AtomicF32], out: &mut [f32]) {
    out[lane as usize] = match case {
        0 => x.asin(),
        1 => x % (x - 100.0),
        2 => x.rem_euclid(x - 100.0),
        3 => x.sinh(),
        4 => x.cosh(),
        5 => x.exp_m1(),
        6 => (-x).sqrt(),
        7 => (-x).ln(),
        8 => f16::from_f32(x * 1e4).to_f32(),
        9 => subgroup_add(x * 3e36),
        10 => sums[0].fetch_add(x * 3e36, Relaxed),
        11 => Vec2::splat(x - 100.0).normalize().x,
        _ => f32::INFINITY.min(x).abs() + x.tanh() + Vec2::splat(x - 100.0).normalize_or_zero().x + x.atan2(0.0),
    };
}

#[test]
fn the_trap_sees_into_the_library_and_says_what_that_was_given() {
    let gpu = Simulator::new().trap_non_finite().device().unwrap();
    let run = |case| overflowing::dispatch(&gpu, 4, case, 100.0, &mut gpu.zeros(1)?, &mut gpu.zeros(4)?);
    let operands =
        ["100.0", "100.0", "100.0", "100.0", "100.0", "100.0", "-100.0", "-100.0", "inf", "3e38", "3e38", "0.0"];
    for (case, operand) in (0..).zip(operands) {
        run(case).unwrap();
        let message = gpu.finish().map_or_else(|error| error.to_string(), |()| "nothing".into());
        assert!(message.contains("a float is not finite") && message.contains(operand), "{case}: {message}");
    }
    run(12).and_then(|()| gpu.finish()).unwrap();
}

/// Runs this test again, in a process with other variables.
#[test]
fn the_environment_chooses_it_and_sets_it_up() {
    const IS_CHILD: &str = "SHADER_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        let describe = |gpu: Device| (gpu.info().subgroup_size, gpu.limits().max_compute_work_group_invocations);
        return println!(
            "{:?}",
            [Device::new(), Simulator::new().subgroup_size(4).device()].map(|it| it.map(describe))
        );
    }
    for (options, want) in [
        ("", "[Ok((32, 1024)), Ok((4, 1024))]"),
        ("subgroup_size = 64, smallest_limits,seed=1,budget=9,", "[Ok((64, 128)), Ok((4, 128))]"),
        ("worst_floats,trap_non_finite,no_forward_progress", "[Ok((32, 1024))"),
        ("seed=x", "SHADER_SIMULATOR has `seed=x`: invalid digit"),
        ("fast", "SHADER_SIMULATOR has `fast`, which is no option"),
    ] {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--nocapture", "the_environment_chooses_it"])
            .envs([(IS_CHILD, "1"), ("SHADER_DEVICE", "simulator"), ("SHADER_SIMULATOR", options)])
            .env("VK_ICD_FILENAMES", "none")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(want), "{printed}");
    }
}
