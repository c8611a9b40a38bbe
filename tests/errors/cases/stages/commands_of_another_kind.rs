use shader_runtime::prelude::*;

#[shader(vertex)]
fn place() -> Vec4 {
    Vec4::W
}

#[shader(fragment)]
fn paint() -> Vec4 {
    Vec4::ONE
}

fn draw(gpu: &Device, target: &mut Image<Rgba8Unorm>, commands: &Buffer<shader_runtime::DrawIndexedCommand>) {
    let _ = gpu.render(target).draw_indirect(commands, place::with(), paint::with());
}

fn main() {}
