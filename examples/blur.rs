//! Blurs a PNG or JPEG file to blur.png: `cargo run --example blur [FILE] [SIGMA]`.
//!
//! It mixes light, not the file's numbers, and weighs it by alpha, so that edges don't darken and the colour of
//! transparent pixels doesn't show. The result has 16 bits and alpha, whatever the file had.

mod support;

use std::path::Path;

use shader_runtime::prelude::*;
use support::Result;

/// An sRGB colour as light, times its alpha.
fn to_light(color: Vec4) -> Vec4 {
    let decode = |x: f32| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    (color.xyz().map(decode) * color.w).extend(color.w)
}

fn from_light(light: Vec4) -> Vec4 {
    let encode = |x: f32| if x <= 0.003_130_8 { x * 12.92 } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
    if light.w > 0.0 { (light.xyz() / light.w).map(encode).extend(light.w) } else { Vec4::ZERO }
}

#[shader(fragment)]
fn decode(#[builtin(position)] at: Vec4, source: &Texture2d) -> Vec4 {
    to_light(source.load(at.xy().as_uvec2(), 0))
}

#[shader(fragment)]
fn encode(#[builtin(position)] at: Vec4, source: &Texture2d) -> Vec4 {
    from_light(source.load(at.xy().as_uvec2(), 0))
}

/// A Gaussian blur is one along the rows, and then one along the columns. The picture's edge repeats outwards.
#[shader(fragment)]
fn blur_along(#[builtin(position)] at: Vec4, axis: IVec2, weights: &[f32], source: &Texture2d) -> Vec4 {
    let first = at.xy().as_ivec2() - axis * (weights.len() / 2) as i32;
    let last_pixel = source.size().as_ivec2() - 1;
    let tap = |i: usize| source.load((first + axis * i as i32).clamp(IVec2::ZERO, last_pixel).as_uvec2(), 0);
    weights.iter().enumerate().map(|(i, &weight)| tap(i) * weight).sum()
}

/// A bell curve out to three times `sigma`, which adds up to 1.
fn weights(sigma: i32) -> Vec<f32> {
    let bell = (-3 * sigma..=3 * sigma).map(|x| (-0.5 * (x as f32 / sigma.max(1) as f32).powi(2)).exp());
    let total: f32 = bell.clone().sum();
    bell.map(|height| height / total).collect()
}

/// Blurs some of the pixels again on the CPU, in both directions at once.
fn check(size: IVec2, weights: &[f32], before: &[[f32; 4]], after: &[[f32; 4]]) -> Result {
    let (taps, radius) = (weights.len(), weights.len() as i32 / 2);
    for i in (0..after.len()).step_by((after.len() * taps * taps / 2_000_000) | 1) {
        let corner = ivec2(i as i32 % size.x, i as i32 / size.x) - radius;
        let tap = |x: usize, y: usize| {
            let at = (corner + ivec2(x as i32, y as i32)).clamp(IVec2::ZERO, size - 1);
            to_light(before[(at.y * size.x + at.x) as usize].into()) * weights[x] * weights[y]
        };
        let want = (0..taps).map(|y| (0..taps).map(|x| tap(x, y)).sum::<Vec4>()).sum();
        support::ensure(to_light(after[i].into()).abs_diff_eq(want, 1e-4), format_args!("pixel {i} is wrong"))?;
    }
    println!("The light is within 0.0001 of the CPU's");
    Ok(())
}

fn run(gpu: &Device, path: &Path, sigma: i32) -> Result<Image<Rgba32Float>> {
    let mut picture = gpu.load_image::<Rgba32Float>(path)?;
    let (size, before, weights) = (picture.size(), picture.to_vec()?, weights(sigma));
    let (gpu_weights, mut spare) = (gpu.buffer(&weights)?, gpu.image::<Rgba32Float>(size)?);
    support::measure(gpu, before.len() as f64, "pixels", || {
        decode::draw(gpu, &mut spare, &picture)?;
        blur_along::draw(gpu, &mut picture, IVec2::X, &gpu_weights, &spare)?;
        blur_along::draw(gpu, &mut spare, IVec2::Y, &gpu_weights, &picture)?;
        Ok(encode::draw(gpu, &mut picture, &spare)?)
    })?;
    check(size.as_ivec2(), &weights, &before, &picture.to_vec()?)?;
    Ok(picture)
}

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images/textured_cube.jpg");

fn main() -> Result {
    let path = std::env::args_os().nth(1).unwrap_or(SAMPLE.into());
    let sigma = support::argument(2, "the blur's standard deviation in pixels", 4, 0..=200)?;
    run(&support::device()?, path.as_ref(), sigma as i32)?.save("blur.png")?;
    println!("Wrote blur.png");
    Ok(())
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, ImageBuffer, Rgba};

    use super::support::testing::*;
    use super::*;

    /// Blurs a file that exists only while `write` and the blur need it.
    fn blur_file(gpu: &Device, name: &str, sigma: i32, write: impl FnOnce(&Path)) -> Result<Vec<[f32; 4]>> {
        let path = std::env::temp_dir().join(format!("blur-{}-{name}", std::process::id()));
        write(&path);
        let blurred = run(gpu, &path, sigma);
        std::fs::remove_file(path)?;
        Ok(blurred?.to_vec()?)
    }

    #[test]
    fn blurs_every_kind_of_file() -> Result {
        [decode::SPIRV, blur_along::SPIRV, encode::SPIRV].into_iter().for_each(validate);
        let (gpu, mut random) = (gpu(), support::random());
        for (width, height, sigma) in [(1, 1, 2), (1, 9, 0), (19, 7, 1), (3, 2, 5)] {
            let noise = |_, _| Rgba([(); 4].map(|()| random.next().unwrap() as u16));
            let deep = DynamicImage::from(ImageBuffer::from_fn(width, height, noise));
            let files: [(_, DynamicImage); 6] = [
                ("grey.png", deep.to_luma8().into()),
                ("grey-alpha.png", deep.to_luma_alpha16().into()),
                ("alpha.png", deep.to_rgba8().into()),
                ("grey.jpg", deep.to_luma8().into()),
                ("color.jpg", deep.to_rgb8().into()),
                ("deep.png", deep),
            ];
            for (name, picture) in files {
                let pixels = blur_file(&gpu, name, sigma, |path| picture.save(path).unwrap())?;
                assert_eq!(pixels.len() as u32, width * height);
            }
        }
        Ok(())
    }

    #[test]
    fn transparent_pixels_lend_no_color() -> Result {
        let picture = image::RgbaImage::from_raw(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0]).unwrap();
        for [red, green, _, alpha] in blur_file(&gpu(), "edge.png", 1, |path| picture.save(path).unwrap())? {
            assert!(red > 0.999 && green == 0.0 && (0.2..0.8).contains(&alpha));
        }
        Ok(())
    }

    #[test]
    fn a_missing_or_broken_file_is_named() {
        let gpu = gpu();
        assert!(run(&gpu, "missing.png".as_ref(), 1).unwrap_err().0.starts_with("missing.png: "));
        for bytes in [&b""[..], b"text", &std::fs::read(SAMPLE).unwrap()[..100]] {
            let error = blur_file(&gpu, "broken.png", 1, |path| std::fs::write(path, bytes).unwrap()).unwrap_err();
            assert!(error.0.contains("broken.png: this is not a sound PNG or JPEG file"), "{error:?}");
        }
    }
}
