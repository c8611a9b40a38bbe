use shader_runtime::prelude::*;

struct View<'a> {
    numbers: &'a [f32],
}

#[shader(compute, workgroup_size(64))]
fn kernel(view: View, #[each] value: &mut f32) {
    *value = view.numbers[0];
}

fn run(gpu: &Device, numbers: &Buffer<f32>, values: &mut Buffer<f32>) -> Result<(), shader_runtime::Error> {
    kernel::dispatch(gpu, 64, View { numbers }, values)
}

fn main() {}
