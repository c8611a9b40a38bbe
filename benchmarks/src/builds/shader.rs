//! The shader whose compile time is measured: the path tracer of the examples, and this entry point. `glsl/trace.comp`
//! is the same program.

#[path = "../../../examples/path_tracer/tracer.rs"]
mod tracer;

use shader_runtime::prelude::*;
use tracer::{Ball, Camera, Material, sample};

const BALLS: [Ball; 3] = [
    Ball { center: vec3(0.0, 1.0, 0.0), radius: 1.0, material: Material::Glass { index: 1.5 } },
    Ball { center: vec3(-2.1, 1.0, -0.9), radius: 1.0, material: Material::Matte(vec3(0.75, 0.12, 0.06)) },
    Ball {
        center: vec3(2.1, 1.0, -0.9),
        radius: 1.0,
        material: Material::Metal { tint: vec3(0.9, 0.65, 0.3), roughness: 0.03 },
    },
];

/// Brings any brightness below 1, and then to a screen's curve.
fn develop(light: Vec3) -> Vec4 {
    (light / (light + 1.0)).powf(1.0 / 2.2).extend(1.0)
}

#[shader(compute, workgroup_size(8, 8))]
pub fn trace(#[builtin(global_invocation_id)] id: UVec3, n: u32, pixels: &mut [Vec4]) {
    let camera = Camera::new(vec3(0.6, 2.0, 7.5), vec3(0.0, 0.7, 0.0), UVec2::splat(n));
    if id.x < n && id.y < n {
        pixels[(id.y * n + id.x) as usize] = develop(sample(&camera, &BALLS, id.xy(), 0));
    }
}
