use shader_runtime::prelude::*;

#[shader]
union Bits {
    float: f32,
    int: u32,
}

fn main() {}
