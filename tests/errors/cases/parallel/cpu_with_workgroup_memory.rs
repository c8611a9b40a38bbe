use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[workgroup] tile: &mut [u32; 64], out: &mut [u32]) {
    out[0] = tile[0];
}

fn main() {
    kernel::run_on_cpu(64, &mut [0]);
}
