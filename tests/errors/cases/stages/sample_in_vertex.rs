use shader_runtime::prelude::*;

#[shader(vertex)]
fn place(#[input] at: Vec2, heights: &Texture2d, sampler: Sampler) -> Vec4 {
    heights.sample(sampler, at)
}

fn main() {}
