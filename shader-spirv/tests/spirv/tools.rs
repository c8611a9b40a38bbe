//! Khronos's command-line tools, as the reference.

use std::io::Write;
use std::process::{Command, Stdio};

/// Pipes `input` through `program`. `Err` holds its complaint.
pub fn try_run(program: &str, args: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(program);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{program} must be installed: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

#[track_caller]
pub fn run(program: &str, args: &[&str], input: &[u8]) -> Vec<u8> {
    match try_run(program, args, input) {
        Ok(output) => output,
        Err(complaint) => panic!("{program}: {complaint}"),
    }
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The module passes spirv-val for `environment`, such as `vulkan1.2` or `spv1.6`.
#[track_caller]
pub fn validate(words: &[u32], environment: &str) {
    run("spirv-val", &["--target-env", environment, "-"], &bytes(words));
}
