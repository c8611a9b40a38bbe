use shader_runtime::prelude::*;

struct Body {
    mass: f32,
}

#[shader(compute, workgroup_size(64))]
fn kernel(bodies: &mut [Body]) {
    bodies[0].mass = 1.0;
}

fn main() {}
