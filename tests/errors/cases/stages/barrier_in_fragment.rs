use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint() -> Vec4 {
    workgroup_barrier();
    Vec4::ONE
}

fn main() {}
