use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = String::from("hello").len() as u32;
}

fn main() {}
