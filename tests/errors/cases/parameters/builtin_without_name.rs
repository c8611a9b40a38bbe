use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin] id: UVec3, out: &mut [u32]) {
    out[0] = id.x;
}

fn main() {}
