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

impl AnySampler {
    /// Whether it filters texels, and not the results of comparisons.
    pub(crate) fn is_linear(self) -> bool {
        self.compare.is_none() && [self.sampler.filter, self.sampler.mipmap_filter].contains(&Filter::Linear)
    }
}

/// A sampler, or an array of them.
pub trait SamplerList: Sync {
    fn all(&self) -> Vec<AnySampler>;
}

impl SamplerList for Sampler {
    fn all(&self) -> Vec<AnySampler> {
        vec![(*self).into()]
    }
}

impl SamplerList for ComparisonSampler {
    fn all(&self) -> Vec<AnySampler> {
        vec![(*self).into()]
    }
}

impl<S: SamplerList, const N: usize> SamplerList for [S; N] {
    fn all(&self) -> Vec<AnySampler> {
        self.iter().flat_map(S::all).collect()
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
pub struct Samplers {
    all: HashMap<AnySampler, Owned<vk::Sampler>>,
    /// The last few that were asked for. Comparing with them is quicker than hashing.
    recent: [Option<(AnySampler, vk::Sampler)>; 4],
}

impl Samplers {
    #[inline]
    pub fn get(&mut self, context: &Arc<Context>, wanted: AnySampler) -> Result<vk::Sampler, Error> {
        if let Some((_, found)) = self.recent.iter().flatten().find(|(known, _)| *known == wanted) {
            return Ok(*found);
        }
        let found = self.find_or_create(context, wanted)?;
        self.recent.rotate_right(1);
        self.recent[0] = Some((wanted, found));
        Ok(found)
    }

    #[cold]
    fn find_or_create(&mut self, context: &Arc<Context>, wanted: AnySampler) -> Result<vk::Sampler, Error> {
        if let Some(found) = self.all.get(&wanted) {
            return Ok(**found);
        }
        let (AnySampler { sampler, compare }, features) = (wanted, &context.features);
        Limit::new(
            "maxSamplerAllocationCount",
            context.limits().max_sampler_allocation_count,
            "use fewer kinds of sampler",
        )
        .check(self.all.len() as u64 + 1, "one more sampler")?;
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
        Ok(**self.all.entry(wanted).or_insert(created))
    }
}
