use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(local_invocation_index)] lane: u32, rounds: u32) {
    for round in 0..rounds {
        if round == lane {
            continue;
        }
        workgroup_barrier();
    }
}

fn main() {}
