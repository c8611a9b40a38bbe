use shader_runtime::prelude::*;

#[shader]
mod parity {
    pub fn is_even(n: u32) -> bool {
        n == 0 || is_odd(n - 1)
    }

    pub fn is_odd(n: u32) -> bool {
        n != 0 && is_even(n - 1)
    }
}

fn main() {}
