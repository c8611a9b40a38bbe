use shader_runtime::prelude::*;

static PRIMES: [u32; 3] = [2, 3, 5];

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = PRIMES[1];
}

fn main() {}
