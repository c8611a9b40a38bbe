//! The limits that a simulated device can have. Those that only drawing meets are zero.

use ash::vk;

use crate::Error;
use crate::twin::{ParamKind, Twin, TwinVariant, VariantKind};
use crate::vulkan::shader::{ArgKind, Call, descriptors, limits};

pub struct Limits {
    pub core: vk::PhysicalDeviceLimits,
    pub max_per_set_descriptors: u32,
    pub max_memory_allocation_size: u64,
}

/// From the table "Required Limits" of Vulkan 1.2.
pub fn smallest() -> Limits {
    let core = vk::PhysicalDeviceLimits {
        max_image_dimension1_d: 4096,
        max_image_dimension2_d: 4096,
        max_image_dimension3_d: 256,
        max_image_dimension_cube: 4096,
        max_image_array_layers: 256,
        max_uniform_buffer_range: 16 << 10,
        max_storage_buffer_range: 128 << 20,
        max_push_constants_size: 128,
        max_memory_allocation_count: 4096,
        max_sampler_allocation_count: 4000,
        max_bound_descriptor_sets: 4,
        max_per_stage_descriptor_samplers: 16,
        max_per_stage_descriptor_uniform_buffers: 12,
        max_per_stage_descriptor_storage_buffers: 4,
        max_per_stage_descriptor_sampled_images: 16,
        max_per_stage_descriptor_storage_images: 4,
        max_per_stage_resources: 128,
        max_descriptor_set_samplers: 96,
        max_descriptor_set_uniform_buffers: 72,
        max_descriptor_set_storage_buffers: 24,
        max_descriptor_set_sampled_images: 96,
        max_descriptor_set_storage_images: 24,
        max_compute_shared_memory_size: 16 << 10,
        max_compute_work_group_count: [65_535; 3],
        max_compute_work_group_invocations: 128,
        max_compute_work_group_size: [128, 128, 64],
        max_sampler_anisotropy: 1.0,
        min_uniform_buffer_offset_alignment: 256,
        min_storage_buffer_offset_alignment: 256,
        timestamp_compute_and_graphics: vk::TRUE,
        timestamp_period: 1.0,
        ..Default::default()
    };
    Limits { core, max_per_set_descriptors: 1024, max_memory_allocation_size: 1 << 30 }
}

/// As on a large desktop GPU.
pub fn usual() -> Limits {
    const MANY: u32 = 1 << 20;
    let core = vk::PhysicalDeviceLimits {
        max_image_dimension1_d: 16_384,
        max_image_dimension2_d: 16_384,
        max_image_dimension3_d: 2048,
        max_image_dimension_cube: 16_384,
        max_image_array_layers: 2048,
        max_uniform_buffer_range: 64 << 10,
        max_storage_buffer_range: u32::MAX,
        max_push_constants_size: 256,
        max_per_stage_descriptor_samplers: MANY,
        max_per_stage_descriptor_uniform_buffers: MANY,
        max_per_stage_descriptor_storage_buffers: MANY,
        max_per_stage_descriptor_sampled_images: MANY,
        max_per_stage_descriptor_storage_images: MANY,
        max_per_stage_resources: MANY,
        max_descriptor_set_samplers: MANY,
        max_descriptor_set_uniform_buffers: MANY,
        max_descriptor_set_storage_buffers: MANY,
        max_descriptor_set_sampled_images: MANY,
        max_descriptor_set_storage_images: MANY,
        max_compute_shared_memory_size: 64 << 10,
        max_compute_work_group_count: [i32::MAX as u32, 65_535, 65_535],
        max_compute_work_group_invocations: 1024,
        max_compute_work_group_size: [1024; 3],
        ..smallest().core
    };
    Limits { core, max_per_set_descriptors: MANY, max_memory_allocation_size: (4 << 30).min(isize::MAX as u64) }
}

impl Limits {
    /// Refuses what a driver's device with these limits would.
    pub fn check(&self, call: Call<'_>) -> Result<(), Error> {
        let twin @ &Twin { words, silent_words, workgroup_bytes, nesting, .. } = call.twin;
        let subject = format_args!("shader {}", call.name());
        let plain = TwinVariant { kind: VariantKind::Plain, words, silent_words, workgroup_bytes, nesting };
        limits::check_shape(&self.core, (twin, &plain), &subject)?;
        let set: Vec<_> = descriptors(call, &self.core, true).collect();
        let allowed = (&self.core, self.max_per_set_descriptors);
        limits::check_descriptors(allowed, &set, (twin, vk::ShaderStageFlags::COMPUTE), &subject)?;
        call.params().try_for_each(|(param, arg, subject)| match (param.kind, arg) {
            (ParamKind::Uniform, ArgKind::Value(value)) => {
                limits::uniform_range(&self.core).check(value.size.next_multiple_of(16) as u64, subject)
            }
            (_, ArgKind::Slice { span, .. }) => limits::storage_range(&self.core).check(span.bytes(), subject),
            _ => Ok(()),
        })
    }
}
