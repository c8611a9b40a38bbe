use shader_runtime::prelude::*;

struct Kernels;

impl Kernels {
    #[shader(compute, workgroup_size(64))]
    fn clear(out: &mut [u32]) {
        out[0] = 0;
    }
}

fn main() {}
