use shader_runtime::prelude::*;

const GROUP: u32 = 64;

#[shader(compute, workgroup_size(GROUP))]
fn kernel(out: &mut [u32]) {
    out[0] = 1;
}

fn main() {}
