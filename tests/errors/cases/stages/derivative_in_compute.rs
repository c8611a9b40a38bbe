use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = dpdx(out[1]);
}

fn main() {}
