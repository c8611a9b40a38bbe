//! Draws a part of the Mandelbrot set to mandelbrot.png: `cargo run --example mandelbrot [WIDTH]`.
//!
//! The same function runs on the CPU: to check the GPU, or in its place where there is no Vulkan driver.

mod support;

use shader_runtime::{Error, math, prelude::*};
use support::Result;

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

fn on_gpu(gpu: &Device, size: UVec2) -> Result<Vec<u32>> {
    let mut pixels = gpu.zeros(size.element_product() as usize)?;
    mandelbrot::dispatch(gpu, size, size, VIEW_WIDTH / size.x as f32, &mut pixels)?;
    Ok(pixels.to_vec()?)
}

/// The steps are the same to the bit. Only the palette's logarithms and cosines may round differently.
fn check(size: UVec2, pixels: &[u32]) -> Result {
    let close = |(a, b): (&u32, u32)| support::difference(a.to_le_bytes(), b.to_le_bytes()) <= 1;
    support::ensure(pixels.iter().zip(on_cpu(size)).all(close), "the GPU and the CPU disagree")?;
    println!("Every pixel is within 1/255 of the CPU's");
    Ok(())
}

fn main() -> Result {
    let size = support::picture_size(1280)?;
    match Device::new() {
        Ok(gpu) => {
            println!("Running on {}", gpu.name());
            let pixels = on_gpu(&gpu, size)?;
            support::save("mandelbrot.png", size, &pixels)?;
            check(size, &pixels)
        }
        Err(error @ (Error::NoLoader { .. } | Error::NoDevice { .. })) => {
            println!("Running the same function on the CPU, because {error}");
            support::save("mandelbrot.png", size, &on_cpu(size))
        }
        Err(error) => Err(error.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn matches_the_cpu_at_any_size() -> Result {
        validate(mandelbrot::SPIRV);
        let gpu = gpu();
        [uvec2(1, 1), uvec2(7, 9), uvec2(129, 73)].into_iter().try_for_each(|size| check(size, &on_gpu(&gpu, size)?))
    }

    #[test]
    fn only_points_outside_the_set_escape() {
        assert_eq!(escape_time(vec2(-1.0, 0.0)), None);
        assert!(escape_time(vec2(0.26, 0.0)) > escape_time(vec2(1.0, 0.0)));
    }
}
