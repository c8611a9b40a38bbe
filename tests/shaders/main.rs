//! Entry points, from `#[shader]` to the device, through the public API.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod atomics;
mod bounds;
mod causes;
#[path = "../support/dice.rs"]
mod dice;
mod drawing;
mod endless;
mod grids;
mod helpers;
mod instructions;
mod layouts;
mod memory_model;
mod names;
mod options;
mod panics;
mod printing;
mod profiles;
mod proofs;
mod quads;
mod rounding;
mod rows;
#[path = "../support/rustc.rs"]
mod rustc;
mod specialization;
mod storage_images;
mod subgroups;
mod textures;
mod unwinding;
mod varyings;
mod word_integers;
mod workgroups;

use shader_runtime::{Error, Panic};

type Outcome = Result<(), Error>;

/// The panic that a wait returned.
#[track_caller]
fn panic_of<T: std::fmt::Debug>(result: Result<T, Error>) -> Panic {
    match result {
        Err(Error::Panic(panic)) => *panic,
        other => panic!("expected a shader's panic, not {other:?}"),
    }
}

/// What a device lacks, from the error that names it.
#[track_caller]
fn missing_feature(result: Outcome) -> String {
    match result {
        Err(Error::Unsupported { feature, .. }) => feature,
        other => panic!("expected a missing feature, not {other:?}"),
    }
}

/// The last operand of each instruction with this opcode, sorted.
fn declared(words: &[u32], opcode: &str) -> Vec<String> {
    let text = support::disassemble(words);
    let lines = text.lines().filter(|line| line.split_whitespace().any(|word| word == opcode));
    let mut operands: Vec<_> = lines.filter_map(|line| line.split_whitespace().last()).map(String::from).collect();
    operands.sort();
    operands
}

/// How often an opcode or an operand appears in a module.
fn count(words: &[u32], word: &str) -> usize {
    support::disassemble(words).split_whitespace().filter(|found| *found == word).count()
}
