use shader_runtime::prelude::*;

struct View<'a> {
    numbers: &'a [f32],
}

#[shader(compute, workgroup_size(64))]
fn kernel(view: View, #[each] value: &mut f32) {
    *value = view.numbers[0];
}

fn main() {}
