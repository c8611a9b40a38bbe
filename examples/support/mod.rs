//! What the examples share: their argument, their errors, random input and a stopwatch.
#![allow(dead_code, reason = "each example uses a part")]

use std::fmt;
use std::ops::RangeInclusive;

use shader_runtime::prelude::*;

pub mod scenery;
#[cfg(test)]
pub mod testing;

/// Any error. `main` prints it as plain text.
pub struct Failure(pub String);

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl<E: fmt::Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn ensure(condition: bool, complaint: impl fmt::Display) -> Result {
    if condition { Ok(()) } else { Err(complaint.into()) }
}

/// The optional number at a position of the command line, from 1.
pub fn argument(position: usize, what: &str, default: usize, allowed: RangeInclusive<usize>) -> Result<usize> {
    let Some(text) = std::env::args_os().nth(position) else { return Ok(default) };
    let number = text.to_str().and_then(|text| text.replace('_', "").parse().ok());
    let (least, most) = (allowed.start(), allowed.end());
    let complaint = format!("expected {what}, from {least} to {most}, but got {text:?}; the default is {default}");
    number.filter(|number| allowed.contains(number)).ok_or(Failure(complaint))
}

/// A 16:9 picture of the width on the command line.
pub fn picture_size(default_width: usize) -> Result<UVec2> {
    let width = argument(1, "the picture's width", default_width, 1..=16_384)? as u32;
    Ok(uvec2(width, (width * 9).div_ceil(16)))
}

/// Opens the best device, and names it.
pub fn device() -> Result<Device> {
    let gpu = Device::new()?;
    println!("Running on {}", gpu.name());
    Ok(gpu)
}

/// Endless random bits, the same in every run.
pub fn random() -> impl Iterator<Item = u32> {
    let mut state = 1u64;
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 32) as u32
    })
}

/// Times the work that `queue` queues by the device's clock, and prints how many `units` it did each second.
pub fn measure(gpu: &Device, amount: f64, units: &str, queue: impl FnOnce() -> Result) -> Result {
    let start = gpu.timestamp()?;
    queue()?;
    let time = gpu.timestamp()?.since(&start)?;
    println!("{amount} {units} in {time:.2?}: {:.1} million a second", amount / time.as_secs_f64().max(1e-9) / 1e6);
    Ok(())
}

/// Writes a PNG of pixels whose lowest byte is red.
pub fn save(path: &str, size: UVec2, pixels: &[u32]) -> Result {
    let bytes: Vec<u8> = pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect();
    image::save_buffer(path, &bytes, size.x, size.y, image::ColorType::Rgba8).map_err(|it| format!("{path}: {it}"))?;
    println!("Wrote {path}");
    Ok(())
}

/// The largest difference between two pixels in any channel.
pub fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.into_iter().zip(b).fold(0, |most, (a, b)| most.max(a.abs_diff(b)))
}
