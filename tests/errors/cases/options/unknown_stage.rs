use shader_runtime::prelude::*;

#[shader(pixel)]
fn paint() -> Vec4 {
    Vec4::ONE
}

fn main() {}
