use shader_runtime::prelude::*;

struct Circle(f32);

impl Circle {
    #[shader]
    fn area(&self) -> f32 {
        *Box::new(3.0 * self.0 * self.0)
    }
}

fn main() {}
