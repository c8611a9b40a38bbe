//! What wgpu does with a module on each of its back ends.

use naga::back::pipeline_constants::process_overrides;
use naga::back::{hlsl, msl, wgsl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// naga reads the module, and writes it as WGSL, which it can read again, and as MSL and HLSL.
#[track_caller]
pub fn translate(words: &[u32]) {
    let validate = |module: &naga::Module| Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
    let module = naga::front::spv::Frontend::new(words.iter().copied(), &Default::default()).parse().unwrap();
    let info = validate(&module).unwrap();
    let (module, info) = process_overrides(&module, &info, None, &Default::default()).unwrap();

    let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).unwrap();
    validate(&naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text))))
        .unwrap();

    let options = msl::Options { lang_version: (3, 1), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    written.entry_point_names[0].as_ref().unwrap();

    let immediates_target = Some(Default::default());
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_6, immediates_target, ..Default::default() };
    let written = hlsl::Writer::new(String::new(), &options, &Default::default()).write(&module, &info, None).unwrap();
    written.entry_point_names[0].as_ref().unwrap();
}
