use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[builtin(vertex_index)] index: u32) -> Vec4 {
    Vec4::splat(index as f32)
}

fn main() {}
