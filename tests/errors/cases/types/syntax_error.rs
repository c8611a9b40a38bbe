use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let value = 1
    out[0] = value;
}

fn main() {}
