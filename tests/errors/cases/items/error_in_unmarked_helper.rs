use shader_runtime::prelude::*;

fn squares(n: u32) -> u32 {
    let all = vec![n * n; 3];
    all[1]
}

fn doubled(n: u32) -> u32 {
    squares(n) * 2
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = doubled(out[1]);
}

fn main() {}
