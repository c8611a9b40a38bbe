use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[builtin(position)] at: Vec4, day: &Texture2d, night: &Texture2d) -> Vec4 {
    let sky = if at.x < 4.0 { day } else { night };
    sky.load(UVec2::ZERO, 0)
}

fn main() {}
