use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    let count: u32 = 3;
    out[0] = count;
}

fn main() {}
