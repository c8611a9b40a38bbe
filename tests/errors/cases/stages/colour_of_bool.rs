use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[builtin(position)] at: Vec4) -> bool {
    at.x > at.y
}

fn main() {}
