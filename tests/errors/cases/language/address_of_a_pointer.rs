use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = (out.as_ptr() as usize % 16) as u32;
}

fn main() {}
