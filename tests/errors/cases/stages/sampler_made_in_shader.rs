use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[builtin(position)] at: Vec4, skin: &Texture2d) -> Vec4 {
    skin.sample(Sampler::LINEAR, at.xy())
}

fn main() {}
