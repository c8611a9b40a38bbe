use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [Vec3]) {
    out[0] = out[1].normalise();
}

fn main() {}
