use shader_runtime::prelude::*;

macro_rules! boxed {
    ($value:expr) => {
        *Box::new($value)
    };
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = boxed!(out[1]);
}

fn main() {}
