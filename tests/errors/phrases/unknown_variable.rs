//~ cannot find value `totl`
use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(total: f32, out: &mut [f32]) {
    out[0] = total + totl;
}

fn main() {}
