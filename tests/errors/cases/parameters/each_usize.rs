use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[each] index: &mut usize) {
    *index += 1;
}

fn main() {}
