//! Handles that destroy their objects.

use std::ops::Deref;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::Context;
use crate::Error;

pub trait Destroy: Copy {
    /// # Safety
    ///
    /// The object must be of this context, and nothing may use it again.
    unsafe fn destroy(self, context: &Context);
}

macro_rules! destroy {
    ($($handle:ident: $method:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, context: &Context) {
                // SAFETY: the caller vouches for the object.
                unsafe { context.device.$method(self, None) }
            }
        }
    )*};
}

destroy! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Fence: destroy_fence,
    Framebuffer: destroy_framebuffer,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineCache: destroy_pipeline_cache,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    RenderPass: destroy_render_pass,
    Sampler: destroy_sampler,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}

impl Destroy for vk::AccelerationStructureKHR {
    unsafe fn destroy(self, context: &Context) {
        let functions = context.acceleration.as_ref().expect("it was made by these functions");
        // SAFETY: the caller vouches for the object.
        unsafe { functions.destroy_acceleration_structure(self, None) }
    }
}

/// An object that is destroyed on drop. Whoever holds it keeps it until the work that uses it is done.
pub struct Owned<T: Destroy> {
    handle: T,
    context: Arc<Context>,
    is_borrowed: bool,
}

impl<T: Destroy> Owned<T> {
    /// Takes what a call on the context's device has just created.
    pub fn new(context: &Arc<Context>, created: VkResult<T>) -> Result<Self, Error> {
        Ok(Self { handle: created?, context: context.clone(), is_borrowed: false })
    }

    /// Stands for an engine's object, which it leaves alone.
    pub fn borrowed(context: &Arc<Context>, handle: T) -> Self {
        Self { handle, context: context.clone(), is_borrowed: true }
    }

    pub fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        if !self.is_borrowed {
            // SAFETY: this is the object's only owner, and it was kept until its work was done.
            unsafe { self.handle.destroy(&self.context) }
        }
    }
}
