use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64))]
fn kernel(scale: &Vec2) {
    scale.x = 1.0;
}

fn main() {}
