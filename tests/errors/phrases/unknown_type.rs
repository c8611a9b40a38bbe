//~ cannot find type `Particle`
use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [Particle]) {
    out.swap(0, 1);
}

fn main() {}
