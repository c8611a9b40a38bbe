use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[input] uv: Vec2, #[input] #[location(0)] shade: f32) -> Vec4 {
    uv.xyxy() * shade
}

fn main() {}
