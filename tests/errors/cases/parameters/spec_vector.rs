use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[spec] size: UVec2, out: &mut [u32]) {
    out[0] = size.x;
}

fn main() {}
