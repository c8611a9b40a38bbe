//! Textures in the BC formats, which a device decodes as it samples them.

use std::fmt;
use std::marker::PhantomData;

use ash::vk;

use super::shape::Shape;
use super::texels::{AnyImage, Encoding};
use crate::dimension::{D2, Dimension};
use crate::format::FormatInfo;
use crate::vulkan::content;
use crate::{Device, Error, NumberKind};

/// Each row is a name, its `VkFormat`, and the bytes of a block.
macro_rules! compressions {
    ($(#[$doc:meta] $name:ident = $raw:literal, $bytes:literal;)*) => {
        /// How a [`CompressedImage`] stores each block of 4 by 4 texels: in 8 bytes for BC1 and BC4, and otherwise in 16.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Compression {
            $(#[$doc] $name,)*
        }

        impl Compression {
            const ALL: &[Self] = &[$(Self::$name),*];

            fn row(self) -> (&'static str, i32, u64) {
                match self {
                    $(Self::$name => (stringify!($name), $raw, $bytes),)*
                }
            }
        }
    };
}

compressions! {
    /// Colours and one bit of alpha.
    Bc1Unorm = 133, 8;
    /// The same in sRGB.
    Bc1Srgb = 134, 8;
    /// Colours and four bits of alpha.
    Bc2Unorm = 135, 16;
    /// The same in sRGB.
    Bc2Srgb = 136, 16;
    /// Colours and smooth alpha.
    Bc3Unorm = 137, 16;
    /// The same in sRGB.
    Bc3Srgb = 138, 16;
    /// One channel.
    Bc4Unorm = 139, 8;
    /// The same from -1 to 1.
    Bc4Snorm = 140, 8;
    /// Two channels.
    Bc5Unorm = 141, 16;
    /// The same from -1 to 1.
    Bc5Snorm = 142, 16;
    /// Colours as floats without signs.
    Bc6hUfloat = 143, 16;
    /// The same with signs.
    Bc6hSfloat = 144, 16;
    /// Colours and alpha, at the best quality.
    Bc7Unorm = 145, 16;
    /// The same in sRGB.
    Bc7Srgb = 146, 16;
}

impl Compression {
    fn encoding(self) -> Encoding {
        let (name, raw, _) = self.row();
        Encoding {
            format: FormatInfo { name, raw, channels: 4, kind: NumberKind::Float, depth: false, stencil: false },
            texel_bytes: 1,
            #[cfg(feature = "simulator")]
            codec: None,
        }
    }
}

impl AnyImage {
    pub fn is_compressed(&self) -> bool {
        (Compression::Bc1Unorm.row().1..=Compression::Bc7Srgb.row().1).contains(&self.format.raw)
    }
}

/// A texture of compressed blocks, which a shader can sample and load as it does an [`Image`](crate::Image) of floats.
pub struct CompressedImage<D: Dimension = D2> {
    pub(crate) any: AnyImage,
    dimension: PhantomData<D>,
}

impl<D: Dimension> CompressedImage<D> {
    /// `levels` has the bytes of each mipmap level, from the largest on, as a KTX2 file does. A level's blocks lie row by
    /// row and then layer by layer, and those at an edge may reach past it.
    pub fn new(
        gpu: &Device,
        compression: Compression,
        extent: D::Extent,
        levels: &[impl AsRef<[u8]>],
    ) -> Result<Self, Error> {
        let subject = "a compressed image";
        gpu.require_vulkan(subject)?;
        let context = gpu.context();
        context.require(context.features.core.texture_compression_bc == vk::TRUE, subject, "`textureCompressionBC`")?;
        let shape =
            Shape { kind: D::KIND, volume: D::volume(extent), levels: levels.len().try_into().unwrap_or(u32::MAX) };
        let any = AnyImage::new(gpu, compression.encoding(), shape)?;
        for (level, bytes) in (0..).zip(levels.iter().map(AsRef::as_ref)) {
            let [width, height, depth] = D::KIND.level_volume(shape.volume, level).to_array().map(u64::from);
            let (needed, given) = (width.div_ceil(4) * height.div_ceil(4) * depth * compression.row().2, bytes.len());
            if needed != given as u64 {
                return Err(Error::argument(format_args!(
                    "level {level} of the image takes {needed} bytes as `{compression:?}`, but {given} were given"
                )));
            }
            content::with_bytes(bytes, |bytes| any.upload(level, bytes))?;
        }
        Ok(Self { any, dimension: PhantomData })
    }

    /// Stands for an engine's image of any of these formats.
    ///
    /// # Safety
    ///
    /// As for [`Image::from_raw`](crate::Image::from_raw).
    pub unsafe fn from_raw(
        gpu: &Device,
        image: vk::Image,
        created_with: &vk::ImageCreateInfo<'_>,
        layout: vk::ImageLayout,
    ) -> Result<Self, Error> {
        let format = created_with.format;
        let Some(compression) = Compression::ALL.iter().find(|known| known.row().1 == format.as_raw()) else {
            return Err(Error::argument(format_args!(
                "{format:?} is none of `Compression`'s formats; wrap the image as an `Image`"
            )));
        };
        // SAFETY: the caller vouches for the same.
        let any = unsafe { AnyImage::borrowed(gpu, (compression.encoding(), D::KIND), (image, created_with), layout) }?;
        Ok(Self { any, dimension: PhantomData })
    }

    /// As [`Image::raw`](crate::Image::raw).
    pub fn raw(&self) -> (vk::Image, vk::ImageView, vk::ImageLayout) {
        self.any.raw()
    }

    /// Its size in texels.
    pub fn size(&self) -> D::Size {
        D::size(self.any.shape.volume)
    }
}

impl<D: Dimension> fmt::Debug for CompressedImage<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CompressedImage<{:?}>({}, {})", D::KIND, self.any.format.name, self.any.shape.volume)
    }
}
