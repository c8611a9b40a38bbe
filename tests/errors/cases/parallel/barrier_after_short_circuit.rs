use shader_runtime::prelude::*;

#[shader]
fn wait() -> bool {
    workgroup_barrier();
    true
}

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32, out: &mut [u32]) {
    out[lane as usize] = (lane > 3 && wait()) as u32;
}

fn main() {}
