use shader_runtime::gpu::Mesh;
use shader_runtime::prelude::*;

#[shader(task, workgroup_size(1))]
fn choose(#[payload] chosen: &mut [u32; 32]) -> u32 {
    chosen[0]
}

#[shader(mesh, workgroup_size(1))]
fn unfold(#[payload] chosen: &[u32; 16], #[output] mesh: &mut Mesh<Vec4, 3, 1>) {
    mesh.set_vertex(chosen[0], Vec4::W);
}

#[shader(fragment)]
fn paint() -> Vec4 {
    Vec4::ONE
}

fn draw(gpu: &Device, target: &mut Image<Rgba8Unorm>) {
    let _ = gpu.render(target).draw_tasks(1, choose::with(), unfold::with(), paint::with());
}

fn main() {}
