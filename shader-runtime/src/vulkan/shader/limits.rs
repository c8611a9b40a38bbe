//! Checks a twin against the device's limits.

use std::fmt::Display;

use ash::vk::{self, DescriptorType as Type};
use shader_abi::{ByStage, Stage};

use crate::Error;
use crate::twin::{BlockPlace, Twin, TwinVariant, VariantKind};
use crate::vulkan::driver::Context;
use crate::vulkan::error::Limit;

/// Lavapipe ignores any branch that lies deeper.
const LAVAPIPE_NESTING: u32 = 80;

pub fn check_shape(
    limits: &vk::PhysicalDeviceLimits,
    (twin, variant): (&Twin, &TwinVariant),
    subject: &dyn Display,
) -> Result<(), Error> {
    let check_stage = ByStage::<StageCheck> {
        compute: check_compute,
        vertex: check_vertex,
        fragment: check_fragment,
        task: |_, _, _| Ok(()),
        mesh: |_, _, _| Ok(()),
    };
    check_stage.of(twin.layout.stage)(limits, twin, subject)?;
    let remedy = match variant.kind {
        VariantKind::WordIntegers => {
            "use less `#[workgroup]` memory, where each integer takes 4 bytes or more on this device"
        }
        VariantKind::Extensions | VariantKind::Plain => "use less `#[workgroup]` memory",
    };
    if twin.layout.stage == Stage::Compute {
        Limit::new("maxComputeSharedMemorySize", limits.max_compute_shared_memory_size, remedy)
            .check(variant.workgroup_bytes, subject)?;
    }
    match twin.block.place {
        BlockPlace::Push { offset } => {
            Limit::new("maxPushConstantsSize", limits.max_push_constants_size, "pass less by value")
                .check(offset + twin.block.size, subject)
        }
        BlockPlace::Uniform { .. } => uniform_range(limits).check(twin.block.size, subject),
    }
}

/// A task or a mesh shader has limits of its own.
pub fn check_mesh_stage(
    context: &Context,
    (twin, variant): (&Twin, &TwinVariant),
    subject: &dyn Display,
) -> Result<(), Error> {
    let (most, link) = (&context.adapter.meshes, twin.link);
    let ([x, y, z], memory) = (twin.workgroup_size, u64::from(variant.workgroup_bytes));
    let (invocations, with_payload) = (u64::from(x * y * z), memory + u64::from(link.payload_bytes));
    let (smaller, less) =
        ("use a smaller `workgroup_size`", "use a smaller payload or `Mesh`, or less `#[workgroup]` memory");
    let check = |name, allowed: u32, needed: u64, remedy| Limit::new(name, allowed, remedy).check(needed, subject);
    let check_axes = |name, allowed: [u32; 3]| {
        allowed
            .into_iter()
            .zip([x, y, z])
            .try_for_each(|(allowed, needed)| check(name, allowed, needed.into(), smaller))
    };
    match twin.layout.stage {
        Stage::Task => {
            check_axes("maxTaskWorkGroupSize", most.max_task_work_group_size)?;
            check("maxTaskWorkGroupInvocations", most.max_task_work_group_invocations, invocations, smaller)?;
            check("maxTaskPayloadSize", most.max_task_payload_size, link.payload_bytes.into(), less)?;
            check("maxTaskSharedMemorySize", most.max_task_shared_memory_size, memory, less)?;
            check("maxTaskPayloadAndSharedMemorySize", most.max_task_payload_and_shared_memory_size, with_payload, less)
        }
        Stage::Mesh => {
            let fewer = "make the `Mesh` smaller, or pass fewer varyings";
            let components = output_components(twin);
            let output = 4
                * components
                * u64::from(link.vertices.next_multiple_of(most.mesh_output_per_vertex_granularity.max(1)));
            check_axes("maxMeshWorkGroupSize", most.max_mesh_work_group_size)?;
            check("maxMeshWorkGroupInvocations", most.max_mesh_work_group_invocations, invocations, smaller)?;
            check("maxMeshOutputVertices", most.max_mesh_output_vertices, link.vertices.into(), fewer)?;
            check("maxMeshOutputPrimitives", most.max_mesh_output_primitives, link.triangles.into(), fewer)?;
            check("maxMeshOutputComponents", most.max_mesh_output_components, components, fewer)?;
            check("maxMeshOutputMemorySize", most.max_mesh_output_memory_size, output, fewer)?;
            let both = output + u64::from(link.payload_bytes);
            check("maxMeshPayloadAndOutputMemorySize", most.max_mesh_payload_and_output_memory_size, both, less)?;
            check("maxMeshSharedMemorySize", most.max_mesh_shared_memory_size, memory, less)?;
            check("maxMeshPayloadAndSharedMemorySize", most.max_mesh_payload_and_shared_memory_size, with_payload, less)
        }
        _ => Ok(()),
    }
}

/// Those of its varyings' locations, and of those that they skip.
fn varying_components(twin: &Twin) -> u64 {
    twin.link.varyings.iter().map(|(location, _)| 4 * u64::from(location + 1)).max().unwrap_or(0)
}

/// The position and the other built-ins count too.
fn output_components(twin: &Twin) -> u64 {
    let link = twin.link;
    varying_components(twin)
        + 4
        + u64::from(link.clip_distances + u32::from(link.has_points) + u32::from(link.has_layer))
}

pub fn check_scenes(context: &Context, set: &[vk::DescriptorSetLayoutBinding<'_>]) -> Result<(), Error> {
    let most = &context.adapter.acceleration;
    let allowed =
        most.max_per_stage_descriptor_acceleration_structures.min(most.max_descriptor_set_acceleration_structures);
    let scenes = set.iter().filter(|binding| binding.descriptor_type == Type::ACCELERATION_STRUCTURE_KHR).count();
    Limit::new("maxPerStageDescriptorAccelerationStructures", allowed, "tell placements apart by their masks")
        .check(scenes as u64, "the number of a command's scenes")
}

pub fn check_nesting(context: &Context, variant: &TwinVariant, subject: &dyn Display) -> Result<(), Error> {
    if context.adapter.is_lavapipe() {
        let remedy = "flatten its `if`s and loops, or run it on a GPU";
        Limit::new("lavapipe's depth of nested branches", LAVAPIPE_NESTING, remedy).check(variant.nesting, subject)?;
    }
    Ok(())
}

type StageCheck = fn(&vk::PhysicalDeviceLimits, &Twin, &dyn Display) -> Result<(), Error>;

fn check_compute(limits: &vk::PhysicalDeviceLimits, twin: &Twin, subject: &dyn Display) -> Result<(), Error> {
    let smaller = "use a smaller `workgroup_size`";
    let names = ["maxComputeWorkGroupSize[0]", "maxComputeWorkGroupSize[1]", "maxComputeWorkGroupSize[2]"];
    for (axis, name) in names.into_iter().enumerate() {
        Limit::new(name, limits.max_compute_work_group_size[axis], smaller)
            .check(twin.workgroup_size[axis], subject)?;
    }
    let invocations = twin.workgroup_size.iter().fold(1u64, |all, &size| all.saturating_mul(size.into()));
    Limit::new("maxComputeWorkGroupInvocations", limits.max_compute_work_group_invocations, smaller)
        .check(invocations, subject)
}

fn check_vertex(limits: &vk::PhysicalDeviceLimits, twin: &Twin, subject: &dyn Display) -> Result<(), Error> {
    Limit::new(
        "maxVertexOutputComponents",
        limits.max_vertex_output_components,
        "pass fewer varyings, or at lower locations",
    )
    .check(output_components(twin), subject)
}

fn check_fragment(limits: &vk::PhysicalDeviceLimits, twin: &Twin, subject: &dyn Display) -> Result<(), Error> {
    Limit::new(
        "maxFragmentInputComponents",
        limits.max_fragment_input_components,
        "pass fewer varyings, or at lower locations",
    )
    .check(varying_components(twin), subject)?;
    Limit::new("maxFragmentOutputAttachments", limits.max_fragment_output_attachments, "write fewer targets")
        .check(twin.layout.targets.len() as u64, subject)
}

pub fn uniform_range(limits: &vk::PhysicalDeviceLimits) -> Limit {
    Limit::new("maxUniformBufferRange", limits.max_uniform_buffer_range, "put the data in a buffer, and pass a slice")
}

pub fn storage_range(limits: &vk::PhysicalDeviceLimits) -> Limit {
    let remedy = "pass a part of the buffer at a time, with `slice` or `slice_mut`";
    Limit::new("maxStorageBufferRange", limits.max_storage_buffer_range & !3, remedy)
}

/// Checks a pipeline's descriptors: those of one stage, and those of the whole set.
pub fn check_descriptors(
    (limits, max_per_set): (&vk::PhysicalDeviceLimits, u32),
    set: &[vk::DescriptorSetLayoutBinding<'_>],
    (twin, stage): (&Twin, vk::ShaderStageFlags),
    subject: &dyn Display,
) -> Result<(), Error> {
    let count = |stage, wanted: &dyn Fn(Type) -> bool| -> u64 {
        let found =
            set.iter().filter(|binding| binding.stage_flags.intersects(stage) && wanted(binding.descriptor_type));
        found.map(|binding| u64::from(binding.descriptor_count)).sum()
    };
    let kinds = [
        (
            Type::STORAGE_BUFFER,
            ("maxPerStageDescriptorStorageBuffers", limits.max_per_stage_descriptor_storage_buffers),
            ("maxDescriptorSetStorageBuffers", limits.max_descriptor_set_storage_buffers),
            "pass fewer slices, or free one binding with `report = false`",
        ),
        (
            Type::UNIFORM_BUFFER,
            ("maxPerStageDescriptorUniformBuffers", limits.max_per_stage_descriptor_uniform_buffers),
            ("maxDescriptorSetUniformBuffers", limits.max_descriptor_set_uniform_buffers),
            "gather its `&T` parameters in a struct",
        ),
        (
            Type::SAMPLED_IMAGE,
            ("maxPerStageDescriptorSampledImages", limits.max_per_stage_descriptor_sampled_images),
            ("maxDescriptorSetSampledImages", limits.max_descriptor_set_sampled_images),
            "pass fewer textures, or make them layers of one",
        ),
        (
            Type::STORAGE_IMAGE,
            ("maxPerStageDescriptorStorageImages", limits.max_per_stage_descriptor_storage_images),
            ("maxDescriptorSetStorageImages", limits.max_descriptor_set_storage_images),
            "pass fewer storage images, or make them layers of one",
        ),
        (
            Type::SAMPLER,
            ("maxPerStageDescriptorSamplers", limits.max_per_stage_descriptor_samplers),
            ("maxDescriptorSetSamplers", limits.max_descriptor_set_samplers),
            "pass fewer samplers",
        ),
    ];
    for (kind, in_stage, in_set, remedy) in kinds {
        for ((name, allowed), stages) in [(in_stage, stage), (in_set, vk::ShaderStageFlags::ALL)] {
            let is_half_of_combined = [Type::SAMPLED_IMAGE, Type::SAMPLER].contains(&kind);
            let counts = |found| found == kind || is_half_of_combined && found == Type::COMBINED_IMAGE_SAMPLER;
            Limit::new(name, allowed, remedy).check(count(stages, &counts), subject)?;
        }
    }
    let fewer = "pass fewer buffers and images";
    let resources = count(stage, &|found| found != Type::SAMPLER) + twin.layout.targets.len() as u64;
    Limit::new("maxPerStageResources", limits.max_per_stage_resources, fewer).check(resources, subject)?;
    Limit::new("maxPerSetDescriptors", max_per_set, fewer).check(count(vk::ShaderStageFlags::ALL, &|_| true), subject)
}
