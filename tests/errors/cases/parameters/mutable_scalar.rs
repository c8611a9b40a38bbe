use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(total: &mut u32) {
    *total += 1;
}

fn main() {}
