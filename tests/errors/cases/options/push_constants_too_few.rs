use shader_runtime::prelude::*;

#[shader(fragment, push_constants(64..128))]
fn paint(tint: Mat4, bias: Vec4) -> Vec4 {
    tint * bias
}

fn main() {}
