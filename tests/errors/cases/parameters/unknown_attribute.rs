use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[uniform] by: f32, out: &mut [f32]) {
    out[0] *= by;
}

fn main() {}
