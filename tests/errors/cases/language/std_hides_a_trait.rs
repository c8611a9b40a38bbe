use shader_runtime::prelude::*;

#[shader]
mod signs {
    use core::num::NonZeroI32;

    pub trait Negate {
        fn wrapping_neg(self) -> Self;
    }

    impl Negate for NonZeroI32 {
        fn wrapping_neg(self) -> Self {
            self
        }
    }

    pub fn negated(n: NonZeroI32) -> NonZeroI32 {
        n.wrapping_neg()
    }
}

fn main() {}
