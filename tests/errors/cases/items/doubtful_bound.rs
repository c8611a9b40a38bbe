use shader_runtime::prelude::*;

struct Cargo(u32);

trait Shared {
    fn route(&self) -> u32 {
        1
    }
}

impl<T: Send> Shared for (T,) {}

trait Local {
    fn route(&self) -> u32 {
        2
    }
}

impl<T> Local for &(T,) {}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = (&(Cargo(1),)).route();
}

fn main() {}
