use shader_runtime::prelude::*;

#[shader]
fn half(x: f32) -> f32 {
    x / 2
}

#[shader]
fn quarter(x: f32) -> f32 {
    half(half(x))
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = quarter(out[1]);
}

fn main() {}
