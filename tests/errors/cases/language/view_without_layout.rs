use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let pair = (out[0], out[1]);
    out[2] = unsafe { (&raw const pair).cast::<u32>().read() };
}

fn main() {}
