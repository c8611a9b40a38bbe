use shader_runtime::prelude::*;

#[shader(instance)]
type Words = [u32; 4];

fn main() {}
