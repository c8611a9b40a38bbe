//! This example is the first thing that a new user builds, so it must stay small.

use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn it_builds_at_most_45_crates_and_no_window_system() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--offline", "--package=mandelbrot", "--edges=normal,build", "--prefix=none"]);
    let output = tree.output().expect("Cargo runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let listing = String::from_utf8(output.stdout).expect("Cargo prints UTF-8");
    let crates: BTreeSet<&str> = listing.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let has = |name: &str| crates.iter().any(|line| line.split(' ').next() == Some(name));
    assert!(has("shader-runtime") && !has("winit"), "{crates:#?}");
    assert!(crates.len() <= 45, "{} crates: {crates:#?}", crates.len());
}
