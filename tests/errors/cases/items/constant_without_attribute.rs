use shader_runtime::prelude::*;

const GRAVITY: f32 = 9.8;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] -= GRAVITY;
}

fn main() {}
