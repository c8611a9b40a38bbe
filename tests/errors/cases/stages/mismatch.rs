use shader_runtime::prelude::*;

#[shader]
struct Lit {
    #[builtin(position)]
    clip: Vec4,
    normal: Vec3,
}

#[shader]
struct Textured {
    uv: Vec2,
}

#[shader(vertex)]
fn place(#[input] at: Vec3) -> Lit {
    Lit { clip: at.extend(1.0), normal: at }
}

#[shader(fragment)]
fn paint(#[input] varyings: Textured) -> Vec4 {
    varyings.uv.xyxy()
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    let (corners, mut target) = (gpu.zeros::<Vec3>(3)?, gpu.image::<Rgba8Unorm>([8, 8])?);
    gpu.render(&mut target).draw(0..3, place::with(&corners), paint::with()).map(drop)
}
