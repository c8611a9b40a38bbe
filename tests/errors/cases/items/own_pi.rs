use shader_runtime::prelude::*;

const PI: f32 = 3.0;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] *= PI;
}

fn main() {}
