use shader_runtime::prelude::*;

#[shader]
fn edge(distance: f32) -> f32 {
    distance / fwidth(distance)
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = edge(out[1]);
}

fn main() {}
