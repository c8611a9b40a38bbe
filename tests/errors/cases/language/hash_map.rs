use shader_runtime::prelude::*;
use std::collections::HashMap;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = HashMap::<u32, u32>::new().len() as u32;
}

fn main() {}
