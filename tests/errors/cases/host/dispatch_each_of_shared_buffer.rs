use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[each] value: &mut f32) {
    *value = 1.0;
}

fn main() {
    let gpu = Device::new().unwrap();
    let values = gpu.zeros::<f32>(4).unwrap();
    kernel::dispatch(&gpu, 4, &values).unwrap();
}
