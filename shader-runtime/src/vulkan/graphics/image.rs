//! Typed images in the device's memory.

use std::fmt;
use std::marker::PhantomData;

use ash::vk;
use glam::UVec2;

use super::shape::Shape;
use super::texels::{AnyImage, Encoding};
use crate::dimension::{D2, Dimension, DimensionKind};
use crate::format::{Component, Format};
use crate::vulkan::content;
use crate::{Device, Error, Readback};

/// A picture in the device's memory. Its elements are called *texels*, `F` is their [format](crate::format), and `D` is
/// the picture's [dimension](crate::dimension).
///
/// A shader can sample it as a texture, read and write its texels as a storage image, or draw to it as a target. One
/// image can serve in all three ways in turn, as far as the device allows for its format. You may drop it while work
/// that uses it is still queued.
///
/// ```
/// use shader_runtime::{dimension::D3, prelude::*};
///
/// #[shader(fragment)]
/// fn invert(#[builtin(position)] pixel: Vec4, picture: &Texture2d) -> Vec4 {
///     1.0 - picture.load(pixel.xy().as_uvec2(), 0)
/// }
///
/// let gpu = Device::new()?;
/// let picture = gpu.image_from::<R8Unorm>([2, 1], &[0, 255])?;
/// let mut negative = gpu.image::<R8Unorm>([2, 1])?;
/// invert::draw(&gpu, &mut negative, &picture)?;
/// assert_eq!(negative.to_vec()?, [255, 0]);
///
/// let volume = Image::<R32Float, D3>::new(&gpu, [8, 8, 8])?;
/// assert_eq!(volume.to_vec()?.len(), 512);
/// # Ok::<(), shader_runtime::Error>(())
/// ```
pub struct Image<F: Format, D: Dimension = D2> {
    pub(crate) any: AnyImage,
    types: PhantomData<(F, D)>,
}

impl Device {
    /// A 2D image of zeros, of size `[width, height]`.
    pub fn image<F: Format>(&self, size: impl Into<UVec2>) -> Result<Image<F>, Error> {
        Image::new(self, size.into().into())
    }

    /// A 2D image of the given texels, row by row from the top.
    pub fn image_from<F: Format>(&self, size: impl Into<UVec2>, texels: &[F::Texel]) -> Result<Image<F>, Error> {
        Image::from_texels(self, size.into().into(), texels)
    }
}

impl<F: Format, D: Dimension> Image<F, D> {
    fn undefined(gpu: &Device, shape: Shape) -> Result<Self, Error> {
        Ok(Self { any: AnyImage::new(gpu, Encoding::of::<F>(), shape)?, types: PhantomData })
    }

    fn shape(extent: D::Extent) -> Shape {
        Shape { kind: D::KIND, volume: D::volume(extent), levels: 1 }
    }

    /// An image of zeros. Each dimension says what its extent is.
    pub fn new(gpu: &Device, extent: D::Extent) -> Result<Self, Error> {
        Self::with_levels(gpu, extent, 1)
    }

    /// The same with so many mipmap levels. Each is half as large as the one before, rounded down, and at least 1.
    pub fn with_levels(gpu: &Device, extent: D::Extent, levels: u32) -> Result<Self, Error> {
        let image = Self::undefined(gpu, Shape { levels, ..Self::shape(extent) })?;
        image.any.zero()?;
        Ok(image)
    }

    /// Stands for an engine's image, which it never destroys. All of that is in `layout`, and [`raw`](Self::raw) tells
    /// in which the runtime leaves it.
    ///
    /// # Safety
    ///
    /// - The image must be of this device and bound to memory, and `created_with` must describe it.
    /// - It must outlive the result and the work that is queued on that, and no other `Image` may stand for it meanwhile.
    /// - The engine must order its own work on it before and after the runtime's, as for [`raw`](Self::raw).
    pub unsafe fn from_raw(
        gpu: &Device,
        image: vk::Image,
        created_with: &vk::ImageCreateInfo<'_>,
        layout: vk::ImageLayout,
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the same.
        let any = unsafe { AnyImage::borrowed(gpu, (Encoding::of::<F>(), D::KIND), (image, created_with), layout) }?;
        Ok(Self { any, types: PhantomData })
    }

    /// An image of the given texels, row by row from the top, and then layer by layer.
    pub fn from_texels(gpu: &Device, extent: D::Extent, texels: &[F::Texel]) -> Result<Self, Error> {
        let mut image = Self::undefined(gpu, Self::shape(extent))?;
        if F::INFO.stencil {
            image.any.zero()?;
        }
        image.write(texels)?;
        Ok(image)
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.any.device
    }

    /// Its size in texels.
    pub fn size(&self) -> D::Size {
        D::size(self.any.shape.volume)
    }

    /// The number of layers: 6 for each cube, and 1 for any other image that is not an array.
    pub fn layers(&self) -> u32 {
        self.any.shape.layers()
    }

    /// The number of mipmap levels: 1 unless it has been given more.
    pub fn levels(&self) -> u32 {
        self.any.shape.levels
    }

    /// Waits for the work that writes it, and copies level 0 to the host. It returns panics as
    /// [`Buffer::to_vec`](crate::Buffer::to_vec) does.
    pub fn to_vec(&self) -> Result<Vec<F::Texel>, Error> {
        self.read_level(0)
    }

    /// The same for any level.
    pub fn read_level(&self, level: u32) -> Result<Vec<F::Texel>, Error> {
        self.start_read(level)?.read_now()
    }

    /// Starts a read of level 0 as the work that is queued so far leaves it, and returns at once.
    pub fn read_later(&self) -> Result<Readback<F::Texel>, Error> {
        self.start_read(0)
    }

    fn start_read(&self, level: u32) -> Result<Readback<F::Texel>, Error> {
        self.any.shape.check_level(level)?;
        Readback::start(&self.any, self.any.shape.texels(level) as usize, |staging| self.any.copy_to(level, staging))
    }

    /// Replaces level 0. Work that is already queued sees the old texels.
    pub fn write(&mut self, texels: &[F::Texel]) -> Result<(), Error> {
        self.write_level(0, texels)
    }

    /// The same for any level.
    pub fn write_level(&mut self, level: u32, texels: &[F::Texel]) -> Result<(), Error> {
        self.any.shape.check_level(level)?;
        let needed = self.any.shape.texels(level);
        let given = texels.len();
        if needed != given as u64 {
            let part = if level == 0 { String::new() } else { format!("level {level} of ") };
            return Err(Error::argument(format_args!("{part}the image holds {needed} texels, but {given} were given")));
        }
        let depth = |&texel: &F::Texel| f32::from_bits(Into::<[F::Component; 4]>::into(F::decode(texel))[0].bits());
        if F::INFO.depth {
            texels.iter().map(depth).try_for_each(check_depth)?;
        }
        content::with_bytes(texels, |bytes| self.any.upload(level, bytes))
    }

    /// Queues a copy of a 2D image of the same size into level 0 of one layer. A 2D image has only layer 0.
    pub fn copy_to_layer(&mut self, layer: u32, source: &Image<F>) -> Result<(), Error> {
        self.device().check_owns(source.device(), "the source of the copy")?;
        let size = self.any.shape.volume.truncate();
        let layers = self.layers();
        let reason = if !matches!(
            D::KIND,
            DimensionKind::D2 | DimensionKind::D2Array | DimensionKind::Cube | DimensionKind::CubeArray
        ) {
            format!("a `{:?}` image has no layers to copy to; use a 2D image, an array or a cube", D::KIND)
        } else if layer >= layers {
            format!("there is no layer {layer} in an image of {layers}")
        } else if size != source.size() {
            format!("the source of the copy has size {}, but a layer has {size}; make them equal", source.size())
        } else {
            return self.any.copy_from(&source.any, layer);
        };
        Err(Error::argument(reason))
    }

    /// Queues the filling of every mipmap level from level 0. An image of one level first gets all that it can have,
    /// unless it is an engine's.
    ///
    /// Call it again whenever level 0 has changed.
    pub fn generate_mipmaps(&mut self) -> Result<(), Error> {
        let shape = Shape { levels: D::KIND.full_levels(self.any.shape.volume), ..self.any.shape };
        self.any.check_mipmaps()?;
        let is_borrowed = !self.device().is_simulator() && self.any.handle.is_borrowed();
        if self.levels() == 1 && shape.levels > 1 && !is_borrowed {
            let larger = Self::undefined(self.device(), shape)?;
            larger.any.copy_from(&self.any, 0)?;
            *self = larger;
        }
        self.any.fill_levels()
    }

    /// Names it for debuggers such as RenderDoc.
    pub fn set_name(&mut self, name: &str) {
        self.any.name(|objects| *objects.handle, name);
    }
}

pub(super) fn check_depth(depth: f32) -> Result<(), Error> {
    if (0.0..=1.0).contains(&depth) {
        return Ok(());
    }
    Err(Error::argument(format_args!("a depth image can't hold {depth}; depths go from 0 to 1")))
}

impl<F: Format, D: Dimension> fmt::Debug for Image<F, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image<{}, {:?}>({})", F::INFO.name, D::KIND, self.any.shape.volume)
    }
}
