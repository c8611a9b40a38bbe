use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = 1.0;
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    kernel::dispatch(&gpu, 64.0f32, &mut gpu.zeros(1)?)
}
