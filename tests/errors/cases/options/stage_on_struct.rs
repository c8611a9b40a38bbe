use shader_runtime::prelude::*;

#[shader(vertex)]
struct Corner {
    at: Vec4,
}

fn main() {}
