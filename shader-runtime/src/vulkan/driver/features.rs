//! The optional features that a device is opened with.

use std::ffi::CStr;
use std::ptr;

use ash::{ext, khr, vk};

use super::{Adapter, Instance};

/// Extensions that are turned on wherever they exist.
const WANTED: &[&CStr] = &[
    khr::acceleration_structure::NAME,
    khr::deferred_host_operations::NAME,
    khr::ray_query::NAME,
    ext::mesh_shader::NAME,
    khr::cooperative_matrix::NAME,
    khr::push_descriptor::NAME,
    khr::shader_integer_dot_product::NAME,
    ext::subgroup_size_control::NAME,
    khr::portability_subset::NAME,
    khr::shader_non_semantic_info::NAME,
    khr::swapchain::NAME,
    ext::shader_atomic_float::NAME,
    ext::shader_demote_to_helper_invocation::NAME,
];

/// Declares `Features` with a field for the structure of each extension, and what must be done alike for all of them.
macro_rules! features {
    ($($field:ident: $structure:ident, $extension:expr;)*) => {
        /// What is turned on. No structure in it points at another.
        #[derive(Clone, Default)]
        pub struct Features {
            pub core: vk::PhysicalDeviceFeatures,
            pub v11: vk::PhysicalDeviceVulkan11Features<'static>,
            pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
            $(pub $field: vk::$structure<'static>,)*
            pub extensions: Vec<&'static CStr>,
        }

        impl Features {
            /// Lends the structures out as one chain.
            pub fn chained<R>(&mut self, with: impl FnOnce(&mut vk::PhysicalDeviceFeatures2<'_>) -> R) -> R {
                let mut all = vk::PhysicalDeviceFeatures2::default().features(self.core);
                all = all.push_next(&mut self.v11).push_next(&mut self.v12);
                $(if self.extensions.contains(&$extension) {
                    all = all.push_next(&mut self.$field);
                })*
                let result = with(&mut all);
                self.unlink();
                result
            }

            /// Copies an extension's structure, if it is one of ours.
            ///
            /// # Safety
            ///
            /// It must be what its type says.
            unsafe fn copy_extension(&mut self, structure: *const vk::BaseInStructure<'_>) {
                // SAFETY: the caller vouches for the structure.
                unsafe {
                    $(if (*structure).s_type == self.$field.s_type {
                        self.$field = *structure.cast();
                    })*
                }
            }

            fn unlink(&mut self) {
                for next in [&mut self.v11.p_next, &mut self.v12.p_next, $(&mut self.$field.p_next),*] {
                    *next = ptr::null_mut();
                }
            }
        }
    };
}

features! {
    acceleration: PhysicalDeviceAccelerationStructureFeaturesKHR, khr::acceleration_structure::NAME;
    rays: PhysicalDeviceRayQueryFeaturesKHR, khr::ray_query::NAME;
    meshes: PhysicalDeviceMeshShaderFeaturesEXT, ext::mesh_shader::NAME;
    atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT, ext::shader_atomic_float::NAME;
    demote: PhysicalDeviceShaderDemoteToHelperInvocationFeatures, ext::shader_demote_to_helper_invocation::NAME;
    dots: PhysicalDeviceShaderIntegerDotProductFeatures, khr::shader_integer_dot_product::NAME;
    matrices: PhysicalDeviceCooperativeMatrixFeaturesKHR, khr::cooperative_matrix::NAME;
    portability: PhysicalDevicePortabilitySubsetFeaturesKHR, khr::portability_subset::NAME;
    subgroup_sizes: PhysicalDeviceSubgroupSizeControlFeatures, ext::subgroup_size_control::NAME;
}

impl Features {
    /// All that the adapter has, except what slows every shader down.
    pub fn supported(instance: &Instance, adapter: &Adapter) -> Self {
        let usable = |name| match name {
            _ if name == khr::swapchain::NAME => instance.extensions.contains(&khr::surface::NAME),
            _ if name == khr::cooperative_matrix::NAME => !super::matrices::are_unknown_to_layers(instance, adapter),
            _ => true,
        };
        let extensions = WANTED.iter().copied().filter(|&name| adapter.has_extension(name) && usable(name)).collect();
        let mut features = Self { extensions, ..Self::default() };
        features.core = features.chained(|all| {
            // SAFETY: the adapter has Vulkan 1.2, and the extension of each other structure in the chain.
            unsafe { instance.raw.get_physical_device_features2(adapter.physical, all) };
            all.features
        });
        features.core.robust_buffer_access = vk::FALSE;
        features.matrices.cooperative_matrix_robust_buffer_access = vk::FALSE;
        features.v11.protected_memory = vk::FALSE;
        features.meshes = features.meshes.primitive_fragment_shading_rate_mesh_shader(false).mesh_shader_queries(false);
        features.acceleration.acceleration_structure_capture_replay = vk::FALSE;
        // Only the building of acceleration structures takes addresses.
        features.v12.buffer_device_address &= features.acceleration.acceleration_structure;
        features.v12.buffer_device_address_capture_replay = vk::FALSE;
        features.v12.buffer_device_address_multi_device = vk::FALSE;
        // With the first alone, no module could use the device scope.
        features.v12.vulkan_memory_model &= features.v12.vulkan_memory_model_device_scope;
        features
    }

    /// What a device that was made from `info` has.
    ///
    /// # Safety
    ///
    /// The pointers in `info` must be valid.
    pub unsafe fn enabled_by(info: &vk::DeviceCreateInfo<'_>) -> Self {
        use vk::StructureType as Type;
        let mut features = Self::default();
        // SAFETY: the caller vouches for the pointers, and each structure in the chain is what its type says.
        unsafe {
            features.core = info.p_enabled_features.as_ref().copied().unwrap_or_default();
            for index in 0..info.enabled_extension_count as usize {
                let name = CStr::from_ptr(*info.pp_enabled_extension_names.add(index));
                features.extensions.extend(WANTED.iter().find(|&&wanted| wanted == name));
            }
            let mut next = info.p_next.cast::<vk::BaseInStructure<'_>>();
            while !next.is_null() {
                match (*next).s_type {
                    Type::PHYSICAL_DEVICE_FEATURES_2 => {
                        features.core = (*next.cast::<vk::PhysicalDeviceFeatures2<'_>>()).features;
                    }
                    Type::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES => features.v11 = *next.cast(),
                    Type::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES => features.v12 = *next.cast(),
                    _ => features.copy_extension(next),
                }
                next = (*next).p_next;
            }
        }
        features.unlink();
        features
    }

    /// Whether it can build acceleration structures, and trace rays through them.
    pub fn has_ray_queries(&self) -> bool {
        [self.acceleration.acceleration_structure, self.rays.ray_query, self.v12.buffer_device_address] == [vk::TRUE; 3]
    }

    pub fn has(&self, extension: &CStr) -> bool {
        self.extensions.contains(&extension)
    }

    /// Whether a feature of the portability subset is there, as it is on every conformant device.
    pub fn portable(&self, feature: vk::Bool32) -> bool {
        feature == vk::TRUE || !self.has(khr::portability_subset::NAME)
    }
}
