use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), capabilities())]
fn kernel(out: &mut [u32]) {
    let (a, b) = (out[1], out[2]);
    out[0] = ((a as u64 * b as u64) >> 32) as u32;
}

fn main() {}
