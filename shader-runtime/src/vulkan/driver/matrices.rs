//! The cooperative matrices that a device has.

use std::fmt;

use ash::{ext, khr, vk};

use super::{Adapter, Features, Instance};
use crate::{Error, NumberKind};

/// A matrix's component, with its bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Number(pub NumberKind, pub u32);

/// `m` by `k` factors times `k` by `n`, added to `m` by `n` sums.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MatrixProduct {
    /// `[m, n, k]`
    pub size: [u32; 3],
    pub factor: Number,
    pub sum: Number,
}

impl Number {
    fn of(component: vk::ComponentTypeKHR) -> Option<Self> {
        use vk::ComponentTypeKHR as Type;
        Some(match component {
            Type::FLOAT16 => Self(NumberKind::Float, 16),
            Type::FLOAT32 => Self(NumberKind::Float, 32),
            Type::UINT8 => Self(NumberKind::Unsigned, 8),
            Type::UINT32 => Self(NumberKind::Unsigned, 32),
            Type::SINT8 => Self(NumberKind::Signed, 8),
            Type::SINT32 => Self(NumberKind::Signed, 32),
            _ => return None,
        })
    }
}

impl MatrixProduct {
    pub fn all(instance: &Instance, adapter: &Adapter, features: &Features) -> Result<Vec<Self>, Error> {
        let are_on = features.has(khr::cooperative_matrix::NAME)
            && features.matrices.cooperative_matrix == vk::TRUE
            && features.v12.vulkan_memory_model_device_scope == vk::TRUE
            && features.subgroup_sizes.compute_full_subgroups == vk::TRUE;
        if !are_on {
            return Ok(Vec::new());
        }
        let functions = khr::cooperative_matrix::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: the adapter is the instance's, and has the extension.
        let listed = unsafe { functions.get_physical_device_cooperative_matrix_properties(adapter.physical) }?;
        let product = |it: &vk::CooperativeMatrixPropertiesKHR<'_>| {
            let is_plain = it.scope == vk::ScopeKHR::SUBGROUP
                && (it.a_type, it.c_type) == (it.b_type, it.result_type)
                && it.saturating_accumulation == vk::FALSE;
            let (factor, sum) = (Number::of(it.a_type)?, Number::of(it.c_type)?);
            is_plain.then_some(Self { size: [it.m_size, it.n_size, it.k_size], factor, sum })
        };
        Ok(listed.iter().filter_map(product).collect())
    }
}

/// Whether the validation layers are on, and older than the extension. They would take any device with it for an error.
pub fn are_unknown_to_layers(instance: &Instance, adapter: &Adapter) -> bool {
    /// The patch number of the first Vulkan headers to have it, which those layers give as their version.
    const FIRST_VERSION: u32 = 255;
    if !adapter.has_extension(ext::tooling_info::NAME) {
        return false;
    }
    let functions = ext::tooling_info::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: the adapter is the instance's, and has the extension.
    let tools = unsafe { functions.get_physical_device_tool_properties(adapter.physical) }.unwrap_or_default();
    tools.iter().any(|tool| {
        let version = tool.version_as_c_str().ok().and_then(|text| text.to_str().ok()?.parse::<u32>().ok());
        tool.purposes.contains(vk::ToolPurposeFlags::VALIDATION) && version.is_some_and(|it| it < FIRST_VERSION)
    })
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.0 {
            NumberKind::Float => 'f',
            NumberKind::Signed => 'i',
            _ => 'u',
        };
        write!(f, "`{letter}{}`", self.1)
    }
}
