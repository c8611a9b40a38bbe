use shader_runtime::prelude::*;

#[shader]
#[repr(C, packed)]
struct Header {
    kind: u8,
    size: u32,
}

fn main() {}
