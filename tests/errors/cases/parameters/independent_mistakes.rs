use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(workgroup_id)] group: u32, letter: char, total: &mut usize) {
    *total = group as usize + letter as usize;
}

fn main() {}
