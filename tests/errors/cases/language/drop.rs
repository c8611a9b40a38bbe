use shader_runtime::prelude::*;

#[shader]
mod guards {
    pub struct Guard;

    impl Drop for Guard {
        fn drop(&mut self) {}
    }
}

fn main() {}
