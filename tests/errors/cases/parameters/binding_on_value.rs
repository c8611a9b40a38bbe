use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[binding(binding = 2)] by: u32, out: &mut [u32]) {
    out[0] *= by;
}

fn main() {}
