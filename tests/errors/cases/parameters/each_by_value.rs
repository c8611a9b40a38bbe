use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[each] value: f32, out: &mut [f32]) {
    out[0] = value;
}

fn main() {}
