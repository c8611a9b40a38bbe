use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u64]) {
    out[0] = ((out[1] as u128 * 3) >> 64) as u64;
}

fn main() {}
