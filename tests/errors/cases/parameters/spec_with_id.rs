use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[spec(id = 7)] gain: u32, out: &mut [u32]) {
    out[0] *= gain;
}

fn main() {}
