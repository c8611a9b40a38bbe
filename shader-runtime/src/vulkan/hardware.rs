//! What only some devices can do.

use ash::vk;

use crate::Device;

impl Device {
    /// Whether it can make an [`AccelerationStructure`](crate::AccelerationStructure), and trace rays through it.
    pub fn has_ray_queries(&self) -> bool {
        self.is_simulator() || self.context().features.has_ray_queries()
    }

    /// Whether a shader can take a slice of textures.
    pub fn has_texture_slices(&self) -> bool {
        let has_both = |v12: vk::PhysicalDeviceVulkan12Features<'_>| {
            v12.runtime_descriptor_array & v12.shader_sampled_image_array_non_uniform_indexing == vk::TRUE
        };
        self.is_simulator() || has_both(self.context().features.v12)
    }

    /// Whether it runs task and mesh shaders.
    pub fn has_mesh_shaders(&self) -> bool {
        let has_both =
            |meshes: vk::PhysicalDeviceMeshShaderFeaturesEXT<'_>| meshes.task_shader & meshes.mesh_shader == vk::TRUE;
        !self.is_simulator() && has_both(self.context().features.meshes)
    }
}
