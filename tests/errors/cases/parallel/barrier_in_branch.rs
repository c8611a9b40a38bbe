use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32) {
    if lane < 32 {
        storage_barrier();
    }
}

fn main() {}
