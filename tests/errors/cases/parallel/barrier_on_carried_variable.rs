use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32, rounds: u32) {
    let mut limit = rounds;
    let mut round = 0;
    while round < limit {
        workgroup_barrier();
        if lane == round {
            limit -= 1;
        }
        round += 1;
    }
}

fn main() {}
