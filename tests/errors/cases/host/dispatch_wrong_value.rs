use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(by: f32, out: &mut [f32]) {
    out[0] *= by;
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    kernel::dispatch(&gpu, 1, 2u32, &mut gpu.zeros(1)?)
}
