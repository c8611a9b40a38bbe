//~ `&[u32]` can't cross to the GPU
use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(rows: &[&[u32]], out: &mut [u32]) {
    out[0] = rows[0][0];
}

fn main() {}
