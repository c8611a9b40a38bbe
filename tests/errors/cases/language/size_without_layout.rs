use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(1))]
fn kernel(out: &mut [u32]) {
    out[0] = size_of::<Option<char>>() as u32;
}

fn main() {}
