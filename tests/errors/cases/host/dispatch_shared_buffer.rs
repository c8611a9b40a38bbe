use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = 1.0;
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    let out = gpu.zeros::<f32>(1)?;
    kernel::dispatch(&gpu, 1, &out)
}
