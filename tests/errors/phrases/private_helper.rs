//~ function `hash` is private
use shader_runtime::prelude::*;

mod noise {
    #[shader_runtime::shader]
    fn hash(x: u32) -> u32 {
        x ^ (x >> 16)
    }
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = noise::hash(out[1]);
}

fn main() {}
