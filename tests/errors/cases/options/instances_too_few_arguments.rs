use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), instances(f32))]
fn kernel<T: Copy, const N: usize>(out: &mut [T]) {
    out[0] = out[N];
}

fn main() {}
