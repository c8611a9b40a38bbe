use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[cfg(debug_assertions)] _trace: &mut [u32], out: &mut [u32]) {
    out[0] = 1;
}

fn main() {}
