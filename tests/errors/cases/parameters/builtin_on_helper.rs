use shader_runtime::prelude::*;

#[shader]
fn index(#[builtin(global_invocation_id)] id: UVec3) -> u32 {
    id.x
}

fn main() {}
