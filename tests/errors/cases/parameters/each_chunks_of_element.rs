use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[each(chunks(4))] value: &mut f32) {
    *value = 1.0;
}

fn main() {}
