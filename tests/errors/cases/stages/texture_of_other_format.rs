use shader_runtime::prelude::*;

#[shader(fragment)]
fn paint(skin: &Texture2d) -> Vec4 {
    skin.load(UVec2::ZERO, 0)
}

fn main() -> Result<(), shader_runtime::Error> {
    let gpu = Device::new()?;
    let counts = gpu.image::<R32Uint>([8, 8])?;
    paint::draw(&gpu, &mut gpu.image::<Rgba8Unorm>([8, 8])?, &counts)
}
