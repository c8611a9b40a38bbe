use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(input: &[u32]) {
    println!("{input:?}");
}

fn main() {}
