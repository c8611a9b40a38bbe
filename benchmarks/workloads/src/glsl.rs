//! The peers in GLSL.

use std::path::{Path, PathBuf};
use std::process::Command;

use shader_runtime::Kernel;

use crate::Result;

/// What a peer asks of its floats, through the macro `FLOATS`.
#[derive(Clone, Copy)]
pub enum Floats {
    Free,
    Precise,
}

/// A file in the benchmarks' folder.
pub fn file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| format!("{:?} must be installed: {error}", command.get_program()))?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// Compiles a file of `glsl/`.
pub fn compile(name: &str, floats: Floats) -> Result<Vec<u32>> {
    let source = file("glsl").join(name);
    let define = match floats {
        Floats::Free => "-DFLOATS=",
        Floats::Precise => "-DFLOATS=precise",
    };
    let bytes = output(Command::new("glslc").args(["-O", define, "--target-env=vulkan1.1", "-o", "-"]).arg(source))?;
    Ok(bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect())
}

pub fn kernel(words: &[u32], entry_point: &str) -> Result<Kernel> {
    Ok(Kernel::from_bytes(&words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>(), entry_point)?)
}
