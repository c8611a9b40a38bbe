use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(input: &[f32], out: &mut [f32]) {
    out[0] = input[1];
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    let mut data = gpu.zeros::<f32>(2)?;
    kernel::dispatch(&gpu, 1, &data, &mut data)
}
