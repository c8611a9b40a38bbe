use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(global_invocation_id)] id: u32, out: &mut [u32]) {
    out[0] = id;
}

fn main() {}
