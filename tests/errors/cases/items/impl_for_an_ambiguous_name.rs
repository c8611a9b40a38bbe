use shader_runtime::prelude::*;

mod first {
    pub struct Weight;
}

mod second {
    #[allow(unused_imports)]
    pub use crate::first::*;

    #[derive(Clone)]
    #[allow(dead_code, hidden_glob_reexports)]
    struct Weight;
}

use second::*;

trait Heavy: Sized {
    fn value(self) -> u32 {
        1
    }
}

impl Heavy for Weight {}

trait Light {
    fn value(&self) -> u32 {
        2
    }
}

impl<T> Light for T {}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = first::Weight.value();
}

fn main() {}
