//! Checks a twin against the device's limits.

use std::fmt::Display;

use ash::vk::{self, DescriptorType as Type};
use shader_abi::ByStage;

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
    let check_stage = ByStage::<StageCheck> { compute: check_compute, vertex: check_vertex, fragment: check_fragment };
    check_stage.of(twin.layout.stage)(limits, twin, subject)?;
    let remedy = match variant.kind {
        VariantKind::WordIntegers => {
            "use less `#[workgroup]` memory, where each integer takes 4 bytes or more on this device"
        }
        VariantKind::Extensions | VariantKind::Plain => "use less `#[workgroup]` memory",
    };
    Limit::new("maxComputeSharedMemorySize", limits.max_compute_shared_memory_size, remedy)
        .check(variant.workgroup_bytes, subject)?;
    match twin.block.place {
        BlockPlace::Push { offset } => {
            Limit::new("maxPushConstantsSize", limits.max_push_constants_size, "pass less by value")
                .check(offset + twin.block.size, subject)
        }
        BlockPlace::Uniform { .. } => uniform_range(limits).check(twin.block.size, subject),
    }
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
    // The position counts too.
    Limit::new("maxVertexOutputComponents", limits.max_vertex_output_components, "pass fewer varyings")
        .check(u64::from(twin.varying_locations + 1) * 4, subject)
}

fn check_fragment(limits: &vk::PhysicalDeviceLimits, twin: &Twin, subject: &dyn Display) -> Result<(), Error> {
    Limit::new("maxFragmentInputComponents", limits.max_fragment_input_components, "pass fewer varyings")
        .check(u64::from(twin.varying_locations) * 4, subject)?;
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
            Limit::new(name, allowed, remedy).check(count(stages, &|found| found == kind), subject)?;
        }
    }
    let fewer = "pass fewer buffers and images";
    let resources = count(stage, &|found| found != Type::SAMPLER) + twin.layout.targets.len() as u64;
    Limit::new("maxPerStageResources", limits.max_per_stage_resources, fewer).check(resources, subject)?;
    Limit::new("maxPerSetDescriptors", max_per_set, fewer).check(count(vk::ShaderStageFlags::ALL, &|_| true), subject)
}
