use shader_runtime::prelude::*;
use core::sync::atomic::{AtomicU32, Ordering};

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    let count = AtomicU32::new(0);
    out[0] = count.fetch_add(1, Ordering::Relaxed);
}

fn main() {}
