use shader_runtime::prelude::*;

#[allow(non_upper_case_globals)]
const limit: u32 = 7;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = match out[1] {
        limit => 1,
        _ => 0,
    };
}

fn main() {}
