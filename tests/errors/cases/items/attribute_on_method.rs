use shader_runtime::prelude::*;

struct Circle {
    radius: f32,
}

impl Circle {
    #[shader]
    fn area(&self) -> f32 {
        3.0 * self.radius * self.radius
    }
}

fn main() {}
