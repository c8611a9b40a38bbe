use shader_runtime::prelude::*;

#[shader]
fn blend(a: f32, b: f32) -> f32 {
    (a + b) / 2.0
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = blend(out[1]);
}

fn main() {}
