use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(len: usize, out: &mut [u32]) {
    out[len] = 1;
}

fn main() {}
