use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let squares: Vec<u32> = (0..4).map(|i| i * i).collect();
    out[0] = squares[3];
}

fn main() {}
