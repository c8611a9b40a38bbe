use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let first = &raw mut out[0];
    unsafe { *first = 1 };
}

fn main() {}
