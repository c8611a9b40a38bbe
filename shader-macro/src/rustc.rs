//! Reads rustc's command line, which is that of the process that a macro runs in. Stable Rust has no `cfg` for
//! overflow checks.

use std::sync::LazyLock;

use shader_compiler::Profile;

/// The profile of the crate that is being compiled.
pub fn profile() -> Profile {
    static PROFILE: LazyLock<Profile> = LazyLock::new(|| profile_of(arguments()));
    *PROFILE
}

/// An argument `@file` stands for the lines of that file.
fn arguments() -> impl Iterator<Item = String> {
    std::env::args_os().skip(1).flat_map(|argument| {
        let argument = argument.to_string_lossy().into_owned();
        match argument.strip_prefix('@').and_then(|file| std::fs::read_to_string(file).ok()) {
            Some(lines) => lines.lines().map(String::from).collect(),
            None => vec![argument],
        }
    })
}

/// The last setting wins. Overflow checks follow debug assertions unless they are set, and those follow `opt-level`.
fn profile_of(mut arguments: impl Iterator<Item = String>) -> Profile {
    let (mut is_optimized, mut debug_assertions, mut overflow_checks) = (false, None, None);
    while let Some(argument) = arguments.next() {
        let option = match &*argument {
            "-O" => Some("opt-level=3".to_owned()),
            "-C" | "--codegen" => arguments.next(),
            joined => joined.strip_prefix("-C").or(joined.strip_prefix("--codegen=")).map(String::from),
        };
        let Some(option) = option else { continue };
        let (name, value) = option.split_once('=').unwrap_or((&option, "yes"));
        let is_on = matches!(value, "y" | "yes" | "on" | "true");
        match &*name.replace('_', "-") {
            "opt-level" => is_optimized = value != "0",
            "debug-assertions" => debug_assertions = Some(is_on),
            "overflow-checks" => overflow_checks = Some(is_on),
            _ => {}
        }
    }
    let debug_assertions = debug_assertions.unwrap_or(!is_optimized);
    Profile { debug_assertions, overflow_checks: overflow_checks.unwrap_or(debug_assertions) }
}
