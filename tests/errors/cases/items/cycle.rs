use shader_runtime::prelude::*;

fn is_even(n: u32) -> bool {
    n == 0 || is_odd(n - 1)
}

fn is_odd(n: u32) -> bool {
    n != 0 && is_even(n - 1)
}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = is_even(out[1]) as u32;
}

fn main() {}
