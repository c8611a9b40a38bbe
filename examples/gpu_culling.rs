//! Draws a belt of 20,000 marbles to gpu_culling.png: `cargo run --example gpu_culling [WIDTH]`.
//!
//! A kernel decides which of them are in sight and how finely each is drawn, and the host never learns the answer. Each
//! marble picks its texture from a slice. The map in the corner shows from above what was drawn.

mod support;

use std::f32::consts::TAU;
use std::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::dimension::D2Multisampled;
use shader_runtime::math::{mix, smoothstep};
use shader_runtime::{AddressMode, Cull, DrawIndexedCommand, prelude::*};
use support::Result;
use support::scenery::{Shape, Vertex, camera, hue, shade};

const EYE: Vec3 = vec3(30.0, 3.2, 26.0);
const NIGHT: Vec3 = vec3(0.004, 0.006, 0.016);
const SKINS: u32 = 24;

#[shader]
#[derive(Clone, Copy)]
struct Marble {
    center: Vec3,
    radius: f32,
    skin: u32,
}

/// `sides` are the planes round what is in sight, and `balls` draw a fine, a middling and a coarse ball.
#[shader(compute, workgroup_size(64))]
fn cull(
    #[builtin(global_invocation_id)] id: UVec3,
    #[each] marble: &Marble,
    sides: [Vec4; 4],
    balls: &[DrawIndexedCommand],
    commands: &mut [DrawIndexedCommand],
    count: &AtomicU32,
) {
    if sides.iter().all(|side| side.dot(marble.center.extend(1.0)) > -marble.radius) {
        let radii_away = marble.center.distance(EYE) / marble.radius;
        let ball = balls[usize::from(radii_away > 30.0) + usize::from(radii_away > 150.0)];
        commands[count.fetch_add(1, Ordering::Relaxed) as usize] = DrawIndexedCommand { first_instance: id.x, ..ball };
    }
}

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    world: Vec3,
    normal: Vec3,
    uv: Vec2,
    skin: u32,
}

#[shader(vertex)]
fn place(#[input] vertex: Vertex, #[input(instance)] marble: Marble, camera: Mat4) -> Varyings {
    let normal = Quat::from_rotation_z(marble.center.x * 7.0) * vertex.normal;
    let world = marble.center + normal * marble.radius;
    Varyings { clip: camera * world.extend(1.0), world, normal, uv: vertex.uv, skin: marble.skin }
}

#[shader(fragment)]
fn paint(#[input] at: Varyings, skins: &[Texture2d], sampler: Sampler, fog: f32) -> Vec4 {
    let color = skins[at.skin as usize].sample(sampler, at.uv).xyz();
    let lit = shade(color, at.normal, EYE - at.world, vec2(1.0, 0.5));
    mix(NIGHT, lit, (-fog * at.world.distance(EYE)).exp()).extend(1.0)
}

/// One of the textures: wavy bands of two colours.
#[shader(fragment)]
fn swirl(#[builtin(position)] at: Vec4, size: Vec2, number: u32) -> Vec4 {
    let (uv, turn) = (at.xy() / size, number as f32 / SKINS as f32);
    let wave = (uv.x * TAU * (1 + number % 4) as f32 + uv.y * 9.0).sin();
    let band = (uv.y * (12 + number % 5 * 7) as f32 + wave * 1.5).sin();
    mix(hue(turn), mix(hue(turn + 0.2), Vec3::ONE, 0.6), smoothstep(0.2, 0.6, band)).extend(1.0)
}

/// The textures differ in size, so no array of layers could hold them.
fn skin(gpu: &Device, number: u32) -> Result<Image<Rgba8Srgb>> {
    let size = uvec2(256, 128) << (number % 2);
    let mut skin = gpu.image(size)?;
    swirl::draw(gpu, &mut skin, size.as_vec2(), number)?;
    skin.generate_mipmaps()?;
    Ok(skin)
}

fn belt(len: usize) -> Vec<Marble> {
    let mut fractions = support::random().map(|bits| bits as f32 / u32::MAX as f32);
    let mut next = || fractions.next().expect("they have no end");
    let marble = |index| {
        let ground = Vec2::from_angle(next() * TAU) * (22.0 + (next() + next()) * 16.0);
        let center = vec3(ground.x, (next() - next()) * 2.0, ground.y);
        Marble { center, radius: 0.05 + 0.12 * next() + 0.75 * next().powi(24), skin: index as u32 % SKINS }
    };
    (0..len).map(marble).collect()
}

/// The planes at the left, right, top and bottom of a camera's sight, which face inwards.
fn sides(camera: Mat4) -> [Vec4; 4] {
    let [x, y, w] = [0, 1, 3].map(|row| camera.row(row));
    [w + x, w - x, w + y, w - y].map(|plane| plane / plane.xyz().length())
}

fn view(size: UVec2) -> Mat4 {
    camera(EYE, vec3(27.0, -2.5, 0.0), size)
}

fn render(gpu: &Device, size: UVec2, marbles: &[Marble], sides: [Vec4; 4]) -> Result<Image<Rgba8Srgb>> {
    let (mut vertices, mut indices, mut balls) = (Vec::new(), Vec::new(), Vec::new());
    for ball in [32, 10, 4].map(Shape::ball) {
        balls.push(DrawIndexedCommand {
            index_count: ball.indices.len() as u32,
            instance_count: 1,
            first_index: indices.len() as u32,
            base_vertex: vertices.len() as i32,
            first_instance: 0,
        });
        vertices.extend(ball.vertices);
        indices.extend(ball.indices);
    }
    let (vertices, indices, marbles) = (gpu.buffer(&vertices)?, gpu.buffer(&indices)?, gpu.buffer(marbles)?);
    let skins = (0..SKINS).map(|number| skin(gpu, number)).collect::<Result<Vec<_>>>()?;
    let sampler = Sampler::LINEAR.address(AddressMode::Repeat);

    let (mut commands, mut count) = (gpu.zeros(marbles.len())?, gpu.zeros(1)?);
    cull::dispatch(gpu, marbles.len(), &marbles, sides, &gpu.buffer(&balls)?, &mut commands, &mut count)?;

    let mut samples = Image::<Rgba8Srgb, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut depth = Image::<Depth32Float, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut picture = gpu.image(size)?;
    let map_size = UVec2::splat(size.y * 3 / 10);
    let from_above = camera(vec3(0.0, 170.0, 0.1), Vec3::ZERO, UVec2::ONE);
    let mut pass =
        gpu.render(&mut samples).clear(NIGHT.extend(1.0)).resolve(&mut picture).depth(&mut depth).cull(Cull::Back);
    for (camera, extent, fog) in [(view(size), size, 0.012), (from_above, map_size, 0.0)] {
        let (vertex, fragment) = (place::with(&vertices, &marbles, camera), paint::with(&skins, sampler, fog));
        let corner = uvec2(size.x - extent.x, 0);
        pass =
            pass.viewport(corner, extent).draw_indexed_indirect_count(&indices, &commands, &count, vertex, fragment)?;
    }
    pass.end()?;
    Ok(picture)
}

fn main() -> Result {
    let size = support::picture_size(1280)?;
    render(&support::device()?, size, &belt(20_000), sides(view(size)))?.save("gpu_culling.png")?;
    println!("Wrote gpu_culling.png");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::difference;
    use super::support::testing::*;
    use super::*;

    #[test]
    fn culling_changes_the_map_and_nothing_else() -> Result {
        [cull::SPIRV, place::SPIRV, swirl::SPIRV].into_iter().for_each(validate);
        validate_for_vulkan(paint::SPIRV);
        let (gpu, size, marbles) = (gpu(), uvec2(160, 90), belt(600));
        let pixels = |sides| Ok(render(&gpu, size, &marbles, sides)?.to_vec()?);
        if !is_supported(gpu.has_texture_slices(), || pixels([Vec4::W; 4])) {
            return Ok(());
        }
        let (all, culled, none) = (pixels([Vec4::W; 4])?, pixels(sides(view(size)))?, pixels([Vec4::NEG_W; 4])?);
        let changes =
            |a: &[_], b: &[_]| Vec::from_iter((0..a.len()).filter(|&index| difference(a[index], b[index]) > 2));
        assert!(none.iter().all(|pixel| *pixel == none[0]) && changes(&culled, &none).len() > 100);
        let on_map = changes(&all, &culled);
        assert!(!on_map.is_empty() && on_map.iter().all(|index| index % 160 >= 133 && index / 160 < 27), "{on_map:?}");
        Ok(())
    }
}
