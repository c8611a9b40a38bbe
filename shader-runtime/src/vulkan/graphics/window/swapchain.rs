//! The images that a window shows in turn.

use std::sync::Arc;

use ash::{khr, vk};
use glam::UVec2;

use crate::Error;
use crate::vulkan::driver::{Context, Destroy, Owned};

pub fn surface_calls(context: &Context) -> khr::surface::Instance {
    khr::surface::Instance::new(&context.instance.entry, &context.instance.raw)
}

impl Destroy for vk::SurfaceKHR {
    unsafe fn destroy(self, context: &Context) {
        // SAFETY: the caller vouches for the object.
        unsafe { surface_calls(context).destroy_surface(self, None) }
    }
}

impl Destroy for vk::SwapchainKHR {
    unsafe fn destroy(self, context: &Context) {
        // SAFETY: the caller vouches for the object.
        unsafe { khr::swapchain::Device::new(&context.instance.raw, &context.device).destroy_swapchain(self, None) }
    }
}

pub fn semaphore(context: &Arc<Context>) -> Result<Owned<vk::Semaphore>, Error> {
    // SAFETY: the default description is valid.
    Owned::new(context, unsafe { context.device.create_semaphore(&Default::default(), None) })
}

/// What a swapchain is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wanted {
    pub size: UVec2,
    pub srgb: bool,
}

pub struct Swapchain {
    pub handle: Owned<vk::SwapchainKHR>,
    pub calls: khr::swapchain::Device,
    pub wanted: Wanted,
    pub extent: vk::Extent2D,
    /// Each with the semaphore that its presentation waits for.
    pub images: Vec<(vk::Image, Owned<vk::Semaphore>)>,
}

impl Swapchain {
    /// Gives `None` while the window has no area. `old` must be the surface's swapchain, if it has one.
    pub fn new(surface: &Owned<vk::SurfaceKHR>, wanted: Wanted, old: Option<&Self>) -> Result<Option<Self>, Error> {
        let context = surface.context();
        let queries = surface_calls(surface.context());
        let physical = context.adapter.physical;
        // SAFETY: the surface is the instance's, and the device has said that it can present to it.
        let (can, formats) = unsafe {
            (
                queries.get_physical_device_surface_capabilities(physical, **surface)?,
                queries.get_physical_device_surface_formats(physical, **surface)?,
            )
        };
        let (least, most) = (can.min_image_extent, can.max_image_extent);
        let extent = match can.current_extent.width {
            u32::MAX => vk::Extent2D {
                width: wanted.size.x.max(least.width).min(most.width),
                height: wanted.size.y.max(least.height).min(most.height),
            },
            _ => can.current_extent,
        };
        if extent.width == 0 || extent.height == 0 {
            return Ok(None);
        }
        let copies = can.supported_usage_flags.contains(vk::ImageUsageFlags::TRANSFER_DST);
        context.require(copies, "a window", "copies to a swapchain")?;
        let suitable = match wanted.srgb {
            true => [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB],
            false => [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM],
        };
        let format = formats
            .iter()
            .find(|found| suitable.contains(&found.format) && found.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .ok_or_else(|| context.lacks("a window", format_args!("a swapchain of format `{:?}`", suitable[0])))?;

        let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        // The lowest bit is `OPAQUE`, where that is supported.
        let alpha = vk::CompositeAlphaFlagsKHR::from_raw(1 << can.supported_composite_alpha.as_raw().trailing_zeros());
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(**surface)
            .min_image_count(can.min_image_count.max(3).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(if can.supported_transforms.contains(upright) { upright } else { can.current_transform })
            .composite_alpha(alpha)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.map_or_else(Default::default, |old| *old.handle));
        let calls = khr::swapchain::Device::new(&context.instance.raw, &context.device);
        // SAFETY: every value is one that the surface has just offered, and every surface has FIFO.
        let (images, handle) = unsafe {
            let handle = Owned::new(context, calls.create_swapchain(&info, None))?;
            (calls.get_swapchain_images(*handle)?, handle)
        };
        let images = images.into_iter().map(|image| Ok((image, semaphore(context)?))).collect::<Result<_, Error>>()?;
        Ok(Some(Self { handle, calls, wanted, extent, images }))
    }
}
