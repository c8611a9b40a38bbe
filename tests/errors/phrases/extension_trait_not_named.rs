//~ `use` the trait inside this function
use shader_runtime::prelude::*;

#[shader]
mod squares {
    pub trait Square {
        fn square(self) -> Self;
    }

    impl Square for f32 {
        fn square(self) -> f32 {
            self * self
        }
    }
}

use squares::Square;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [f32]) {
    out[0] = out[1].square();
}

fn main() {}
