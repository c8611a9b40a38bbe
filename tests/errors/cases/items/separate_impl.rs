use shader_runtime::prelude::*;

#[shader]
struct Circle {
    radius: f32,
}

#[shader]
impl Circle {
    fn area(&self) -> f32 {
        3.0 * self.radius * self.radius
    }
}

fn main() {}
