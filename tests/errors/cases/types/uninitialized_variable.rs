use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let value: u32;
    if out[1] > 0 {
        value = 1;
    }
    out[0] = value;
}

fn main() {}
