//~ no function or associated item named `draw`
use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(#[input] uv: Vec2) -> Vec4 {
    uv.xyxy()
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    paint::draw(&gpu, &mut gpu.image::<Rgba8Unorm>([8, 8])?)
}
