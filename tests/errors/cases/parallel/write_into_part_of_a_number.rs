use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    unsafe { *out.as_mut_ptr().cast::<u8>().add(5) = 1 };
}

fn main() {}
