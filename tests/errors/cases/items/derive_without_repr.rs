use shader_runtime::prelude::*;

#[derive(shader_runtime::DeviceCopy)]
struct Pair(u32, Vec2);

fn main() {}
