use shader_runtime::prelude::*;

use shader_runtime::gpu::Accumulator;

#[shader(compute, workgroup_size(32))]
fn kernel(numbers: &mut [f32]) {
    Accumulator::<f32, 16, 16>::splat(1.0).store(numbers, 0, 16);
}

fn main() {}
