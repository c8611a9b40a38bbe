//! Draws a part of the Mandelbrot set to mandelbrot.png: `cargo run -p mandelbrot [WIDTH]`.
//!
//! The same function runs on the CPU: to check the GPU, or in its place where there is no Vulkan driver.

use std::fs::File;
use std::process::ExitCode;

use shader_runtime::{Error, math, prelude::*};

/// How many steps `z = z² + c` takes to escape, with a fraction that hides the bands. Points of the set never do.
fn escape_time(c: Vec2) -> Option<f32> {
    let (mut x, mut y) = (0.0, 0.0);
    for step in 0..400 {
        (x, y) = (x * x - y * y + c.x, 2.0 * x * y + c.y);
        let squared = x * x + y * y;
        if squared > 256.0 {
            return Some(step as f32 + 4.0 - squared.log2().log2());
        }
    }
    None
}

fn palette(time: f32) -> Vec3 {
    let phase = time.sqrt() * 0.75;
    0.5 + 0.5 * vec3((phase - 0.1).cos(), (phase + 0.4).cos(), (phase + 1.0).cos())
}

#[shader(compute, workgroup_size(8, 8))]
fn mandelbrot(#[builtin(global_invocation_id)] id: UVec3, size: UVec2, pixel_width: f32, pixels: &mut [u32]) {
    if id.x < size.x && id.y < size.y {
        let c = vec2(-0.7463, 0.1102) + (id.xy().as_vec2() - size.as_vec2() * 0.5) * pixel_width;
        let color = escape_time(c).map_or(Vec3::ZERO, palette);
        pixels[(id.y * size.x + id.x) as usize] = math::pack4x8unorm(color.extend(1.0));
    }
}

const VIEW_WIDTH: f32 = 0.016;

fn on_cpu(size: UVec2) -> Vec<u32> {
    let mut pixels = vec![0; size.element_product() as usize];
    mandelbrot::run_on_cpu(size, size, VIEW_WIDTH / size.x as f32, &mut pixels);
    pixels
}

fn on_gpu(gpu: &Device, size: UVec2) -> Result<Vec<u32>, Error> {
    let mut pixels = gpu.zeros(size.element_product() as usize)?;
    mandelbrot::dispatch(gpu, size, size, VIEW_WIDTH / size.x as f32, &mut pixels)?;
    pixels.to_vec()
}

/// The steps are the same to the bit. Only the palette's logarithms and cosines may round differently.
fn matches_the_cpu(size: UVec2, pixels: &[u32]) -> bool {
    let bytes = |pixels: &[u32]| pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect::<Vec<u8>>();
    bytes(pixels).into_iter().zip(bytes(&on_cpu(size))).all(|(gpu, cpu)| gpu.abs_diff(cpu) <= 1)
}

/// A 16:9 picture of the width on the command line.
fn picture_size() -> Result<UVec2, String> {
    let text = std::env::args_os().nth(1).unwrap_or("1280".into());
    match text.to_str().and_then(|text| text.replace('_', "").parse::<u32>().ok()) {
        Some(width @ 1..=16_384) => Ok(uvec2(width, (width * 9).div_ceil(16))),
        _ => Err(format!("expected the picture's width, from 1 to 16384, but got {text:?}; the default is 1280")),
    }
}

/// Writes pixels whose lowest byte is red.
fn write_png(path: &str, size: UVec2, pixels: &[u32]) -> Result<(), png::EncodingError> {
    let bytes: Vec<u8> = pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect();
    let mut encoder = png::Encoder::new(File::create(path)?, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()
}

fn save(size: UVec2, pixels: &[u32]) -> Result<(), String> {
    let path = "mandelbrot.png";
    write_png(path, size, pixels).map_err(|error| format!("{path}: {error}"))?;
    println!("Wrote {path}");
    Ok(())
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let size = picture_size()?;
    match Device::new() {
        Ok(gpu) => {
            println!("Running on {}", gpu.name());
            let pixels = on_gpu(&gpu, size)?;
            save(size, &pixels)?;
            if !matches_the_cpu(size, &pixels) {
                return Err("the GPU and the CPU disagree".into());
            }
            println!("Every pixel is within 1/255 of the CPU's");
        }
        Err(error @ (Error::NoLoader { .. } | Error::NoDevice { .. })) => {
            println!("Running the same function on the CPU, because {error}");
            save(size, &on_cpu(size))?;
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("Error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
#[path = "../../../tests/support/mod.rs"]
mod support;
#[cfg(test)]
#[path = "../../../tests/support/webgpu.rs"]
mod webgpu;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_cpu_at_any_size() -> Result<(), Error> {
        support::validate(mandelbrot::SPIRV);
        webgpu::translate(mandelbrot::SPIRV);
        let gpu = support::gpu();
        for size in [uvec2(1, 1), uvec2(7, 9), uvec2(129, 73)] {
            assert!(matches_the_cpu(size, &on_gpu(&gpu, size)?), "at the size {size}");
        }
        Ok(())
    }

    #[test]
    fn only_points_outside_the_set_escape() {
        assert_eq!(escape_time(vec2(-1.0, 0.0)), None);
        assert!(escape_time(vec2(0.26, 0.0)) > escape_time(vec2(1.0, 0.0)));
    }
}
