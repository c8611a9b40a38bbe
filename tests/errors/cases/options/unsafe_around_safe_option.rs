use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), unsafe(float = "fast"))]
fn kernel(out: &mut [u32]) {
    out[0] = 1;
}

fn main() {}
