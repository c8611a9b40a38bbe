use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = vec![1, 2][1];
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    println!("{} {:?}", kernel::SPIRV.len(), kernel::WORKGROUP_SIZE);
    kernel::run_on_cpu(1, &mut [0]);
    kernel::dispatch(&gpu, 1, &mut gpu.zeros(1)?)
}
