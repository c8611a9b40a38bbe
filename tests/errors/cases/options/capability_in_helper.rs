use shader_runtime::prelude::*;

#[shader]
fn high_product(a: u32, b: u32) -> u32 {
    ((a as u64 * b as u64) >> 32) as u32
}

#[shader(compute, workgroup_size(64), capabilities(Float64))]
fn kernel(out: &mut [u32]) {
    out[0] = high_product(out[1], out[2]);
}

fn main() {}
