//! An image without its types, and the copies to and from it.

use std::fmt::Display;
use std::ops::Deref;
use std::sync::Arc;

use ash::vk::{self, FormatFeatureFlags as Features, ImageLayout as Layout, ImageUsageFlags as Usage};
use glam::UVec3;

use crate::dimension::DimensionKind as Kind;
use crate::format::{Format, FormatInfo};
use crate::vulkan::content::Bytes;
use crate::vulkan::driver::{Context, Memory, MemoryUse, Owned};
use crate::vulkan::error::Limit;
use crate::vulkan::queue::{Domain, Event, Use, transition, whole};
use crate::vulkan::resource::Resource;
#[cfg(feature = "simulator")]
use crate::vulkan::simulator::Codec;
use crate::vulkan::storage::Storage;
use crate::{Device, Error, NumberKind};

const SMALLER: &str = "use a smaller image, or several";

#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: Kind,
    /// The width, the height, and the depth or the number of layers or samples.
    pub volume: UVec3,
    pub levels: u32,
}

impl Shape {
    pub fn extent(self, level: u32) -> vk::Extent3D {
        let size = self.kind.level_volume(self.volume, level);
        vk::Extent3D { width: size.x, height: size.y, depth: if self.kind == Kind::D3 { size.z } else { 1 } }
    }

    pub fn layers(self) -> u32 {
        if matches!(self.kind, Kind::Cube | Kind::D2Array) { self.volume.z } else { 1 }
    }

    pub fn samples(self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(if self.kind == Kind::D2Multisampled { self.volume.z } else { 1 })
    }

    /// Of level 0.
    pub fn texels(self) -> u64 {
        (u64::from(self.volume.x) * u64::from(self.volume.y)).saturating_mul(self.volume.z.into())
    }
}

pub struct Objects {
    /// All of it.
    pub view: Owned<vk::ImageView>,
    /// Level 0, if there are others.
    first_level: Option<Owned<vk::ImageView>>,
    pub handle: Owned<vk::Image>,
    memory: Memory,
}

impl Objects {
    /// The view for a storage image or an attachment.
    pub fn first_level(&self) -> vk::ImageView {
        **self.first_level.as_ref().unwrap_or(&self.view)
    }

    fn new(
        context: &Arc<Context>,
        info: &vk::ImageCreateInfo<'_>,
        kind: Kind,
        aspect: vk::ImageAspectFlags,
    ) -> Result<Self, Error> {
        let device = &context.device;
        let view_type = match kind {
            Kind::D1 => vk::ImageViewType::TYPE_1D,
            Kind::D2 | Kind::D2Multisampled => vk::ImageViewType::TYPE_2D,
            Kind::D3 => vk::ImageViewType::TYPE_3D,
            Kind::Cube => vk::ImageViewType::CUBE,
            Kind::D2Array => vk::ImageViewType::TYPE_2D_ARRAY,
        };
        // SAFETY: the device has said that it takes this description. The image is bound once, to memory that meets
        // its requirements, and its views are of its own type and format.
        unsafe {
            let handle = Owned::new(context, device.create_image(info, None))?;
            let requirements = device.get_image_memory_requirements(*handle);
            let bind = |memory, offset| device.bind_image_memory(*handle, memory, offset);
            let memory = Memory::new(context, requirements, MemoryUse::Image, bind)?;
            let view = |range| {
                let view = vk::ImageViewCreateInfo::default().image(*handle).view_type(view_type).format(info.format);
                Owned::new(context, device.create_image_view(&view.subresource_range(range), None))
            };
            let first_level = (info.mip_levels > 1).then(|| view(whole(aspect).level_count(1))).transpose()?;
            Ok(Self { view: view(whole(aspect))?, first_level, handle, memory })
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
    pub(crate) codec: Codec,
}

impl Deref for AnyImage {
    type Target = Resource<Objects>;

    fn deref(&self) -> &Self::Target {
        &self.resource
    }
}

fn aspect(format: FormatInfo) -> vk::ImageAspectFlags {
    if format.depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

/// Checks what doesn't depend on how a device treats the format.
fn check_shape(limits: &vk::PhysicalDeviceLimits, shape: Shape, subject: &dyn Display) -> Result<(), Error> {
    let Shape { kind, volume, .. } = shape;
    if volume.min_element() == 0 {
        return Err(Error::argument(format_args!("{subject} is empty; give each axis at least 1")));
    }
    if kind == Kind::D2Multisampled && !(volume.z.is_power_of_two() && (2..=64).contains(&volume.z)) {
        return Err(Error::argument(format_args!("an image can't have {} samples; every device has 4", volume.z)));
    }
    let side = side_limit(limits, kind);
    let vk::Extent3D { width, height, depth } = shape.extent(0);
    [width, height, depth].into_iter().try_for_each(|needed| side.check(needed, subject))?;
    Limit::new("maxImageArrayLayers", limits.max_image_array_layers, SMALLER).check(shape.layers(), subject)
}

fn side_limit(limits: &vk::PhysicalDeviceLimits, kind: Kind) -> Limit {
    match kind {
        Kind::D1 => Limit::new("maxImageDimension1D", limits.max_image_dimension1_d, SMALLER),
        Kind::D3 => Limit::new("maxImageDimension3D", limits.max_image_dimension3_d, SMALLER),
        Kind::Cube => Limit::new("maxImageDimensionCube", limits.max_image_dimension_cube, SMALLER),
        _ => Limit::new("maxImageDimension2D", limits.max_image_dimension2_d, SMALLER),
    }
}

/// Describes an image with every use that its format allows, and checks that the device takes it.
fn describe(
    context: &Context,
    format: FormatInfo,
    shape: Shape,
    subject: &dyn Display,
) -> Result<(vk::ImageCreateInfo<'static>, Features), Error> {
    let Shape { kind, volume, levels } = shape;
    if format.depth {
        context.require_graphics(subject)?;
    }

    let instance = &context.instance.raw;
    let physical = context.adapter.physical;
    let raw = vk::Format::from_raw(format.raw);
    // SAFETY: the format is one of Vulkan 1.0's.
    let features = unsafe { instance.get_physical_device_format_properties(physical, raw) }.optimal_tiling_features;
    let flat = matches!(kind, Kind::D2 | Kind::D2Multisampled);
    let single = kind != Kind::D2Multisampled;
    let optional = [
        (Features::SAMPLED_IMAGE, Usage::SAMPLED, true),
        (Features::STORAGE_IMAGE, Usage::STORAGE, single && !format.depth),
        (Features::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT, flat),
        (Features::DEPTH_STENCIL_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT, flat),
    ];
    let allowed = optional.into_iter().filter(|&(feature, _, suits)| suits && features.contains(feature));
    let usage = allowed.fold(Usage::empty(), |all, (_, usage, _)| all | usage);
    let missing = || context.lacks(subject, format_args!("`{kind:?}` images of that format"));
    if usage.is_empty() || !features.contains(Features::TRANSFER_SRC | Features::TRANSFER_DST) {
        return Err(missing());
    }

    let info = vk::ImageCreateInfo::default()
        .flags(if kind == Kind::Cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() })
        .image_type(match kind {
            Kind::D1 => vk::ImageType::TYPE_1D,
            Kind::D3 => vk::ImageType::TYPE_3D,
            _ => vk::ImageType::TYPE_2D,
        })
        .format(raw)
        .extent(shape.extent(0))
        .mip_levels(levels)
        .array_layers(shape.layers())
        .samples(shape.samples())
        .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    // SAFETY: every argument is a valid value of its type.
    let most = unsafe {
        instance.get_physical_device_image_format_properties(
            physical,
            raw,
            info.image_type,
            info.tiling,
            info.usage,
            info.flags,
        )
    };
    let most = most
        .map_err(|result| if result == vk::Result::ERROR_FORMAT_NOT_SUPPORTED { missing() } else { result.into() })?;
    context.require(
        most.sample_counts.contains(info.samples),
        subject,
        format_args!("{} samples of that format", volume.z),
    )?;

    let limits = context.limits();
    let name = side_limit(limits, kind).name;
    let sizes = [
        (name, info.extent.width, most.max_extent.width),
        (name, info.extent.height, most.max_extent.height),
        (name, info.extent.depth, most.max_extent.depth),
        ("maxImageArrayLayers", info.array_layers, most.max_array_layers),
        ("maxMipLevels", levels, most.max_mip_levels),
    ];
    for (name, needed, allowed) in sizes {
        Limit::new(name, allowed, SMALLER).check(needed, subject)?;
    }
    if usage.intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT) {
        Limit::new("maxFramebufferWidth", limits.max_framebuffer_width, SMALLER).check(volume.x, subject)?;
        Limit::new("maxFramebufferHeight", limits.max_framebuffer_height, SMALLER).check(volume.y, subject)?;
    }
    Ok((info, features))
}

impl AnyImage {
    /// Its texels start undefined.
    pub fn new<F: Format>(gpu: &Device, shape: Shape) -> Result<Self, Error> {
        let (format, texel_bytes) = (F::INFO, size_of::<F::Texel>() as u64);
        let UVec3 { x, y, z } = shape.volume;
        let subject = format_args!("an image of {x}×{y}×{z} `{}`s", format.name);
        check_shape(gpu.limits(), shape, &subject)?;
        let (info, features) =
            if gpu.is_simulator() { Default::default() } else { describe(gpu.context(), format, shape, &subject)? };
        let bytes = shape.texels().saturating_mul(texel_bytes);
        gpu.allocation_limit().check(bytes, format_args!("an image of {} texels", shape.texels()))?;
        let resource = Resource::new(gpu, bytes, |context| Objects::new(context, &info, shape.kind, aspect(format)))?;
        if !gpu.is_simulator() {
            gpu.lock()?.queue.hazards[resource.id].image = Some((*resource.handle, aspect(format)));
        }
        Ok(Self {
            resource,
            format,
            shape,
            texel_bytes,
            usage: info.usage,
            features,
            #[cfg(feature = "simulator")]
            codec: Codec::of::<F>(),
        })
    }

    pub fn level(&self, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(aspect(self.format))
            .mip_level(level)
            .layer_count(self.shape.layers())
    }

    /// A level's two corners, for a blit.
    pub fn corners(&self, level: u32) -> [vk::Offset3D; 2] {
        let vk::Extent3D { width, height, depth } = self.shape.extent(level);
        [vk::Offset3D::default(), vk::Offset3D { x: width as i32, y: height as i32, z: depth as i32 }]
    }

    pub fn as_source(&self) -> Use {
        Use::read(self.id, Domain::Transfer).in_layout(Layout::TRANSFER_SRC_OPTIMAL)
    }

    fn as_target(&self) -> Use {
        Use::write(self.id, Domain::Transfer).in_layout(Layout::TRANSFER_DST_OPTIMAL)
    }

    fn transfer(&self, uses: &[Use], record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<(), Error> {
        self.device.lock()?.queue.transfer(uses, self.memory.size(), record)
    }

    pub fn zero(&self) -> Result<(), Error> {
        // Its memory starts as zeros.
        if self.device.is_simulator() {
            return Ok(());
        }
        let image = *self.handle;
        let layout = Layout::TRANSFER_DST_OPTIMAL;
        let all = [whole(aspect(self.format))];
        // SAFETY: the image is in that layout, and each command is for its kind of format.
        self.transfer(&[self.as_target()], |device, commands| unsafe {
            if self.format.depth {
                device.cmd_clear_depth_stencil_image(commands, image, layout, &Default::default(), &all);
            } else {
                device.cmd_clear_color_image(commands, image, layout, &Default::default(), &all);
            }
        })
    }

    fn check_host_copies(&self) -> Result<(), Error> {
        if self.shape.kind == Kind::D2Multisampled {
            return Err(Error::argument("the host can't copy a multisampled image; draw to it, and `resolve` it"));
        }
        Ok(())
    }

    /// The copy between level 0 and a buffer.
    fn first_level_region(&self) -> [vk::BufferImageCopy; 1] {
        [vk::BufferImageCopy::default().image_subresource(self.level(0)).image_extent(self.shape.extent(0))]
    }

    /// `bytes` fill level 0, and any depths among them lie from 0 to 1.
    pub fn upload(&self, bytes: &Bytes) -> Result<(), Error> {
        self.check_host_copies()?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.write(self.id, 0, bytes);
            return Ok(());
        }
        let (staging, region) =
            (Storage::new(&self.device, bytes.len() as u64, MemoryUse::Host)?, self.first_level_region());
        staging.store(0, bytes);
        // SAFETY: the image is in that layout and has one sample, and the buffer is as large as the region.
        self.transfer(&[Use::read(staging.id, Domain::Transfer), self.as_target()], |device, commands| unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                *staging.handle,
                *self.handle,
                Layout::TRANSFER_DST_OPTIMAL,
                &region,
            );
        })
    }

    /// Queues a copy of level 0 to a buffer that has room for it.
    pub fn copy_to(&self, staging: &Storage) -> Result<(), Error> {
        self.check_host_copies()?;
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.copy((self.id, 0), (staging.id, 0), self.shape.texels() * self.texel_bytes);
            return Ok(());
        }
        let (from, region) = (self.as_source(), self.first_level_region());
        // SAFETY: as in `upload`.
        self.transfer(&[from, Use::write(staging.id, Domain::Transfer)], |device, commands| unsafe {
            device.cmd_copy_image_to_buffer(commands, *self.handle, from.layout, *staging.handle, &region);
        })
    }

    /// Copies level 0 of another image, with the same device, format, width, height, depth and samples, to as many
    /// layers as it has, from `first_layer` on.
    pub fn copy_from(&self, source: &Self, first_layer: u32) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            let bytes = source.shape.texels() * self.texel_bytes;
            simulator.copy((source.id, 0), (self.id, u64::from(first_layer) * bytes), bytes);
            return Ok(());
        }
        let region = vk::ImageCopy::default()
            .src_subresource(source.level(0))
            .dst_subresource(source.level(0).base_array_layer(first_layer))
            .extent(source.shape.extent(0));
        let from = source.as_source();
        let to = self.as_target();
        // SAFETY: the images are in those layouts, and alike.
        self.transfer(&[from, to], |device, commands| unsafe {
            device.cmd_copy_image(commands, *source.handle, from.layout, *self.handle, to.layout, &[region]);
        })
    }

    pub fn check_mipmaps(&self) -> Result<(), Error> {
        if self.device.is_simulator() {
            return Ok(());
        }
        let context = self.device.context();
        context.require_graphics("`generate_mipmaps`")?;
        let blits = self.features.contains(Features::BLIT_SRC | Features::BLIT_DST);
        context.require(blits, "`generate_mipmaps`", format_args!("blits of format `{}`", self.format.name))
    }

    /// The best filter for a blit from it.
    pub fn blit_filter(&self) -> vk::Filter {
        let filters = self.features.contains(Features::SAMPLED_IMAGE_FILTER_LINEAR) && !self.format.depth;
        if filters && self.format.kind == NumberKind::Float { vk::Filter::LINEAR } else { vk::Filter::NEAREST }
    }

    /// Fills each level from the one before, once `check_mipmaps` has passed.
    pub fn fill_levels(&self) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.fill_levels(self.id, self.shape, self.codec);
            return Ok(());
        }
        let queue = &mut self.device.lock()?.queue;
        let mut recorder = queue.recorder()?;
        let image = *self.handle;
        let from = Layout::TRANSFER_SRC_OPTIMAL;
        let to = Layout::TRANSFER_DST_OPTIMAL;
        let device = &recorder.context.device;
        let commands = recorder.prepare(&[self.as_target()]);
        for level in 0..self.shape.levels {
            if let Some(larger) = level.checked_sub(1) {
                let blit = vk::ImageBlit {
                    src_subresource: self.level(larger),
                    src_offsets: self.corners(larger),
                    dst_subresource: self.level(level),
                    dst_offsets: self.corners(level),
                };
                // SAFETY: the two levels are in those layouts, and the format can be blitted with this filter.
                unsafe { device.cmd_blit_image(commands, image, from, image, to, &[blit], self.blit_filter()) };
            }
            let one = whole(aspect(self.format)).base_mip_level(level).level_count(1);
            let change = transition(image, one.aspect_mask, to, from).subresource_range(one);
            let stage = vk::PipelineStageFlags::TRANSFER;
            recorder.barrier(
                (stage, vk::AccessFlags::TRANSFER_WRITE),
                (stage, vk::AccessFlags::TRANSFER_READ),
                &mut [change],
            );
        }
        recorder.hazards[self.id].layout = from;
        queue.trace.push(|| Event::Transfer);
        queue.recorded(self.shape.texels())
    }
}

#[cfg(any(feature = "image", feature = "window"))]
impl FormatInfo {
    pub(crate) fn is_srgb(self) -> bool {
        matches!(vk::Format::from_raw(self.raw), vk::Format::R8G8B8A8_SRGB | vk::Format::B8G8R8A8_SRGB)
    }
}
