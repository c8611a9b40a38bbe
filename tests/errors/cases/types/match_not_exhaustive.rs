use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = match out[1] {
        0 => 1,
        1 => 0,
    };
}

fn main() {}
