use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32) {
    for _ in 0..lane {
        workgroup_barrier();
    }
}

fn main() {}
