use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(workgroup_id)] group: u32, len: usize, total: &mut u32) {
    *total = group + len as u32;
}

fn main() {}
