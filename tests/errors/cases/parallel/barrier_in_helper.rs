use shader_runtime::prelude::*;

#[shader]
fn wait() {
    workgroup_barrier();
}

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32) {
    if lane == 0 {
        wait();
    }
}

fn main() {}
