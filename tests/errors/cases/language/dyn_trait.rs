use shader_runtime::prelude::*;

#[shader]
fn twice(step: &dyn Fn(u32) -> u32, x: u32) -> u32 {
    step(step(x))
}

fn main() {}
