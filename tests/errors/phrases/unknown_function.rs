//~ cannot find function `smoothstep`
use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = smoothstep(0.0, 1.0, out[1]);
}

fn main() {}
