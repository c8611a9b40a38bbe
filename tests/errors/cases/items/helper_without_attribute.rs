use shader_runtime::prelude::*;

fn double(x: u32) -> u32 {
    x * 2
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = double(out[1]);
}

fn main() {}
