//! The peers in WGSL.

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shader_workloads::glsl::file;

use crate::Result;

/// Compiles a file of `wgsl/`, with the checks that wgpu asks for on a device without robust buffers.
pub fn compile(name: &str) -> Result<Vec<u32>> {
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
