use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [Vec2]) {
    out[0].z = 1.0;
}

fn main() {}
