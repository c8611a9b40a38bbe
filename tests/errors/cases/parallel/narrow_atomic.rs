use shader_runtime::prelude::*;
use core::sync::atomic::{AtomicBool, Ordering};

#[shader(compute, workgroup_size(64))]
fn kernel(flags: &[AtomicBool]) {
    flags[0].store(true, Ordering::Relaxed);
}

fn main() {}
