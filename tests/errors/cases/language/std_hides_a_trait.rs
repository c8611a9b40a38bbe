use shader_runtime::prelude::*;

#[shader]
mod roots {
    use core::num::NonZeroU32;

    pub trait Root {
        fn isqrt(self) -> Self;
    }

    impl Root for NonZeroU32 {
        fn isqrt(self) -> Self {
            self
        }
    }

    pub fn root(n: NonZeroU32) -> NonZeroU32 {
        n.isqrt()
    }
}

fn main() {}
