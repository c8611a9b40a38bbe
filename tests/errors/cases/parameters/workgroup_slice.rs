use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[workgroup] tile: &mut [u32]) {
    tile[0] = 1;
}

fn main() {}
