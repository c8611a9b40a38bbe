use shader_runtime::prelude::*;

#[shader(vertex)]
fn place(#[input] at: Vec3) -> Vec3 {
    at
}

fn main() {}
