use shader_runtime::prelude::*;

#[shader(fragment, flip_y)]
fn paint() -> Vec4 {
    Vec4::ONE
}

fn main() {}
