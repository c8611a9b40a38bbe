use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = (out[1] as usize % 5_000_000_000) as u32;
}

fn main() {}
