use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), instances(f32, u32))]
fn kernel<T: Copy>(out: &mut [T]) {
    out[0] = out[1];
}

fn main() {
    println!("{}", kernel::<i32>::SPIRV.len());
}
