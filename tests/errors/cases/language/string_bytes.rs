use shader_runtime::prelude::*;

#[shader]
fn letter(at: usize) -> u8 {
    "abc".as_bytes()[at]
}

fn main() {}
