use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), capabilities())]
fn kernel(out: &mut [u32]) {
    let mut total = 0.0;
    for _ in 0..out[1] {
        total += 0.1;
    }
    out[0] = total as u32;
}

fn main() {}
