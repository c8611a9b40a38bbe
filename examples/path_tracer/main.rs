//! Traces glass, metal and matte balls to path_tracer.png: `cargo run --example path_tracer [WIDTH] [SAMPLES]`.
//!
//! The tracer, in tracer.rs, is everyday Rust: traits, enums, `Option`, closures and iterators. The CPU runs the same
//! code with the same random numbers, to check the picture.

#[path = "../support/mod.rs"]
mod support;
mod tracer;

use indicatif::ProgressBar;
use shader_runtime::{math, prelude::*};
use support::Result;
use tracer::{Ball, Camera, Material, sample};

/// Adds one more path to each pixel's sum. Short dispatches keep a desktop responsive.
#[shader(compute, workgroup_size(8, 8))]
fn trace(#[builtin(global_invocation_id)] id: UVec3, camera: Camera, pass: u32, balls: &[Ball], sums: &mut [Vec3]) {
    if id.x < camera.size.x && id.y < camera.size.y {
        sums[(id.y * camera.size.x + id.x) as usize] += sample(&camera, balls, id.xy(), pass);
    }
}

fn scene(size: UVec2) -> (Camera, Vec<Ball>) {
    let ball = |x, z, radius, material| Ball { center: vec3(x, radius, z), radius, material };
    let balls = vec![
        ball(0.0, 0.0, 1.0, Material::Glass { index: 1.5 }),
        ball(-2.1, -0.9, 1.0, Material::Matte(vec3(0.75, 0.12, 0.06))),
        ball(2.1, -0.9, 1.0, Material::Metal { tint: vec3(0.9, 0.65, 0.3), roughness: 0.03 }),
        ball(-1.3, 1.5, 0.35, Material::Metal { tint: Vec3::splat(0.85), roughness: 0.2 }),
        ball(1.3, 1.6, 0.35, Material::Matte(vec3(0.05, 0.25, 0.7))),
        ball(2.5, 1.0, 0.25, Material::Matte(vec3(0.15, 0.55, 0.2))),
    ];
    (Camera::new(vec3(0.6, 2.0, 7.5), vec3(0.0, 0.7, 0.0), size), balls)
}

/// The mean of a pixel's paths, as a screen wants it.
fn develop(sum: Vec3, samples: u32) -> u32 {
    math::pack4x8unorm((sum / samples as f32).powf(1.0 / 2.2).extend(1.0))
}

fn render(gpu: &Device, size: UVec2, samples: u32, progress: &ProgressBar) -> Result<Vec<u32>> {
    let (camera, balls) = scene(size);
    let (balls, mut sums) = (gpu.buffer(&balls)?, gpu.zeros(size.element_product() as usize)?);
    for pass in progress.wrap_iter(0..samples) {
        trace::dispatch(gpu, size, camera, pass, &balls, &mut sums)?;
        gpu.finish()?;
    }
    progress.finish_and_clear();
    Ok(sums.to_vec()?.into_iter().map(|sum| develop(sum, samples)).collect())
}

/// Traces about 100,000 paths again on the CPU, in pixels from all over the picture.
///
/// A root that rounds differently can send a path past an edge, so 1% of the pixels may be more than 2/255 off.
fn check(size: UVec2, samples: u32, pixels: &[u32]) -> Result {
    let (camera, balls) = scene(size);
    let chosen = (0..pixels.len()).step_by((pixels.len() * samples as usize / 100_000) | 1);
    let count = chosen.len();
    let is_off = |&i: &usize| {
        let pixel = uvec2(i as u32 % size.x, i as u32 / size.x);
        let sum = (0..samples).map(|pass| sample(&camera, &balls, pixel, pass)).sum();
        support::difference(develop(sum, samples).to_le_bytes(), pixels[i].to_le_bytes()) > 2
    };
    let off = chosen.filter(is_off).count();
    println!("{} of {count} pixels are within 2/255 of the CPU's; 99% must be", count - off);
    support::ensure(off * 100 <= count, "the GPU and the CPU disagree")
}

fn main() -> Result {
    let size = support::picture_size(640)?;
    let samples = support::argument(2, "the number of paths for each pixel", 48, 1..=100_000)? as u32;
    let pixels = render(&support::device()?, size, samples, &ProgressBar::new(samples.into()))?;
    support::save("path_tracer.png", size, &pixels)?;
    check(size, samples, &pixels)
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn every_pixel_is_compared_with_the_cpu() -> Result {
        validate(trace::SPIRV);
        let gpu = gpu();
        for (size, samples) in [(uvec2(1, 1), 1), (uvec2(9, 7), 16), (uvec2(65, 37), 4)] {
            check(size, samples, &render(&gpu, size, samples, &ProgressBar::hidden())?)?;
        }
        Ok(())
    }

    #[test]
    fn a_black_picture_fails_the_check() {
        assert!(check(uvec2(4, 4), 1, &[0xFF00_0000; 16]).is_err());
    }
}
