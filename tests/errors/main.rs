//! What the compiler says about a user's mistakes.
//!
//! One mistake should give one message, at the user's token, that says what to write instead.

mod altered;
mod members;
#[path = "../support/probes.rs"]
mod probes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The file beside each program has all that the compiler says. `TRYBUILD=overwrite` rewrites it.
#[test]
fn each_mistake_has_its_message() {
    trybuild::TestCases::new().compile_fail("tests/errors/cases/*/*.rs");
}

/// The output for these programs has a hash, a part that varies between machines, or noise that is not worth keeping.
/// So each names, after `//~`, only the phrase that helps.
#[test]
fn each_noisy_mistake_has_its_phrase() {
    let cases = files(Path::new("tests/errors/phrases"));
    assert!(!cases.is_empty());
    let failures: Vec<_> = cases.iter().filter_map(|case| check_phrase(case).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check_phrase(case: &Path) -> Result<(), String> {
    let source = fs::read_to_string(case).unwrap();
    let phrase = source.lines().find_map(|line| line.strip_prefix("//~ ")).expect("a case names its phrase");
    let output = rustc().arg(case).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() && said.lines().any(|line| line.contains(phrase) && !line.contains("//~")) {
        return Ok(());
    }
    Err(format!("{} should fail with {phrase:?}:\n{said}", case.display()))
}

/// A command that checks a user's program.
fn rustc() -> Command {
    let libraries = env::current_exe().unwrap().with_file_name("");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--emit=metadata", "--out-dir", env!("CARGO_TARGET_TMPDIR"), "-L"]).arg(&libraries);
    rustc.arg(format!("--extern=shader_runtime={}", newest_runtime(&libraries).display()));
    rustc
}

/// Cargo keeps a build for each set of features, and older ones may be stale.
fn newest_runtime(libraries: &Path) -> PathBuf {
    let is_runtime = |name: &str| name.starts_with("libshader_runtime-") && name.ends_with(".rlib");
    let builds = files(libraries).into_iter().filter(|path| is_runtime(&path.file_name().unwrap().to_string_lossy()));
    builds.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).expect("cargo has built the runtime")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}
