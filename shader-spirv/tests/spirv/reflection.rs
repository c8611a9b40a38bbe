//! The interfaces of other compilers' modules.

use std::collections::HashMap;

use shader_spirv::*;

use crate::{corpus, functions, tools};

fn reflect(words: &[u32]) -> Result<Reflection, SpirvError> {
    let spirv = Spirv::new(words)?;
    spirv.reflect(spirv.iter_entry_point().next().unwrap())
}

#[test]
fn every_stage_is_described() {
    let mut listing = String::new();
    for sample in corpus::ALL.iter() {
        let spirv = Spirv::new(&sample.words).unwrap();
        for entry in spirv.iter_entry_point() {
            let reflection = spirv.reflect(entry).unwrap();
            listing += &format!("== {}: {:?} {}\n{reflection}\n", sample.name, entry.model, entry.name);
        }
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn bindings_do_not_depend_on_the_version_or_the_optimizer() {
    let bindings = |environment, options: &[&str]| -> Vec<_> {
        let bindings = reflect(&corpus::build("shade.frag", environment, options)).unwrap().bindings;
        bindings.into_iter().map(|it| (it.set, it.binding, it.kind, it.count, it.ty, it.writable)).collect()
    };
    let plain = bindings("vulkan1.0", &[]);
    assert_eq!(plain.len(), 6);
    assert_eq!(bindings("vulkan1.1", &["-O"]), plain);
    assert_eq!(bindings("vulkan1.2", &["-g"]), plain);
}

#[test]
fn buffer_sizes_follow_offsets_and_strides() {
    let size = |name, index: usize| reflect(corpus::words(name)).unwrap().bindings[index].ty.byte_size();
    assert_eq!(size("skin.vert", 0), Some(64 + 3 * 16 + 2 * 16 + 4));
    assert_eq!(size("skin.vert", 1), None, "an image");
    assert_eq!(size("walk.comp", 0), Some(3 * 4));
    assert_eq!(size("walk.comp", 1), Some(4), "the runtime array is empty");
    assert_eq!(size("dxc.spvasm", 0), Some(3 * 16 + 12), "four rows of three");
}

#[test]
fn specializing_changes_lengths_and_the_workgroup() {
    let mut spirv = Spirv::new(corpus::words("walk.comp")).unwrap();
    spirv.apply_specialization(&HashMap::from([(1, 10.into()), (7, 128u32.into())]));
    let reflection = reflect(&spirv.to_words()).unwrap();
    assert_eq!((reflection.workgroup_size, reflection.workgroup_size_spec_ids), (Some([128, 2, 1]), [None; 3]));
    assert_eq!(reflection.bindings[0].ty.byte_size(), Some(40));
    assert_eq!(reflection.other_variables[0].ty, SpirVType::array(SpirVType::F32, 21));
}

#[test]
fn hlsl_through_glslang_is_described() {
    let source = "
        [[vk::binding(2, 1)]] RWStructuredBuffer<float4> points;
        [[vk::binding(0)]] ByteAddressBuffer raw;
        [numthreads(8, 4, 2)] void main(uint3 id : SV_DispatchThreadID) { points[id.x] = raw.Load(0); }";
    let reflection = reflect(&tools::glslc(source, &["-x", "hlsl", "-fshader-stage=compute"])).unwrap();
    let bindings: Vec<_> = reflection.bindings.iter().map(|it| (it.set, it.binding, it.kind, it.writable)).collect();
    assert_eq!(bindings, [(0, 0, DescriptorKind::StorageBuffer, false), (1, 2, DescriptorKind::StorageBuffer, true)]);
    assert_eq!(reflection.workgroup_size, Some([8, 4, 2]));
    assert_eq!(reflection.inputs[0].built_in, Some(BuiltIn::GlobalInvocationId));
}

#[test]
fn a_loose_opengl_uniform_is_not_a_descriptor() {
    let source = "#version 450\nlayout(location = 3) uniform vec4 at; void main() { gl_Position = at; }";
    let reflection = reflect(&tools::glslc(source, &["--target-env=opengl", "-fshader-stage=vertex"])).unwrap();
    assert_eq!(reflection.bindings, []);
    assert_eq!(reflection.other_variables[0].to_string(), "UniformConstant location 3 at: vec4<f32>");
}

#[test]
fn a_resource_without_a_binding_is_an_error_at_its_variable() {
    let mut module = functions::summing_kernel(Version::V1_3).unwrap();
    assert_eq!(reflect(&module.to_words()).unwrap().bindings[0].binding, 3);
    module.decorations.values_mut().for_each(|all| all.retain(|it| *it != Decoration::Binding(3)));
    let words = module.to_words();
    let error = reflect(&words).unwrap_err();
    assert_eq!(error.offset, tools::offset_of(&words, Op::Variable));
    assert!(error.to_string().contains("Binding"), "{error}");
}
