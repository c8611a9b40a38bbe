use shader_runtime::prelude::*;

#[shader]
type Skin = Texture2d;

#[shader(fragment)]
fn paint(skin: &Skin) -> Vec4 {
    skin.load(UVec2::ZERO, 0)
}

fn main() {}
