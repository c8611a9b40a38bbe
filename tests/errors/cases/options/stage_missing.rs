use shader_runtime::prelude::*;

#[shader(workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = 1;
}

fn main() {}
