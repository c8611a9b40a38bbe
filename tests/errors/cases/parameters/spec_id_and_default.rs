use shader_runtime::prelude::*;

#[shader(fragment)]
fn twice(#[spec(id = 7)] first: f32, #[spec(id = 7)] second: f32) -> f32 {
    first + second
}

#[shader(fragment)]
fn too_large(#[spec(default = 300)] gain: u8) -> u32 {
    gain.into()
}

fn main() {}
