use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = subgroup_broadcast_first((out[1], out[2])).0;
}

fn main() {}
