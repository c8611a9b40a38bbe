use shader_runtime::prelude::*;

#[shader]
struct Circle {
    radius: f32,
}

impl Circle {
    fn area(&self) -> f32 {
        3.0 * self.radius * self.radius
    }
}

#[shader(compute, workgroup_size(64))]
fn kernel(circles: &[Circle], out: &mut [f32]) {
    out[0] = circles[0].area();
}

fn main() {}
