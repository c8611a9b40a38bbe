//! Draws a knot as meshlets to meshlets.png: `cargo run --example meshlets [WIDTH]`.
//!
//! A meshlet is a small patch of a mesh, and here each has its own colour. A task shader drops those that face away, and
//! one workgroup of the mesh shader makes each of the rest.

mod support;

use std::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::dimension::D2Multisampled;
use shader_runtime::gpu::Mesh;
use shader_runtime::prelude::*;
use support::Result;
use support::scenery::{Shape, Vertex, camera, hue, shade};

const EYE: Vec3 = vec3(0.7, 0.9, 3.1);
/// The cells along a meshlet's side.
const SIDE: u32 = 7;
/// The meshlets along the knot, and round it.
const PATCHES: UVec2 = uvec2(96, 10);
const ROW: u32 = PATCHES.x * SIDE + 1;

#[shader]
#[derive(Clone, Copy)]
struct Meshlet {
    first_vertex: u32,
    center: Vec3,
    normal: Vec3,
    /// It faces away if the cosine between its normal and the way to the eye is below this.
    cutoff: f32,
}

/// Gathers the meshlets that may be seen, and starts a workgroup of the mesh shader for each.
#[shader(task, workgroup_size(32))]
fn choose(
    #[builtin(global_invocation_id)] id: UVec3,
    meshlets: &[Meshlet],
    #[workgroup] count: &AtomicU32,
    #[payload] first_vertices: &mut [u32; 32],
) -> u32 {
    match meshlets.get(id.x as usize) {
        Some(meshlet) if meshlet.normal.dot((EYE - meshlet.center).normalize()) >= meshlet.cutoff => {
            let place = count.fetch_add(1, Ordering::Relaxed);
            first_vertices[place as usize] = meshlet.first_vertex;
            place + 1
        }
        _ => 0,
    }
}

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    world: Vec3,
    normal: Vec3,
    /// From 0 to 1 across the meshlet.
    within: Vec2,
    #[flat]
    color: Vec3,
}

/// Each invocation makes one vertex, and the two triangles of the cell after it.
#[shader(mesh, workgroup_size(64))]
fn unfold(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[payload] first_vertices: &[u32; 32],
    vertices: &[Vertex],
    camera: Mat4,
    #[output] mesh: &mut Mesh<Varyings, 64, 98>,
) {
    let (first, at) = (first_vertices[group.x as usize], uvec2(lane % (SIDE + 1), lane / (SIDE + 1)));
    let Vertex { position: world, normal, .. } = vertices[(first + at.y * ROW + at.x) as usize];
    let scatter = (first.wrapping_mul(0x9E37_79B9) >> 24) as f32 / 256.0;
    let color = hue(vertices[first as usize].uv.x + scatter * 0.16);
    let within = at.as_vec2() / SIDE as f32;
    mesh.set_vertex(lane, Varyings { clip: camera * world.extend(1.0), world, normal, within, color });
    if at.max_element() < SIDE {
        let (cell, below) = (at.y * SIDE + at.x, lane + SIDE + 1);
        mesh.set_triangle(2 * cell, [lane, below, lane + 1]);
        mesh.set_triangle(2 * cell + 1, [lane + 1, below, below + 1]);
    }
}

#[shader(fragment)]
fn paint(#[input] at: Varyings) -> Vec4 {
    let from_edge = at.within.min(1.0 - at.within).min_element();
    let seam = (0.15 + from_edge * 14.0).min(1.0);
    (shade(at.color, at.normal, EYE - at.world, vec2(1.0, 1.5)) * seam).extend(1.0)
}

fn meshlet(vertices: &[Vertex], index: u32) -> Meshlet {
    let first_vertex = (index / PATCHES.x * ROW + index % PATCHES.x) * SIDE;
    let corners = [0, SIDE, SIDE * ROW, SIDE * ROW + SIDE].map(|step| vertices[(first_vertex + step) as usize]);
    let center = corners.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0;
    let normal = corners.iter().map(|corner| corner.normal).sum::<Vec3>().normalize();
    let spread = corners.iter().map(|corner| corner.normal.angle_between(normal)).fold(0.0, f32::max);
    // The way to the eye also varies a little across the meshlet.
    Meshlet { first_vertex, center, normal, cutoff: -(spread + 0.05).sin() }
}

/// `cutoff` replaces each meshlet's own.
fn render(gpu: &Device, size: UVec2, cutoff: Option<f32>) -> Result<Image<Rgba8Srgb>> {
    let vertices = Shape::knot((PATCHES * SIDE).into()).vertices;
    let meshlets = (0..PATCHES.element_product()).map(|index| meshlet(&vertices, index));
    let meshlets =
        Vec::from_iter(meshlets.map(|meshlet| Meshlet { cutoff: cutoff.unwrap_or(meshlet.cutoff), ..meshlet }));
    let (vertices, meshlets) = (gpu.buffer(&vertices)?, gpu.buffer(&meshlets)?);

    let mut samples = Image::<Rgba8Srgb, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut depth = Image::<Depth32Float, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut picture = gpu.image(size)?;
    gpu.render(&mut samples).clear(vec4(0.012, 0.014, 0.024, 1.0)).resolve(&mut picture).depth(&mut depth).draw_tasks(
        meshlets.len(),
        choose::with(&meshlets),
        unfold::with(&vertices, camera(EYE, vec3(0.0, 0.12, 0.0), size)),
        paint::with(),
    )?;
    Ok(picture)
}

fn main() -> Result {
    render(&support::device()?, support::picture_size(1280)?, None)?.save("meshlets.png")?;
    println!("Wrote meshlets.png");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::difference;
    use super::support::testing::*;
    use super::*;

    #[test]
    fn the_meshlets_that_are_dropped_would_not_be_seen() -> Result {
        [choose::SPIRV, unfold::SPIRV].into_iter().for_each(validate_for_vulkan);
        validate(paint::SPIRV);
        let gpu = gpu();
        let pixels = |cutoff| Ok(render(&gpu, uvec2(96, 54), cutoff)?.to_vec()?);
        if !is_supported(gpu.has_mesh_shaders(), || pixels(None)) {
            return Ok(());
        }
        let (chosen, all, none) = (pixels(None)?, pixels(Some(-2.0))?, pixels(Some(2.0))?);
        let changes = |a: &[_], b: &[_]| a.iter().zip(b).filter(|(a, b)| difference(**a, **b) > 2).count();
        assert!(none.iter().all(|pixel| *pixel == none[0]) && changes(&chosen, &none) > 1000);
        assert_eq!(changes(&chosen, &all), 0);
        Ok(())
    }
}
