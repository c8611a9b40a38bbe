use shader_runtime::prelude::*;

mod first {
    pub struct Weight;

    impl Weight {
        pub fn value(&self) -> u32 {
            1
        }
    }
}

// Until its `derive` is expanded, `second::Weight` is the first one. The glob below takes that, and keeps it.
mod second {
    #[allow(unused_imports)]
    pub use crate::first::*;

    #[derive(Clone)]
    #[allow(dead_code, hidden_glob_reexports)]
    struct Weight;
}

use second::*;

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = Weight.value();
}

fn main() {}
