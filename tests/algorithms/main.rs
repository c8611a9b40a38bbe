//! `shader-algorithms` against std, on the device and on the simulator, which finds any race.

mod compacting;
#[path = "../support/dice.rs"]
mod dice;
mod products;
mod reductions;
mod sorting;
#[path = "../support/mod.rs"]
mod support;
mod workgroups;

use shader_runtime::{Device, Error, Simulator};

type Outcome = Result<(), Error>;

/// Around the ends of a tile of each kernel, and past where a reduction takes a second dispatch.
const LENGTHS: [usize; 11] = [0, 1, 2, 127, 1023, 1025, 1920, 1921, 2048, 2049, 5000];

/// Runs a check at each length on the device, and at some on a simulator of each subgroup size whose workgroups start out
/// of order and never overlap.
fn everywhere(check: impl Fn(&Device, usize) -> Outcome) -> Outcome {
    let gpu = support::gpu();
    for len in LENGTHS.into_iter().chain([100_003]) {
        support::ran(&gpu, check(&gpu, len));
    }
    for (turn, size) in [4, 8, 16, 32, 64, 128].into_iter().enumerate() {
        let simulator = Simulator::new().subgroup_size(size).seed(turn as u64).no_forward_progress().device()?;
        [LENGTHS[turn], LENGTHS[8 + turn % 3] + 1].into_iter().try_for_each(|len| check(&simulator, len))?;
    }
    Ok(())
}

/// Numbers that are the same for each length.
fn random(len: usize) -> Vec<u64> {
    let dice = dice::Dice::new(len as u64);
    (0..len).map(|_| dice.bits()).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, phrase: &str) {
    let text = result.expect_err("the call went ahead").to_string();
    assert!(text.contains(phrase), "{text}");
}
