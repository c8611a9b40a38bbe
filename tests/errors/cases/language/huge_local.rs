use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let mut table = [0; 100_000_000];
    table[out[1] as usize] = 1;
    out[0] = table[out[2] as usize];
}

fn main() {}
