//! PNG and JPEG files.
//!
//! A file's numbers are taken as they are, from 0 to 1. So an sRGB format holds the same bytes as the file and gives
//! a shader linear colours, and any other format gives it the file's own.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use glam::Vec4;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgba};

use crate::format::{ColorFormat, Format, Rgba8Srgb, Rgba8Unorm, Rgba16Unorm};
use crate::vulkan::error::Limit;
use crate::{Device, Error, Image};

fn file_error(path: &Path, reason: impl ToString) -> Error {
    Error::File { path: path.into(), reason: reason.to_string() }
}

fn read_error(path: &Path, error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => file_error(path, error),
        ImageError::Limits(_) => {
            file_error(path, "the picture takes more than 512 MiB; scale it down, or load it in a smaller format")
        }
        other => file_error(path, format_args!("this is not a sound PNG or JPEG file ({other})")),
    }
}

/// Reads only the header.
fn open(path: &Path) -> Result<impl ImageDecoder, ImageError> {
    ImageReader::open(path)?.with_guessed_format()?.into_decoder()
}

/// A small file can hold a huge picture, so both its pixels and the texels that they become must be within the limit.
fn decode(mut decoder: impl ImageDecoder, texel_bytes: usize) -> Result<DynamicImage, ImageError> {
    let (width, height) = decoder.dimensions();
    Limits::default().reserve((u64::from(width) * u64::from(height)).saturating_mul(texel_bytes as u64))?;
    Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Converts a row at a time, since the whole picture in RGBA could be eight times the size of both ends.
fn texels<F: ColorFormat<Component = f32>>(picture: DynamicImage) -> Result<Vec<F::Texel>, Error> {
    let mut texels = Vec::new();
    texels.try_reserve_exact(picture.width() as usize * picture.height() as usize).map_err(|_| Error::OutOfMemory)?;
    for y in 0..picture.height() {
        let row = picture.crop_imm(0, y, picture.width(), 1);
        if F::INFO.is_srgb() {
            texels.extend(row.into_rgba8().pixels().map(|pixel| F::encode(Rgba8Srgb::decode(pixel.0))));
        } else {
            texels.extend(row.into_rgba16().pixels().map(|pixel| F::encode(Rgba16Unorm::decode(pixel.0))));
        }
    }
    Ok(texels)
}

impl Device {
    /// Reads a PNG or JPEG file of any depth, grey or in colour, turned upright.
    ///
    /// With an sRGB format, a shader sees linear colours. With any other, it sees the file's numbers, from 0 to 1.
    ///
    /// A picture is refused before it is decoded if it is too wide or too high for the device, or if it takes more than
    /// 512 MiB, in the file's format or in `F`.
    pub fn load_image<F: ColorFormat<Component = f32>>(&self, path: impl AsRef<Path>) -> Result<Image<F>, Error> {
        let path = path.as_ref();
        let decoder = open(path).map_err(|error| read_error(path, error))?;
        let (width, height) = decoder.dimensions();
        Limit::new("maxImageDimension2D", self.limits().max_image_dimension2_d, "scale it down")
            .check(width.max(height), format_args!("the picture of {width}×{height} in {}", path.display()))?;
        let picture = decode(decoder, size_of::<F::Texel>()).map_err(|error| read_error(path, error))?;
        self.image_from([picture.width(), picture.height()], &texels::<F>(picture)?)
    }
}

impl<F: ColorFormat<Component = f32>> Image<F> {
    /// Waits for the queued work, and writes level 0 to a file whose name ends in `.png`, `.jpg` or `.jpeg`.
    ///
    /// Values are clamped from 0 to 1, and one channel is saved as grey. A PNG has 16 bits where the format has more
    /// than 8. A JPEG has no alpha.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format =
            ImageFormat::from_path(path).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg));
        let format = format.ok_or_else(|| file_error(path, "an image's name must end in `.png`, `.jpg` or `.jpeg`"))?;
        let texels = self.to_vec()?;
        let size = self.size();
        let color = |x: u32, y: u32| {
            let color: Vec4 = F::decode(texels[y as usize * size.x as usize + x as usize]);
            if F::INFO.channels == 1 { Vec4::splat(color.x).with_w(1.0) } else { color }
        };
        let deep = size_of::<F::Texel>() > F::INFO.channels as usize;
        let picture: DynamicImage = if deep && format == ImageFormat::Png {
            ImageBuffer::from_fn(size.x, size.y, |x, y| Rgba(Rgba16Unorm::encode(color(x, y)))).into()
        } else {
            let encode = if F::INFO.is_srgb() { Rgba8Srgb::encode } else { Rgba8Unorm::encode };
            ImageBuffer::from_fn(size.x, size.y, |x, y| Rgba(encode(color(x, y)))).into()
        };
        let picture = if format == ImageFormat::Jpeg { picture.into_rgb8().into() } else { picture };
        // A file that is already there is touched only once there is something to put in it.
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).map_err(|error| file_error(path, error))?;
        fs::write(path, bytes.into_inner()).map_err(|error| file_error(path, error))
    }
}
