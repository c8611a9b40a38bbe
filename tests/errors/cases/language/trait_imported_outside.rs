use core::ops::Add;

use shader_runtime::prelude::*;

#[shader]
mod numbers {
    pub struct Number(pub u32);

    impl Number {
        pub fn add(&self, other: u32) -> u32 {
            self.0 | other
        }
    }

    impl core::ops::Add<u32> for Number {
        type Output = u32;

        fn add(self, other: u32) -> u32 {
            self.0 + other
        }
    }
}

#[shader]
fn sum(n: u32) -> u32 {
    numbers::Number(n).add(1)
}

fn main() {}
