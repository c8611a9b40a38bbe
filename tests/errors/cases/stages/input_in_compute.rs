use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[input] at: Vec3, out: &mut [Vec3]) {
    out[0] = at;
}

fn main() {}
