use shader_runtime::prelude::*;

#[shader]
static mut COUNT: u32 = 0;

fn main() {}
