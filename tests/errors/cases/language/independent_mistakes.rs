use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = vec![1, 2][1];
    out[1] = format!("{}", out[2]).len() as u32;
}

fn main() {}
