use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &[f32]) {
    out[0] = 1.0;
}

fn main() {}
