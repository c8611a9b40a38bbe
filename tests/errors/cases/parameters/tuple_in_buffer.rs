use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [(u32, f32)]) {
    out[0] = (1, 2.0);
}

fn main() {}
