use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    if out[0] < 0.0 {
        discard();
    }
}

fn main() {}
