use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(position)] at: Vec4, out: &mut [Vec4]) {
    out[0] = at;
}

fn main() {}
