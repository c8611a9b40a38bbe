//~ a_shader_takes_Vec3_for_the_standard_one
use shader_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Vec3 {
    x: f32,
}

#[shader]
fn across(v: Vec3) -> f32 {
    v.x
}

fn main() {}
