//! Vulkan's samplers, made once for each value that a shader is given.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;

use crate::gpu::{ComparisonSampler, Sampler};
use crate::vulkan::driver::{Context, Owned};
use crate::vulkan::error::Limit;
use crate::{AddressMode, Compare, Error, Filter};

/// Either kind of sampler.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AnySampler {
    pub(crate) sampler: Sampler,
    pub(crate) compare: Option<Compare>,
}

impl From<Sampler> for AnySampler {
    fn from(sampler: Sampler) -> Self {
        Self { sampler, compare: None }
    }
}

impl From<ComparisonSampler> for AnySampler {
    fn from(ComparisonSampler { sampler, compare }: ComparisonSampler) -> Self {
        Self { sampler, compare: Some(compare) }
    }
}

pub fn compare_op(compare: Compare) -> vk::CompareOp {
    match compare {
        Compare::Never => vk::CompareOp::NEVER,
        Compare::Less => vk::CompareOp::LESS,
        Compare::Equal => vk::CompareOp::EQUAL,
        Compare::LessEqual => vk::CompareOp::LESS_OR_EQUAL,
        Compare::Greater => vk::CompareOp::GREATER,
        Compare::NotEqual => vk::CompareOp::NOT_EQUAL,
        Compare::GreaterEqual => vk::CompareOp::GREATER_OR_EQUAL,
        Compare::Always => vk::CompareOp::ALWAYS,
    }
}

#[derive(Default)]
pub struct Samplers(HashMap<AnySampler, Owned<vk::Sampler>>);

impl Samplers {
    pub fn get(&mut self, context: &Arc<Context>, wanted: AnySampler) -> Result<vk::Sampler, Error> {
        if let Some(found) = self.0.get(&wanted) {
            return Ok(**found);
        }
        let (AnySampler { sampler, compare }, features) = (wanted, &context.features);
        Limit::new(
            "maxSamplerAllocationCount",
            context.limits().max_sampler_allocation_count,
            "use fewer kinds of sampler",
        )
        .check(self.0.len() as u64 + 1, "one more sampler")?;
        let compares = compare.is_none() || features.portable(features.portability.mutable_comparison_samplers);
        context.require(compares, "a `ComparisonSampler`", "`mutableComparisonSamplers`")?;

        let [u, v, w] = sampler.address.map(|mode| match mode {
            AddressMode::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            AddressMode::Repeat => vk::SamplerAddressMode::REPEAT,
            AddressMode::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            AddressMode::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
        });
        let linear = sampler.filter == Filter::Linear;
        let filter = if linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let anisotropy = f32::from(sampler.anisotropy).min(context.limits().max_sampler_anisotropy);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(match sampler.mipmap_filter {
                Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
                Filter::Linear => vk::SamplerMipmapMode::LINEAR,
            })
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .anisotropy_enable(linear && anisotropy > 1.0 && features.core.sampler_anisotropy == vk::TRUE)
            .max_anisotropy(anisotropy)
            .compare_enable(compare.is_some())
            .compare_op(compare_op(compare.unwrap_or(Compare::Always)))
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy is on only where the device has it, and within its limit.
        let created = Owned::new(context, unsafe { context.device.create_sampler(&info, None) })?;
        Ok(**self.0.entry(wanted).or_insert(created))
    }
}
