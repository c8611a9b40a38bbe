//! The other shader compilers.

use std::path::{Path, PathBuf};
use std::process::Command;

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shader_runtime::Kernel;

use crate::Result;

pub fn file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| format!("{:?} must be installed: {error}", command.get_program()))?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// Compiles a file of `glsl/`.
pub fn glslc(name: &str) -> Result<Vec<u32>> {
    let source = file("glsl").join(name);
    let bytes = output(Command::new("glslc").args(["-O", "--target-env=vulkan1.1", "-o", "-"]).arg(source))?;
    Ok(bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect())
}

/// Compiles a file of `wgsl/`, with the checks that wgpu asks for on a device without robust buffers.
pub fn naga(name: &str) -> Result<Vec<u32>> {
    let source = std::fs::read_to_string(file("wgsl").join(name).with_extension("wgsl"))?;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&module)?;
    let (index, buffer) = (BoundsCheckPolicy::Restrict, BoundsCheckPolicy::Restrict);
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies { index, buffer, ..Default::default() },
        ..Default::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

pub fn kernel(words: &[u32], entry_point: &str) -> Result<Kernel> {
    Ok(Kernel::from_bytes(&words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>(), entry_point)?)
}
