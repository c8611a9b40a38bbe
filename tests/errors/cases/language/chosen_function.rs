use shader_runtime::prelude::*;

#[shader]
fn pick(larger: bool, a: u32, b: u32) -> u32 {
    let choose = if larger { u32::wrapping_add } else { u32::wrapping_sub };
    choose(a, b)
}

fn main() {}
