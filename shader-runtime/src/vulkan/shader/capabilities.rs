//! Checks that the device has what a module declares, by the tables in Vulkan's "SPIR-V Environment".

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use ash::{ext, khr, vk};
use spirv::{Capability, Op, StorageClass};

use super::module::{instructions, string};
use crate::Error;
use crate::vulkan::driver::Context;

/// SPIR-V 1.5, the last that Vulkan 1.2 takes.
const MAX_VERSION: u32 = 0x0001_0500;

/// The extensions that Vulkan 1.2 always takes, after `SPV_`.
const CORE_EXTENSIONS: &[&str] = &[
    "EXT_descriptor_indexing",
    "EXT_shader_viewport_index_layer",
    "KHR_16bit_storage",
    "KHR_8bit_storage",
    "KHR_device_group",
    "KHR_float_controls",
    "KHR_multiview",
    "KHR_physical_storage_buffer",
    "KHR_shader_draw_parameters",
    "KHR_storage_buffer_storage_class",
    "KHR_variable_pointers",
    "KHR_vulkan_memory_model",
];

/// Each row is a capability, and the flag in the device's features that allows it, with its name in Vulkan.
macro_rules! flags {
    ($features:expr, $capability:expr; $($name:ident => $group:ident.$flag:ident $text:literal,)*) => {
        match $capability {
            $(Capability::$name => Some(($features.$group.$flag == vk::TRUE, $text)),)*
            _ => None,
        }
    };
}

/// Whether the device allows a capability, and what it takes. `None` is for those that the runtime never turns on.
fn support(context: &Context, capability: Capability) -> Option<(bool, &'static str)> {
    use Capability as C;
    use vk::SubgroupFeatureFlags as Subgroup;
    let subgroup = |flag, text| Some((context.adapter.v11.subgroup_supported_operations.contains(flag), text));
    match capability {
        C::Matrix | C::Shader | C::Sampled1D | C::Image1D | C::ImageQuery | C::DerivativeControl => Some((true, "")),
        // Each image's format is checked when it is bound, and each width of float before this.
        C::StorageImageExtendedFormats | C::SignedZeroInfNanPreserve => Some((true, "")),
        // It has a feature for buffers and one for workgroup memory, and `check` asks for those that are used.
        C::AtomicFloat32AddEXT => Some((true, "")),
        C::CooperativeMatrixKHR => Some((!context.matrix_products.is_empty(), "cooperative matrices")),
        C::RayQueryKHR => Some((context.features.has_ray_queries(), "ray queries")),
        C::GroupNonUniform => subgroup(Subgroup::BASIC, "subgroups"),
        C::GroupNonUniformVote => subgroup(Subgroup::VOTE, "subgroup votes"),
        C::GroupNonUniformArithmetic => subgroup(Subgroup::ARITHMETIC, "subgroup arithmetic"),
        C::GroupNonUniformBallot => subgroup(Subgroup::BALLOT, "subgroup ballots"),
        C::GroupNonUniformShuffle => subgroup(Subgroup::SHUFFLE, "subgroup shuffles"),
        C::GroupNonUniformShuffleRelative => subgroup(Subgroup::SHUFFLE_RELATIVE, "relative subgroup shuffles"),
        C::GroupNonUniformClustered => subgroup(Subgroup::CLUSTERED, "clustered subgroup operations"),
        C::GroupNonUniformQuad => subgroup(Subgroup::QUAD, "subgroup quads"),
        _ => flags! { context.features, capability;
            Float16 => v12.shader_float16 "`shaderFloat16`",
            Float64 => core.shader_float64 "`shaderFloat64`",
            Int8 => v12.shader_int8 "`shaderInt8`",
            Int16 => core.shader_int16 "`shaderInt16`",
            Int64 => core.shader_int64 "`shaderInt64`",
            Int64Atomics => v12.shader_buffer_int64_atomics "`shaderBufferInt64Atomics`",
            StorageBuffer8BitAccess => v12.storage_buffer8_bit_access "`storageBuffer8BitAccess`",
            UniformAndStorageBuffer8BitAccess => v12.uniform_and_storage_buffer8_bit_access "`uniformAndStorageBuffer8BitAccess`",
            StoragePushConstant8 => v12.storage_push_constant8 "`storagePushConstant8`",
            StorageBuffer16BitAccess => v11.storage_buffer16_bit_access "`storageBuffer16BitAccess`",
            UniformAndStorageBuffer16BitAccess => v11.uniform_and_storage_buffer16_bit_access "`uniformAndStorageBuffer16BitAccess`",
            StoragePushConstant16 => v11.storage_push_constant16 "`storagePushConstant16`",
            StorageInputOutput16 => v11.storage_input_output16 "`storageInputOutput16`",
            VariablePointers => v11.variable_pointers "`variablePointers`",
            VariablePointersStorageBuffer => v11.variable_pointers_storage_buffer "`variablePointersStorageBuffer`",
            VulkanMemoryModel => v12.vulkan_memory_model "`vulkanMemoryModel`",
            VulkanMemoryModelDeviceScope => v12.vulkan_memory_model_device_scope "`vulkanMemoryModelDeviceScope`",
            MeshShadingEXT => meshes.mesh_shader "mesh shaders",
            Geometry => core.geometry_shader "`geometryShader`",
            ShaderLayer => v12.shader_output_layer "`shaderOutputLayer`",
            MultiView => v11.multiview "`multiview`",
            SampledCubeArray => core.image_cube_array "`imageCubeArray`",
            ImageCubeArray => core.image_cube_array "`imageCubeArray`",
            RuntimeDescriptorArray => v12.runtime_descriptor_array "`runtimeDescriptorArray`",
            DrawParameters => v11.shader_draw_parameters "`shaderDrawParameters`",
            ClipDistance => core.shader_clip_distance "`shaderClipDistance`",
            CullDistance => core.shader_cull_distance "`shaderCullDistance`",
            SampleRateShading => core.sample_rate_shading "`sampleRateShading`",
            InterpolationFunction => core.sample_rate_shading "`sampleRateShading`",
            DemoteToHelperInvocation => demote.shader_demote_to_helper_invocation "`shaderDemoteToHelperInvocation`",
            DotProduct => dots.shader_integer_dot_product "`shaderIntegerDotProduct`",
            DotProductInput4x8BitPacked => dots.shader_integer_dot_product "`shaderIntegerDotProduct`",
            ImageGatherExtended => core.shader_image_gather_extended "`shaderImageGatherExtended`",
            MinLod => core.shader_resource_min_lod "`shaderResourceMinLod`",
            StorageImageReadWithoutFormat => core.shader_storage_image_read_without_format "`shaderStorageImageReadWithoutFormat`",
            StorageImageWriteWithoutFormat => core.shader_storage_image_write_without_format "`shaderStorageImageWriteWithoutFormat`",
            SampledImageArrayDynamicIndexing => core.shader_sampled_image_array_dynamic_indexing "`shaderSampledImageArrayDynamicIndexing`",
            SampledImageArrayNonUniformIndexing => v12.shader_sampled_image_array_non_uniform_indexing "`shaderSampledImageArrayNonUniformIndexing`",
            ShaderNonUniform => v12.shader_sampled_image_array_non_uniform_indexing "`shaderSampledImageArrayNonUniformIndexing`",
        },
    }
}

fn has_extension(context: &Context, name: &str) -> bool {
    match name.strip_prefix("SPV_").unwrap_or(name) {
        "EXT_demote_to_helper_invocation" => context.features.has(ext::shader_demote_to_helper_invocation::NAME),
        "EXT_shader_atomic_float_add" => context.features.has(ext::shader_atomic_float::NAME),
        "EXT_mesh_shader" => context.features.has(ext::mesh_shader::NAME),
        "KHR_ray_query" => context.features.has(khr::ray_query::NAME),
        "KHR_cooperative_matrix" => context.features.has(khr::cooperative_matrix::NAME),
        "KHR_integer_dot_product" => context.features.has(khr::shader_integer_dot_product::NAME),
        "KHR_non_semantic_info" => context.features.has(khr::shader_non_semantic_info::NAME),
        other => CORE_EXTENSIONS.contains(&other),
    }
}

/// What the capabilities alone don't tell.
#[derive(Default)]
struct Survey {
    capabilities: Vec<u32>,
    long_types: Vec<u32>,
    shares_longs: bool,
    float_types: Vec<u32>,
    /// Pointers to an `f32`, and their types, with whether they lead to workgroup memory.
    float_pointers: HashMap<u32, bool>,
    /// For each atomic on an `f32`: whether it is in workgroup memory, and whether it adds.
    float_atomics: HashSet<(bool, bool)>,
    /// Scalars that don't have 32 bits and are not `f64`, and their vectors.
    extended_types: Vec<u32>,
    groups_extended_types: bool,
    uses_subgroups: bool,
}

impl Survey {
    fn note(&mut self, op: Op, operands: &[u32]) {
        let subgroup_ops = Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32;
        match (op, operands) {
            (Op::Capability, &[capability]) => self.capabilities.push(capability),
            (Op::TypeInt, &[id, width, _]) if width != 32 => {
                self.extended_types.push(id);
                self.long_types.extend((width == 64).then_some(id));
            }
            (Op::TypeFloat, &[id, 16, ..]) => self.extended_types.push(id),
            (Op::TypeFloat, &[id, 32, ..]) => self.float_types.push(id),
            (Op::TypeVector, &[id, element, _]) if self.extended_types.contains(&element) => {
                self.extended_types.push(id)
            }
            (Op::TypePointer, &[id, class, pointee]) => {
                let is_shared = class == StorageClass::Workgroup as u32;
                self.shares_longs |= is_shared && self.long_types.contains(&pointee);
                self.float_pointers.extend(self.float_types.contains(&pointee).then_some((id, is_shared)));
            }
            (Op::AtomicFAddEXT | Op::AtomicLoad | Op::AtomicExchange, &[_, _, pointer, ..])
            | (Op::AtomicStore, &[pointer, ..]) => {
                let is_shared = self.float_pointers.get(&pointer);
                self.float_atomics.extend(is_shared.map(|&is_shared| (is_shared, op == Op::AtomicFAddEXT)));
            }
            (
                Op::Variable
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::PtrAccessChain
                | Op::FunctionParameter
                | Op::CopyObject
                | Op::Select
                | Op::Phi,
                &[ty, id, ..],
            ) => self.float_pointers.extend(self.float_pointers.get(&ty).map(|&is_shared| (id, is_shared))),
            (_, [result_type, ..]) if subgroup_ops.contains(&(op as u32)) => {
                self.uses_subgroups = true;
                self.groups_extended_types |= self.extended_types.contains(result_type);
            }
            _ => {}
        }
    }

    fn declares(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }
}

pub fn check(
    context: &Context,
    module: &[u32],
    stage: vk::ShaderStageFlags,
    subject: &dyn Display,
) -> Result<(), Error> {
    let unavailable = |feature: String| {
        Error::argument(format_args!(
            "{subject} needs {feature}, which this runtime doesn't turn on; compile it for Vulkan 1.2 without that"
        ))
    };
    if let Some(version) = module.get(1).filter(|&&version| version > MAX_VERSION) {
        return Err(unavailable(format!("SPIR-V {}.{}", version >> 16, version >> 8 & 0xFF)));
    }
    let mut survey = Survey::default();
    let mut extensions = Vec::new();
    for instruction in instructions(module) {
        match instruction.op {
            Some(Op::Extension) => extensions.push(string(instruction.operands)),
            Some(op) => survey.note(op, instruction.operands),
            None => {}
        }
    }
    if stage == vk::ShaderStageFlags::MESH_EXT && survey.declares(Capability::MultiView) {
        context.require(context.features.meshes.multiview_mesh_shader == vk::TRUE, subject, "`multiviewMeshShader`")?;
    }
    for &number in &survey.capabilities {
        let capability = Capability::from_u32(number).ok_or_else(|| unavailable(format!("capability {number}")))?;
        let (present, feature) =
            support(context, capability).ok_or_else(|| unavailable(format!("the capability `{capability:?}`")))?;
        context.require(present, subject, feature)?;
    }
    for name in extensions {
        context.require(has_extension(context, &name), subject, format_args!("`{name}`"))?;
    }

    let features = &context.features;
    let subgroup_stages = context.adapter.v11.subgroup_supported_stages;
    let further = [
        (stage == vk::ShaderStageFlags::TASK_EXT, features.meshes.task_shader == vk::TRUE, "task shaders"),
        (survey.uses_subgroups, subgroup_stages.contains(stage), "subgroups in that stage"),
        (
            survey.groups_extended_types,
            features.v12.shader_subgroup_extended_types == vk::TRUE,
            "`shaderSubgroupExtendedTypes`",
        ),
        (
            survey.shares_longs && survey.declares(Capability::Int64Atomics),
            features.v12.shader_shared_int64_atomics == vk::TRUE,
            "`shaderSharedInt64Atomics`",
        ),
    ];
    let floats = &features.atomic_float;
    let float_atomics = [
        ((false, false), floats.shader_buffer_float32_atomics, "`shaderBufferFloat32Atomics`"),
        ((false, true), floats.shader_buffer_float32_atomic_add, "`shaderBufferFloat32AtomicAdd`"),
        ((true, false), floats.shader_shared_float32_atomics, "`shaderSharedFloat32Atomics`"),
        ((true, true), floats.shader_shared_float32_atomic_add, "`shaderSharedFloat32AtomicAdd`"),
    ]
    .map(|(kind, flag, feature)| (survey.float_atomics.contains(&kind), flag == vk::TRUE, feature));
    further
        .into_iter()
        .chain(float_atomics)
        .try_for_each(|(needed, present, feature)| context.require(!needed || present, subject, feature))
}
