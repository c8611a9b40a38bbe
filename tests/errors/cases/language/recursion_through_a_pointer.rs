use shader_runtime::prelude::*;

fn steps(n: u32) -> u32 {
    let next: fn(u32) -> u32 = if n > 1 { steps } else { |_| 0 };
    next(n - 1) + 1
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = steps(out[1]);
}

fn main() {}
