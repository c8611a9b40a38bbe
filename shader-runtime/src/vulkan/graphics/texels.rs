//! An image without its types.

use std::ops::Deref;
use std::sync::Arc;

use ash::vk::{self, FormatFeatureFlags as Features, ImageAspectFlags as Aspects, ImageUsageFlags as Usage};
use glam::UVec3;

use super::shape::{Shape, check_shape, describe, format_features};
use crate::dimension::DimensionKind as Kind;
use crate::format::{Format, FormatInfo};
use crate::vulkan::driver::{Context, Memory, MemoryUse, Owned};
use crate::vulkan::queue::whole;
use crate::vulkan::resource::Resource;
#[cfg(feature = "simulator")]
use crate::vulkan::simulator::Codec;
use crate::{Device, Error};

pub struct Objects {
    /// All of it, as a shader sees it.
    pub view: Owned<vk::ImageView>,
    /// Level 0, if there are others.
    first_level: Option<Owned<vk::ImageView>>,
    pub handle: Owned<vk::Image>,
    /// Absent in an engine's image.
    _memory: Option<Memory>,
}

impl Objects {
    /// The view for a storage image.
    pub fn first_level(&self) -> vk::ImageView {
        **self.first_level.as_ref().unwrap_or(&self.view)
    }

    /// `info` is from [`describe`].
    pub fn new(
        context: &Arc<Context>,
        info: &vk::ImageCreateInfo<'_>,
        seen_as: (Kind, FormatInfo),
    ) -> Result<Self, Error> {
        let device = &context.device;
        // SAFETY: the device has said that it takes this description. The image is bound once, to memory that meets
        // its requirements.
        unsafe {
            let handle = Owned::new(context, device.create_image(info, None))?;
            let requirements = device.get_image_memory_requirements(*handle);
            let bind = |memory, offset| device.bind_image_memory(*handle, memory, offset);
            let memory = Memory::new(context, requirements, MemoryUse::Image, bind)?;
            Self::over(handle, Some(memory), info.mip_levels, seen_as)
        }
    }

    /// # Safety
    ///
    /// The image must be bound, have so many levels and this format, and allow a view of this kind.
    unsafe fn over(
        handle: Owned<vk::Image>,
        memory: Option<Memory>,
        levels: u32,
        (kind, format): (Kind, FormatInfo),
    ) -> Result<Self, Error> {
        let view_type = match kind {
            Kind::D1 => vk::ImageViewType::TYPE_1D,
            Kind::D2 | Kind::D2Multisampled => vk::ImageViewType::TYPE_2D,
            Kind::D3 => vk::ImageViewType::TYPE_3D,
            Kind::Cube => vk::ImageViewType::CUBE,
            Kind::D2Array => vk::ImageViewType::TYPE_2D_ARRAY,
            Kind::CubeArray => vk::ImageViewType::CUBE_ARRAY,
        };
        let all = whole(format.visible_aspect());
        // SAFETY: the caller vouches for the image.
        let view = |range| unsafe { create_view(&handle, (view_type, format), range) };
        let first_level = (levels > 1).then(|| view(all.level_count(1))).transpose()?;
        Ok(Self { view: view(all)?, first_level, handle, _memory: memory })
    }
}

/// # Safety
///
/// The image must be bound, have this format and this range, and allow a view of this type.
pub unsafe fn create_view(
    image: &Owned<vk::Image>,
    (view_type, format): (vk::ImageViewType, FormatInfo),
    range: vk::ImageSubresourceRange,
) -> Result<Owned<vk::ImageView>, Error> {
    let info = vk::ImageViewCreateInfo::default().image(**image).view_type(view_type);
    let info = info.format(vk::Format::from_raw(format.raw)).subresource_range(range);
    // SAFETY: the caller vouches for the description.
    Owned::new(image.context(), unsafe { image.context().device.create_image_view(&info, None) })
}

/// How an image's texels are stored.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub format: FormatInfo,
    /// In a compressed format, at least as many as a texel takes.
    pub texel_bytes: u64,
    /// A compressed format has none.
    #[cfg(feature = "simulator")]
    pub codec: Option<Codec>,
}

impl Encoding {
    pub fn of<F: Format>() -> Self {
        Self {
            format: F::INFO,
            texel_bytes: size_of::<F::Texel>() as u64,
            #[cfg(feature = "simulator")]
            codec: Some(Codec::of::<F>()),
        }
    }
}

pub struct AnyImage {
    resource: Resource<Objects>,
    pub format: FormatInfo,
    pub shape: Shape,
    pub texel_bytes: u64,
    pub usage: Usage,
    pub features: Features,
    #[cfg(feature = "simulator")]
    codec: Option<Codec>,
}

impl Deref for AnyImage {
    type Target = Resource<Objects>;

    fn deref(&self) -> &Self::Target {
        &self.resource
    }
}

impl AnyImage {
    /// Its texels start undefined.
    pub fn new(gpu: &Device, encoding: Encoding, shape: Shape) -> Result<Self, Error> {
        let (format, UVec3 { x, y, z }) = (encoding.format, shape.volume);
        let subject = format_args!("an image of {x}×{y}×{z} `{}`s", format.name);
        check_shape(gpu.limits(), shape, &subject)?;
        let (info, features) =
            if gpu.is_simulator() { Default::default() } else { describe(gpu.context(), format, shape, &subject)? };
        let bytes = shape.texels_before(shape.levels).saturating_mul(encoding.texel_bytes);
        gpu.allocation_limit().check(bytes, format_args!("an image of {} texels", shape.texels(0)))?;
        let resource = Resource::new(gpu, bytes, |context| Objects::new(context, &info, (shape.kind, format)))?;
        Self::tracked(resource, (encoding, shape), (info.usage, features), vk::ImageLayout::UNDEFINED)
    }

    /// # Safety
    ///
    /// As for [`Image::from_raw`](crate::Image::from_raw).
    pub unsafe fn borrowed(
        gpu: &Device,
        (encoding, kind): (Encoding, Kind),
        (handle, info): (vk::Image, &vk::ImageCreateInfo<'_>),
        layout: vk::ImageLayout,
    ) -> Result<Self, Error> {
        gpu.require_vulkan("`from_raw`")?;
        let (format, context) = (encoding.format, gpu.context());
        let Some(shape) = Shape::of(kind, info).filter(|_| info.format.as_raw() == format.raw) else {
            return Err(Error::argument(format_args!(
                "the engine's image is no `{kind:?}` image of format `{}`; give it the types that it was created with",
                format.name
            )));
        };
        if !info
            .usage
            .intersects(Usage::SAMPLED | Usage::STORAGE | Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT)
        {
            return Err(Error::argument(
                "no shader and no pass can use the engine's image; create it with such a usage",
            ));
        }
        let has_cube_arrays = context.features.core.image_cube_array == vk::TRUE;
        context.require(kind != Kind::CubeArray || has_cube_arrays, "the engine's image", "`imageCubeArray`")?;
        let all = format_features(context, format);
        let features = if info.tiling == vk::ImageTiling::LINEAR {
            all.linear_tiling_features
        } else {
            all.optimal_tiling_features
        };
        // SAFETY: the caller vouches for the image, whose description suits the views.
        let borrow = |context: &_| unsafe {
            Objects::over(Owned::borrowed(context, handle), None, shape.levels, (kind, format))
        };
        Self::tracked(Resource::new(gpu, 0, borrow)?, (encoding, shape), (info.usage, features), layout)
    }

    fn tracked(
        resource: Resource<Objects>,
        (encoding, shape): (Encoding, Shape),
        (usage, features): (Usage, Features),
        layout: vk::ImageLayout,
    ) -> Result<Self, Error> {
        if !resource.device.is_simulator() {
            let tracked = &mut resource.device.lock()?.queue.hazards[resource.id];
            (tracked.image, tracked.layout) = (Some((*resource.handle, encoding.format.aspects())), layout);
            tracked.general = layout == vk::ImageLayout::GENERAL;
        }
        Ok(Self {
            resource,
            format: encoding.format,
            shape,
            texel_bytes: encoding.texel_bytes,
            usage,
            features,
            #[cfg(feature = "simulator")]
            codec: encoding.codec,
        })
    }

    /// Its handle, its view, and the layout in which the work queued so far leaves it.
    pub fn raw(&self) -> (vk::Image, vk::ImageView, vk::ImageLayout) {
        (*self.handle, *self.view, self.device.lock_even_if_lost().queue.hazards[self.id].layout)
    }

    #[cfg(feature = "simulator")]
    pub(crate) fn codec(&self) -> Codec {
        self.codec.expect("the simulator makes no compressed image")
    }
}

impl FormatInfo {
    /// That which shaders and the host see.
    pub(crate) fn visible_aspect(self) -> Aspects {
        if self.depth { Aspects::DEPTH } else { Aspects::COLOR }
    }

    pub(crate) fn aspects(self) -> Aspects {
        if self.stencil { Aspects::DEPTH | Aspects::STENCIL } else { self.visible_aspect() }
    }

    #[cfg(any(feature = "image", feature = "window"))]
    pub(crate) fn is_srgb(self) -> bool {
        matches!(vk::Format::from_raw(self.raw), vk::Format::R8G8B8A8_SRGB | vk::Format::B8G8R8A8_SRGB)
    }
}
