use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = subgroup_add(1);
}

fn main() {
    kernel::run_on_cpu(64, &mut [0]);
}
