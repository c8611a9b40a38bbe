use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(count: u32, out: &mut [f32]) {
    out[0] = out[1] * count;
}

fn main() {}
