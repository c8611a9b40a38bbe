use shader_runtime::prelude::*;

#[shader(vertex)]
fn place(#[input] corner: Vec3, scene: &shader_runtime::gpu::RayScene) -> Vec4 {
    corner.extend(f32::from(scene.is_hit(shader_runtime::gpu::Ray::new(corner, Vec3::Y))))
}

fn main() {}
