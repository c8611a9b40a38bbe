//! The barrier check, in both directions, on seeded random programs. It accepts those in which every invocation comes
//! to the same barriers, and refuses those with one planted way to skip a barrier.
//!
//! `SHADER_RANDOM_COUNT` sets the number of programs of each kind.

#[path = "../support/dice.rs"]
mod dice;
mod program;
#[path = "../support/mod.rs"]
mod support;

use shader_compiler::{Compiled, Compiler};

/// How each program's last statement starts.
const LAST: &str = "out[lane as usize] =";

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SHADER_RANDOM_COUNT").map_or(100, |count| count.parse().expect("the count is a number"))
}

fn compile(source: &str, seed: u64) -> Compiled {
    let checks = if seed % 2 == 1 { "-Coverflow-checks=on" } else { "-Coverflow-checks=off" };
    // A third of the programs have a `usize` as wide as the host's.
    let last = if seed.is_multiple_of(3) { "out[(lane as usize).leading_zeros() as usize] =" } else { LAST };
    let source = source.replace(LAST, last);
    let source = format!("use shader_runtime::prelude::*; use std::sync::atomic::{{AtomicU32, Ordering}}; {source}");
    Compiler::compile_text(&source, &["-O", checks]).unwrap().remove(0)
}

#[test]
fn uniform_programs_are_accepted() {
    for seed in seeds() {
        let source = program::uniform(seed);
        let compiled = compile(&source, seed);
        assert!(compiled.diagnostics.is_empty(), "seed {seed}: {:?}\n{source}", compiled.diagnostics);
        support::validate(&compiled.site.as_ref().unwrap().entries[0].spirv.words);
        support::validate(&compiled.site.as_ref().unwrap().entries[0].twin.words.words);
    }
}

#[test]
fn a_planted_way_to_skip_a_barrier_is_refused() {
    for seed in seeds() {
        let source = program::divergent(seed);
        let errors = compile(&source, seed).diagnostics;
        let is_refused = errors.first().is_some_and(|first| first.message.contains("may skip this barrier"));
        assert!(is_refused, "seed {seed}: {errors:?}\n{source}");
    }
}
