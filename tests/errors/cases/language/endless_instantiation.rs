use shader_runtime::prelude::*;

#[shader]
fn wrap<T: Copy>(value: T, n: u32) -> u32 {
    if n == 0 { 0 } else { wrap((value, value), n - 1) }
}

fn main() {}
