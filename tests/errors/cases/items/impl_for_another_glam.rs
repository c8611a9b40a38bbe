use shader_runtime::prelude::*;

trait Old: Sized {
    fn weight(self) -> u32 {
        1
    }
}

impl Old for glam_oldest::Vec2 {}

trait Any {
    fn weight(&self) -> u32 {
        2
    }
}

impl<T> Any for T {}

#[shader(compute, workgroup_size(64))]
fn kernel(out: &mut [u32]) {
    out[0] = Vec2::ONE.weight();
}

fn main() {}
