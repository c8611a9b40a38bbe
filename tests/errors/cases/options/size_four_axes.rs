use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(2, 2, 2, 2))]
fn kernel(out: &mut [u32]) {
    out[0] = 1;
}

fn main() {}
