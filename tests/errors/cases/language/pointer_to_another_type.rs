use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = unsafe { *(&1.5f32 as *const f32 as *const u32) };
}

fn main() {}
