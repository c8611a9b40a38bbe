use shader_runtime::prelude::*;

enum Mode {
    Plain,
    Scaled(f32),
}

#[shader(compute, workgroup_size(64))]
fn kernel(#[spec] mode: Mode, #[each] value: &mut f32) {
    if let Mode::Scaled(by) = mode {
        *value *= by;
    }
}

fn main() {}
