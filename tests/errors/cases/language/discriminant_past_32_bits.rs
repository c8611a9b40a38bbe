use shader_runtime::prelude::*;

#[shader]
enum Flag {
    Low = 1,
    High = 1 << 32,
}

fn main() {}
