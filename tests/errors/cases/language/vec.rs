use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let mut stack = Vec::new();
    stack.push(out[1]);
    out[0] = stack[0];
}

fn main() {}
