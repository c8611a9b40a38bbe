//! What a renderer needs beyond a first triangle, from `#[shader]` to the pixels.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

/// What a call returns. On a device that lacks a feature for it, the test ends here.
macro_rules! supported {
    ($gpu:expr, $result:expr) => {
        match $result {
            Err(shader_runtime::Error::Unsupported { feature, .. }) if !crate::has_everything(&$gpu) => {
                eprintln!("the device lacks {feature}");
                return Ok(());
            }
            result => result?,
        }
    };
}

mod builtins;
mod engines;
mod indirect;
mod layouts;
mod meshes;
mod profile;
mod rays;
mod settings;
mod textures;
mod webgpu;

use shader_runtime::{Error, prelude::*};

type Outcome = Result<(), Error>;

/// Lavapipe has each of these features from version 26 on, so there no test may end early.
fn has_everything(gpu: &Device) -> bool {
    gpu.name().contains("llvmpipe") && gpu.info().driver.contains("Mesa 26")
}

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, parts: &[&str]) {
    let message = result.err().expect("this must fail").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in: {message}");
}

/// A corner of a triangle that covers the target.
#[shader]
fn covering(index: u32, depth: f32) -> Vec4 {
    vec4((index & 1) as f32 * 4.0 - 1.0, (index >> 1 & 1) as f32 * 4.0 - 1.0, depth, 1.0)
}

/// A corner of a triangle that covers only one pixel of a target of `width` by 1.
#[shader]
fn over_pixel(corner: u32, pixel: u32, width: u32) -> Vec4 {
    let x = pixel as f32 + [0.1, 0.9, 0.5][corner as usize % 3];
    vec4(x / width as f32 * 2.0 - 1.0, if corner % 3 == 2 { 0.9 } else { -0.9 }, 0.5, 1.0)
}

#[shader]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tagged {
    #[builtin(position)]
    clip: Vec4,
    tag: u32,
}

#[shader(fragment)]
fn show_tag(#[input] it: Tagged) -> u32 {
    it.tag
}

#[shader(vertex)]
fn cover(#[builtin(vertex_index)] index: u32, depth: f32) -> Vec4 {
    covering(index, depth)
}

#[shader(fragment)]
fn fill(color: Vec4) -> Vec4 {
    color
}
