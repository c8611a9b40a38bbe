use shader_runtime::prelude::*;

#[shader]
fn line(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

fn main() {}
