use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), capabilities(GroupNonUniformVote))]
fn kernel(out: &mut [u32]) {
    out[0] = subgroup_add(out[1]);
}

fn main() {}
