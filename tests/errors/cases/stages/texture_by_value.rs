use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(skin: Texture2d) -> Vec4 {
    skin.load(UVec2::ZERO, 0)
}

fn main() {}
