use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), instances(f32))]
fn kernel<T: Copy + Ord>(out: &mut [T]) {
    out[0] = out[1].max(out[2]);
}

fn main() {}
