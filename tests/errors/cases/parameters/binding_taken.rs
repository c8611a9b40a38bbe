use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[binding(binding = 1)] input: &[u32], #[binding(binding = 1)] out: &mut [u32]) {
    out[0] = input[0];
}

fn main() {}
