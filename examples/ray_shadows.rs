//! Draws a knot and some balls with soft shadows to ray_shadows.png: `cargo run --example ray_shadows [WIDTH]`.
//!
//! The triangles are drawn as usual. Each pixel then traces rays towards the sun and the sky, to learn how much of each it
//! sees.

mod support;

use shader_runtime::dimension::D2Multisampled;
use shader_runtime::gpu::{Placement, Ray, RayScene};
use shader_runtime::math::{mix, smoothstep};
use shader_runtime::{AccelerationStructure, Cull, prelude::*};
use support::Result;
use support::scenery::{SUN, Shape, Vertex, camera, hue, shade};

const EYE: Vec3 = vec3(2.2, 2.9, 4.6);
const HAZE: Vec3 = vec3(0.62, 0.68, 0.78);
const RAYS: u32 = 12;

/// The shares of the sun and of the sky that a point sees. `turn` varies the rays between pixels.
fn seen_from(scene: &RayScene, point: Vec3, normal: Vec3, turn: f32) -> Vec2 {
    let origin = point + normal * 0.004;
    let ((across, along), (left, up)) = (normal.any_orthonormal_pair(), SUN.any_orthonormal_pair());
    let mut seen = Vec2::ZERO;
    for ray in 0..RAYS {
        // These points spread evenly over a disc, as a sunflower's seeds do.
        let area = (ray as f32 + 0.5) / RAYS as f32;
        let disc = Vec2::from_angle(ray as f32 * 2.39996 + turn) * area.sqrt();
        let to_sun = Ray::new(origin, SUN + (left * disc.x + up * disc.y) * 0.06);
        let to_sky =
            Ray { far: 1.5, ..Ray::new(origin, across * disc.x + along * disc.y + normal * (1.0 - area).sqrt()) };
        seen += vec2(f32::from(!scene.is_hit(to_sun)), f32::from(!scene.is_hit(to_sky)));
    }
    seen / RAYS as f32
}

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    world: Vec3,
    normal: Vec3,
}

#[shader(vertex)]
fn place(#[input] vertex: Vertex, camera: Mat4, center: Vec3, scale: f32) -> Varyings {
    let world = center + vertex.position * scale;
    Varyings { clip: camera * world.extend(1.0), world, normal: vertex.normal }
}

#[shader(fragment)]
fn paint(#[input] at: Varyings, scene: &RayScene, color: Vec3) -> Vec4 {
    let turn = (at.clip.xy().dot(vec2(0.754_877, 0.569_84))).fract() * std::f32::consts::TAU;
    let seen = seen_from(scene, at.world, at.normal.normalize(), turn);
    mix(shade(color, at.normal, EYE - at.world, seen * vec2(1.0, 1.4)), HAZE, smoothstep(4.0, 16.0, at.world.length()))
        .extend(1.0)
}

/// A shape's index in [`shapes`], where it stands, its scale, and its colour.
type Thing = (usize, Vec3, f32, Vec3);

fn shapes() -> [Shape; 3] {
    [Shape::floor(), Shape::ball(32), Shape::knot([256, 24])]
}

/// The floor comes last, so that what is hidden of it traces no rays.
fn things() -> [Thing; 5] {
    [
        (2, vec3(0.0, 1.1, 0.0), 1.15, vec3(0.85, 0.3, 0.08)),
        (1, vec3(-1.7, 0.5, 0.9), 0.5, hue(0.45)),
        (1, vec3(1.25, 0.3, 1.1), 0.3, hue(0.62)),
        (1, vec3(-0.3, 0.2, 1.5), 0.2, hue(0.85)),
        (0, Vec3::ZERO, 40.0, Vec3::splat(0.62)),
    ]
}

fn placement(&(shape, center, scale, _): &Thing) -> Placement {
    Placement::new(shape, Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::IDENTITY, center))
}

fn positions(shape: &Shape) -> Vec<Vec3> {
    shape.vertices.iter().map(|vertex| vertex.position).collect()
}

fn view(size: UVec2) -> Mat4 {
    camera(EYE, vec3(0.15, 0.8, 0.0), size)
}

fn render(gpu: &Device, size: UVec2) -> Result<Image<Rgba8Srgb>> {
    let (mut scene, mut buffers) = (AccelerationStructure::new(gpu)?, Vec::new());
    for shape in shapes() {
        let indices = gpu.buffer(&shape.indices)?;
        scene.add(&gpu.buffer(&positions(&shape))?, &indices)?;
        buffers.push((gpu.buffer(&shape.vertices)?, indices));
    }
    scene.place(&things().each_ref().map(placement))?;

    let mut samples = Image::<Rgba8Srgb, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut depth = Image::<Depth32Float, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut picture = gpu.image(size)?;
    let mut pass =
        gpu.render(&mut samples).clear(HAZE.extend(1.0)).resolve(&mut picture).depth(&mut depth).cull(Cull::Back);
    for (shape, center, scale, color) in things() {
        let (vertices, indices) = &buffers[shape];
        pass =
            pass.draw_indexed(indices, place::with(vertices, view(size), center, scale), paint::with(&scene, color))?;
    }
    pass.end()?;
    Ok(picture)
}

fn main() -> Result {
    render(&support::device()?, support::picture_size(960)?)?.save("ray_shadows.png")?;
    println!("Wrote ray_shadows.png");
    Ok(())
}

#[cfg(test)]
mod tests {
    use shader_runtime::format::Format;

    use super::support::difference;
    use super::support::testing::*;
    use super::*;

    #[test]
    fn the_floor_is_lit_and_shaded_as_on_the_cpu() -> Result {
        validate(place::SPIRV);
        validate_for_vulkan(paint::SPIRV);
        let (gpu, size) = (gpu(), uvec2(96, 54));
        if !is_supported(gpu.has_ray_queries(), || render(&gpu, size)) {
            return Ok(());
        }
        let mut scene = RayScene::default();
        for shape in shapes() {
            scene.add(&positions(&shape), &shape.indices);
        }
        scene.place(&things().each_ref().map(placement));
        let pixels = render(&gpu, size)?.to_vec()?;
        let [lit, shaded] = [vec3(0.5, 0.0, 1.3), vec3(1.6, 0.0, 0.78)].map(|point| {
            let at = ((view(size).project_point3(point).xy() * 0.5 + 0.5) * size.as_vec2()).floor() + 0.5;
            let towards = view(size).inverse().project_point3((at / size.as_vec2() * 2.0 - 1.0).extend(0.9)) - EYE;
            let on_floor = Varyings { clip: at.xyxy(), world: EYE - towards * EYE.y / towards.y, normal: Vec3::Y };
            let want = Rgba8Srgb::encode(paint(on_floor, &scene, things()[4].3));
            let got = pixels[at.y as usize * size.x as usize + at.x as usize];
            assert!(difference(got, want) <= 12, "{got:?} at {point}, not {want:?}");
            got[0]
        });
        assert!(lit > shaded + 60, "{lit} and {shaded}");
        Ok(())
    }
}
