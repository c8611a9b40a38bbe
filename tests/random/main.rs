//! Random well-typed programs give rustc's answer on the GPU and on the simulator, or its panic.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `SHADER_RANDOM_SEED` | the first program's seed | 0 |
//! | `SHADER_RANDOM_COUNT` | the number of programs | 48 |
//!
//! A seed alone decides its program, and its build: odd seeds have `debug_assertions`, and even ones don't. For a long
//! run, optimize the macro with `CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL=1`, and pass `--nocapture` to see progress.

#[path = "../support/mod.rs"]
mod support;

mod batch;
#[path = "../support/dice.rs"]
mod dice;
mod expression;
mod passes;
mod pattern;
mod program;
#[path = "../support/rustc.rs"]
mod rustc;
mod statement;
mod types;

// These two are compiled into each batch. They are named here so that rustfmt and clippy see them.
#[allow(dead_code)]
mod common;
#[allow(dead_code)]
mod compare;

/// The programs in one crate. More would save little, and make a failed build cost more.
const BATCH: usize = 100;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn random_programs_match_rustc() {
    let (first, count) = (setting("SHADER_RANDOM_SEED", 0), setting("SHADER_RANDOM_COUNT", 48));
    assert!(count > 0, "SHADER_RANDOM_COUNT must be at least 1");
    let seeds: Vec<u64> = (first..first + count).collect();
    let builder = batch::Builder(rustc::Rustc::new("random"));
    println!("on {}", support::gpu().name());
    let (mut done, mut failed) = (0, Vec::new());
    for both in seeds.chunks(2 * BATCH) {
        let (checked, unchecked): (Vec<u64>, Vec<u64>) = both.iter().partition(|&seed| seed % 2 == 1);
        for (seed, fault) in [builder.run(&checked, true), builder.run(&unchecked, false)].concat() {
            println!("seed {seed} failed: {fault}\n{}", program::source(seed));
            failed.push(seed);
        }
        done += both.len();
        println!("{done} programs run, {} failed", failed.len());
    }
    assert!(failed.is_empty(), "to repeat one, set SHADER_RANDOM_COUNT=1 and SHADER_RANDOM_SEED to one of {failed:?}");
}

#[test]
fn no_pass_changes_a_random_programs_answer() {
    let (first, count) = (setting("SHADER_RANDOM_SEED", 0), setting("SHADER_RANDOM_COUNT", 48));
    let builder = batch::Builder(rustc::Rustc::new("passes"));
    // A quarter of the programs, in kernels of odd seeds and of even ones by turns.
    for start in (first..first + count).step_by(4 * batch::PER_KERNEL).zip(0..).map(|(seed, turn)| seed + turn % 2) {
        let seeds: Vec<_> = (start..).step_by(2).take(batch::PER_KERNEL).collect();
        passes::check(&builder.dump(&seeds, start % 2 == 1), &seeds);
    }
}
