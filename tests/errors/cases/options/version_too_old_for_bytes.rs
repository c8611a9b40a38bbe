use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), spirv = "1.0")]
fn kernel(bytes: &[u8], out: &mut [u32]) {
    out[0] = bytes[0].into();
}

fn main() {}
