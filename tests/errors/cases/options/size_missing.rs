use shader_runtime::prelude::*;

#[shader(compute)]
fn kernel(out: &mut [u32]) {
    out[0] = 1;
}

fn main() {}
