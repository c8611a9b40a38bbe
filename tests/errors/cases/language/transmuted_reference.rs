use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = unsafe { std::mem::transmute::<&f32, &u32>(&1.5) }.count_ones();
}

fn main() {}
