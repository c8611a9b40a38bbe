use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    core::mem::swap(&mut out[0], &mut out[1]);
}

fn main() {}
