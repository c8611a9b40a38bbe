//~ the type `[f32]` cannot be indexed by `u32`
use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(global_invocation_id)] id: UVec3, out: &mut [f32]) {
    out[id.x] = 1.0;
}

fn main() {}
