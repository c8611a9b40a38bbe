//! Shows images in a window.

use std::fmt;
use std::sync::Arc;

use ash::khr;
use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stages};
use glam::UVec2;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::swapchain::{Swapchain, Wanted, semaphore, surface_calls};
use super::window_error;
use crate::format::ColorFormat;
use crate::vulkan::driver::Owned;
use crate::vulkan::graphics::texels::AnyImage;
use crate::vulkan::queue::{Recorder, transition};
use crate::{Device, Error, Image};

/// A hidden window may give up no image, and its frame is then left out.
const ACQUIRE_NANOSECONDS: u64 = 250_000_000;

/// Shows images in a winit window, at the display's rate. It follows the window as that is resized or minimized.
///
/// Use it if your program has an event loop of its own. Otherwise [`run`](super::run) is simpler.
///
/// ```no_run
/// use std::sync::Arc;
///
/// use shader_runtime::window::{Surface, winit::window::Window};
/// use shader_runtime::{Error, prelude::*};
///
/// /// Call this once, when winit has made the window.
/// fn open(gpu: &Device, window: Arc<Window>) -> Result<(Surface, Image<Rgba8Srgb>), Error> {
///     Ok((Surface::new(gpu, window)?, gpu.image([800, 600])?))
/// }
///
/// /// Call this whenever winit asks for the window to be drawn.
/// fn redraw(gpu: &Device, surface: &mut Surface, picture: &mut Image<Rgba8Srgb>) -> Result<(), Error> {
///     gpu.render(&mut *picture).clear(vec4(0.0, 0.2, 0.6, 1.0)).end()?;
///     surface.present(picture)
/// }
/// ```
pub struct Surface {
    // These are dropped in order.
    swapchain: Option<Swapchain>,
    /// The two frames in flight, the older first: what the swapchain's image signals, and the batch that waits for it.
    frames: [(Owned<vk::Semaphore>, u64); 2],
    handle: Owned<vk::SurfaceKHR>,
    window: Arc<Window>,
    gpu: Device,
    /// An image that was acquired for a frame that then failed.
    acquired: Option<u32>,
    stale: bool,
}

impl Surface {
    /// A window can have one surface at a time.
    pub fn new(gpu: &Device, window: Arc<Window>) -> Result<Self, Error> {
        let (context, instance) = (gpu.context(), &gpu.context().instance);
        let display = window.display_handle().map_err(window_error)?.as_raw();
        let native = window.window_handle().map_err(window_error)?.as_raw();
        context.require_graphics("a window")?;
        context.require(context.features.has(khr::swapchain::NAME), "a window", "`VK_KHR_swapchain`")?;
        for &name in ash_window::enumerate_required_extensions(display)? {
            // SAFETY: each is a constant's C string.
            let name = unsafe { std::ffi::CStr::from_ptr(name) };
            context.require(
                instance.extensions.contains(&name),
                "a window",
                format_args!("`{}`", name.to_string_lossy()),
            )?;
        }
        // SAFETY: the instance has the extensions, and the window outlives the surface.
        let (presents, handle) = unsafe {
            let handle =
                Owned::new(context, ash_window::create_surface(&instance.entry, &instance.raw, display, native, None))?;
            (
                surface_calls(context).get_physical_device_surface_support(
                    context.adapter.physical,
                    context.family,
                    *handle,
                )?,
                handle,
            )
        };
        context.require(presents, "a window", "a way to present to this display")?;
        let frames = [(semaphore(context)?, 0), (semaphore(context)?, 0)];
        Ok(Self { swapchain: None, frames, handle, window, gpu: gpu.clone(), acquired: None, stale: false })
    }

    /// The window's size in pixels, which may be zero while it is minimized.
    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height)
    }

    /// Shows an image, stretched over the window, with the colours that saving it would give.
    ///
    /// It first waits for the frame before the last. As after any wait, what this thread's shaders printed is printed,
    /// and their first panic is returned.
    pub fn present<F: ColorFormat<Component = f32>>(&mut self, image: &Image<F>) -> Result<(), Error> {
        self.gpu.check_owns(image.device(), "the image to present")?;
        let blits = image.any.features.contains(vk::FormatFeatureFlags::BLIT_SRC);
        self.gpu.context().require(blits, "`present`", format_args!("blits of format `{}`", F::INFO.name))?;
        // The drawing needn't wait for the swapchain.
        self.gpu.flush()?;
        self.gpu.wait_and_report(|_| self.frames[0].1, None)?;
        match self.acquire(Wanted { size: self.size(), srgb: F::INFO.is_srgb() })? {
            Some(index) => self.show(&image.any, index),
            // With no display to pace them, frames would pile up.
            None => self.gpu.finish(),
        }
    }

    fn acquire(&mut self, wanted: Wanted) -> Result<Option<u32>, Error> {
        if self.acquired.is_some() || wanted.size.min_element() == 0 {
            return Ok(self.acquired);
        }
        if self.stale || self.swapchain.as_ref().is_none_or(|swapchain| swapchain.wanted != wanted) {
            self.wait_for_presentation()?;
            let old = self.swapchain.take();
            self.swapchain = Swapchain::new(&self.handle, wanted, old.as_ref())?;
        }
        let Some(Swapchain { calls, handle, .. }) = &self.swapchain else { return Ok(None) };
        // SAFETY: no other image is held, and the batch that last waited for the semaphore is done.
        let next =
            unsafe { calls.acquire_next_image(**handle, ACQUIRE_NANOSECONDS, *self.frames[0].0, vk::Fence::null()) };
        (self.acquired, self.stale) = match next {
            Ok((index, suboptimal)) => (Some(index), suboptimal),
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => (None, false),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => (None, true),
            Err(other) => return self.gpu.lock()?.queue.notice(Err(other)),
        };
        Ok(self.acquired)
    }

    fn show(&mut self, image: &AnyImage, index: u32) -> Result<(), Error> {
        let swapchain = self.swapchain.as_ref().expect("an image has been acquired");
        let (target, drawn) = &swapchain.images[index as usize];
        let available = [*self.frames[0].0];
        let drawn = [**drawn];
        let swapchains = [*swapchain.handle];
        let indices = [index];
        self.window.pre_present_notify();
        let queue = &mut self.gpu.lock()?.queue;
        blit(queue.recorder()?, image, *target, swapchain.extent);
        let info = vk::SubmitInfo::default().wait_semaphores(&available).wait_dst_stage_mask(&[Stages::TRANSFER]);
        queue.submit_with(info.signal_semaphores(&drawn))?;
        self.frames[0].1 = queue.latest();
        self.frames.swap(0, 1);
        self.acquired = None;

        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image is acquired and will be in its layout when the semaphore is signalled, and the lock is the
        // right to the queue.
        self.stale |= match unsafe { swapchain.calls.queue_present(self.gpu.context().queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            presented => queue.notice(presented)?,
        };
        Ok(())
    }

    /// Presentation has no fence, so only an idle queue shows that its semaphores are free.
    fn wait_for_presentation(&self) -> Result<(), Error> {
        let context = self.gpu.context();
        let queue = &mut self.gpu.lock_even_if_lost().queue;
        // SAFETY: the lock is the right to the queue.
        queue.survive(unsafe { context.device.queue_wait_idle(context.queue) })
    }
}

/// Stretches an image over one of the swapchain's, and readies that for presentation.
fn blit(mut recorder: Recorder<'_>, image: &AnyImage, target: vk::Image, extent: vk::Extent2D) {
    let source = image.as_source();
    let written = Layout::TRANSFER_DST_OPTIMAL;
    let change = |from, to| [transition(target, vk::ImageAspectFlags::COLOR, from, to)];
    let commands = recorder.prepare(&[source]);
    let writing = (Stages::TRANSFER, Access::TRANSFER_WRITE);
    recorder.barrier((Stages::TRANSFER, Access::NONE), writing, &mut change(Layout::UNDEFINED, written));
    let region = vk::ImageBlit {
        src_subresource: image.level(0),
        src_offsets: image.corners(0),
        dst_subresource: image.level(0),
        dst_offsets: [vk::Offset3D::default(), vk::Offset3D { x: extent.width as i32, y: extent.height as i32, z: 1 }],
    };
    let device = &recorder.context.device;
    // SAFETY: both images are in those layouts. The source can be blitted with its filter, and every device can blit to
    // the swapchain's formats.
    unsafe {
        device.cmd_blit_image(commands, *image.handle, source.layout, target, written, &[region], image.blit_filter())
    };
    recorder.barrier(writing, (Stages::BOTTOM_OF_PIPE, Access::NONE), &mut change(written, Layout::PRESENT_SRC_KHR));
}

impl Drop for Surface {
    fn drop(&mut self) {
        _ = self.wait_for_presentation();
    }
}

impl fmt::Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surface").field("size", &self.size()).finish_non_exhaustive()
    }
}
