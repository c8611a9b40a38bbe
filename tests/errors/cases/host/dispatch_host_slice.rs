use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(input: &[f32], out: &mut [f32]) {
    out[0] = input[0];
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    let input = vec![1.0f32];
    kernel::dispatch(&gpu, 1, &input, &mut gpu.zeros(1)?)
}
