//! PNG and JPEG files.
//!
//! A file's numbers are taken as they are, from 0 to 1. So an sRGB format holds the same bytes as the file and gives
//! a shader linear colours, and any other format gives it the file's own.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use glam::Vec4;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba};

use crate::format::{ColorFormat, Format, Rgba8Srgb, Rgba8Unorm, Rgba16Unorm};
use crate::{Device, Error, Image};

fn file_error(path: &Path, reason: impl ToString) -> Error {
    Error::File { path: path.into(), reason: reason.to_string() }
}

fn decode(path: &Path) -> Result<DynamicImage, ImageError> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

impl Device {
    /// Reads a PNG or JPEG file of any depth, grey or in colour, turned upright.
    ///
    /// With an sRGB format, a shader sees linear colours. With any other, it sees the file's numbers, from 0 to 1.
    pub fn load_image<F: ColorFormat<Component = f32>>(&self, path: impl AsRef<Path>) -> Result<Image<F>, Error> {
        let picture = decode(path.as_ref()).map_err(|error| match error {
            ImageError::IoError(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => {
                file_error(path.as_ref(), error)
            }
            ImageError::Limits(_) => file_error(path.as_ref(), "the picture takes more than 512 MiB; scale it down"),
            other => file_error(path.as_ref(), format_args!("this is not a sound PNG or JPEG file ({other})")),
        })?;
        let size = [picture.width(), picture.height()];
        let texels: Vec<_> = if F::INFO.is_srgb() {
            picture.into_rgba8().pixels().map(|pixel| F::encode(Rgba8Srgb::decode(pixel.0))).collect()
        } else {
            picture.into_rgba16().pixels().map(|pixel| F::encode(Rgba16Unorm::decode(pixel.0))).collect()
        };
        self.image_from(size, &texels)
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
        let (texels, size) = (self.to_vec()?, self.size());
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
