use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[each(chunks(0))] values: &mut [f32]) {
    values.fill(1.0);
}

fn main() {}
