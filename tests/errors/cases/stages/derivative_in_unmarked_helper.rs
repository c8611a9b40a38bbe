use shader_runtime::prelude::*;

fn slope(x: f32) -> f32 {
    dpdx(x)
}

fn steepness(x: f32) -> f32 {
    slope(x).abs()
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = steepness(out[1]);
}

fn main() {}
