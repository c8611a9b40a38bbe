use shader_runtime::prelude::*;

#[shader(fragment, workgroup_size(64))]
fn paint() -> Vec4 {
    Vec4::ONE
}

fn main() {}
