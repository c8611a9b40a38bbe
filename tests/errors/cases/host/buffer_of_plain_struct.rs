use shader_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Body {
    mass: f32,
}

fn main() -> Result<(), shader_runtime::Error> {
    Device::new()?.buffer(&[Body { mass: 1.0 }]).map(drop)
}
