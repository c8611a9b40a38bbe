use shader_runtime::prelude::*;

#[shader]
enum Flag {
    Low = 1,
    High = 1 << 31,
}

#[shader]
fn far(n: isize) -> isize {
    n + 0x8000_0000
}

fn main() {}
