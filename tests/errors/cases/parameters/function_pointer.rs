use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(step: fn(u32) -> u32, out: &mut [u32]) {
    out[0] = step(out[1]);
}

fn main() {}
