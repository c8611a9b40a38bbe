use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(#[builtin(global_invocation_id)] id: UVec3, n: u32, out: &mut [u32]) {
    if id.x >= n {
        return;
    }
    workgroup_barrier();
    out[id.x as usize] = 1;
}

fn main() {}
