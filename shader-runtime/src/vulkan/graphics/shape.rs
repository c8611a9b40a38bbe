//! The extent of an image, and whether a device takes it.

use std::fmt::Display;

use ash::vk::{self, FormatFeatureFlags as Features, ImageUsageFlags as Usage};
use glam::UVec3;

use crate::Error;
use crate::dimension::DimensionKind as Kind;
use crate::format::FormatInfo;
use crate::vulkan::driver::Context;
use crate::vulkan::error::Limit;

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
        if matches!(self.kind, Kind::Cube | Kind::D2Array | Kind::CubeArray) { self.volume.z } else { 1 }
    }

    pub fn samples(self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(if self.kind == Kind::D2Multisampled { self.volume.z } else { 1 })
    }

    pub fn texels(self, level: u32) -> u64 {
        let UVec3 { x, y, z } = self.kind.level_volume(self.volume, level);
        (u64::from(x) * u64::from(y)).saturating_mul(z.into())
    }

    /// Those of all the levels before one.
    pub fn texels_before(self, level: u32) -> u64 {
        (0..level).map(|larger| self.texels(larger)).fold(0, u64::saturating_add)
    }

    pub fn check_level(self, level: u32) -> Result<(), Error> {
        if level < self.levels {
            return Ok(());
        }
        let levels = self.levels;
        Err(Error::argument(format_args!("there is no level {level} in an image of {levels}; make it `with_levels`")))
    }

    /// That of an engine's image, unless it can't be of this kind.
    pub fn of(kind: Kind, info: &vk::ImageCreateInfo<'_>) -> Option<Self> {
        let vk::Extent3D { width, height, depth } = info.extent;
        let third = match kind {
            Kind::D2Multisampled => info.samples.as_raw(),
            Kind::D3 => depth,
            _ => info.array_layers,
        };
        let shape = Self { kind, volume: UVec3::new(width, height, third), levels: info.mip_levels };
        let has_whole_cubes = info.flags.contains(vk::ImageCreateFlags::CUBE_COMPATIBLE) && third % 6 == 0;
        let suits = (info.image_type, info.array_layers, info.samples)
            == (image_type(kind), shape.layers(), shape.samples())
            && (!kind.is_cube() || has_whole_cubes)
            && (kind != Kind::Cube || third == 6);
        suits.then_some(shape)
    }
}

fn image_type(kind: Kind) -> vk::ImageType {
    match kind {
        Kind::D1 => vk::ImageType::TYPE_1D,
        Kind::D3 => vk::ImageType::TYPE_3D,
        _ => vk::ImageType::TYPE_2D,
    }
}

/// Checks what doesn't depend on how a device treats the format.
pub fn check_shape(limits: &vk::PhysicalDeviceLimits, shape: Shape, subject: &dyn Display) -> Result<(), Error> {
    let Shape { kind, volume, levels } = shape;
    if volume.min_element() == 0 {
        return Err(Error::argument(format_args!("{subject} is empty; give each axis at least 1")));
    }
    if kind == Kind::D2Multisampled && !(volume.z.is_power_of_two() && (2..=64).contains(&volume.z)) {
        return Err(Error::argument(format_args!("an image can't have {} samples; every device has 4", volume.z)));
    }
    let most = kind.full_levels(volume);
    if !(1..=most).contains(&levels) {
        return Err(Error::argument(format_args!("{subject} can't have {levels} levels; give it from 1 to {most}")));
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
        Kind::Cube | Kind::CubeArray => Limit::new("maxImageDimensionCube", limits.max_image_dimension_cube, SMALLER),
        _ => Limit::new("maxImageDimension2D", limits.max_image_dimension2_d, SMALLER),
    }
}

pub fn format_features(context: &Context, format: FormatInfo) -> vk::FormatProperties {
    // SAFETY: the format is one of Vulkan 1.0's.
    unsafe {
        context
            .instance
            .raw
            .get_physical_device_format_properties(context.adapter.physical, vk::Format::from_raw(format.raw))
    }
}

/// Describes an image with every use that its format allows, and checks that the device takes it.
pub fn describe(
    context: &Context,
    format: FormatInfo,
    shape: Shape,
    subject: &dyn Display,
) -> Result<(vk::ImageCreateInfo<'static>, Features), Error> {
    let Shape { kind, volume, levels } = shape;
    if format.depth {
        context.require_graphics(subject)?;
    }

    let has_cube_arrays = context.features.core.image_cube_array == vk::TRUE;
    context.require(kind != Kind::CubeArray || has_cube_arrays, subject, "`imageCubeArray`")?;

    let instance = &context.instance.raw;
    let physical = context.adapter.physical;
    let raw = vk::Format::from_raw(format.raw);
    let features = format_features(context, format).optimal_tiling_features;
    let flat = !matches!(kind, Kind::D1 | Kind::D3);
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
        .flags(if kind.is_cube() { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() })
        .image_type(image_type(kind))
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
    Ok((info, features))
}
