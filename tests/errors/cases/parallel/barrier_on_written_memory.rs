use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32, #[workgroup] busy: &mut [bool; 64]) {
    busy[lane as usize] = lane == 0;
    if busy[0] {
        workgroup_barrier();
    }
}

fn main() {}
