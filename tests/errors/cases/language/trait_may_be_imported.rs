use shader_runtime::prelude::*;

#[shader]
mod numbers {
    pub struct Number(pub u32);

    impl Number {
        pub fn get(&self) -> u32 {
            self.0
        }
    }

    pub trait Spent {
        fn get(self) -> u32;
    }

    impl Spent for Number {
        fn get(self) -> u32 {
            0
        }
    }
}

#[shader]
fn value(n: u32) -> u32 {
    numbers::Number(n).get()
}

fn main() {}
