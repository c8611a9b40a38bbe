use shader_runtime::prelude::*;

fn dpdx(x: f32) -> f32 {
    x * 2.0
}

#[shader(fragment)]
fn paint(#[builtin(position)] at: Vec4) -> Vec4 {
    Vec4::splat(dpdx(at.x))
}

fn main() {}
