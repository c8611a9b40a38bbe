//! `SHADER_PROFILE` with draws.

use std::process::Command;

use shader_runtime::prelude::*;

use crate::{Outcome, cover, fill, support};

/// More than one batch has timestamps for.
const DRAWS: usize = 4200;

#[test]
#[ignore = "the next test runs it, in a process of its own"]
fn profiled() -> Outcome {
    let gpu = support::gpu();
    let mut target = gpu.image::<R8Unorm>([1, 1])?;
    (0..DRAWS).try_fold(gpu.render(&mut target), |pass, _| pass.draw(0..3, cover::with(0.5), fill::with(Vec4::ONE)))?;
    gpu.finish()
}

#[test]
fn every_draw_of_a_long_pass_is_counted() {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output =
        command.args(["--ignored", "--exact", "profile::profiled"]).env("SHADER_PROFILE", "1").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let table = String::from_utf8(output.stderr).unwrap();
    let calls = table.lines().find_map(|row| row.strip_prefix("cover + fill")?.split_whitespace().next()?.parse().ok());
    assert_eq!(calls, Some(DRAWS), "{table}");
}
