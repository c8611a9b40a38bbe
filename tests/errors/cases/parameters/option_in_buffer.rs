use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [Option<u32>]) {
    out[0] = None;
}

fn main() {}
