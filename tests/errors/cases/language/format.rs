use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = format!("{}", out[1]).len() as u32;
}

fn main() {}
