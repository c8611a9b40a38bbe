use shader_runtime::prelude::*;

#[shader]
async fn later(x: u32) -> u32 {
    x
}

fn main() {}
