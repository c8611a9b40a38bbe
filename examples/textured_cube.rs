//! Draws lit, textured cubes on a floor to textured_cube.png: `cargo run --example textured_cube [WIDTH]`.
//!
//! It shows vertex and instance buffers, depth, a shadow map, mipmaps and multisampling.

mod support;

use shader_runtime::dimension::D2Multisampled;
use shader_runtime::glam::camera::rh::{proj::vulkan, view::look_at_mat4};
use shader_runtime::math::{mix, smoothstep};
use shader_runtime::{AddressMode, Compare, Cull, prelude::*};
use support::Result;

const EYE: Vec3 = vec3(3.4, 2.7, 5.6);
const SUN: Vec3 = vec3(-0.36, 0.72, 0.593);
const HAZE: Vec3 = vec3(0.5, 0.62, 0.8);

#[shader]
#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

#[shader]
#[derive(Clone, Copy)]
struct Cube {
    center: Vec3,
    side: f32,
    turn: f32,
    tint: Vec3,
}

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    world: Vec3,
    normal: Vec3,
    uv: Vec2,
    #[flat]
    tint: Vec3,
}

#[shader(vertex)]
fn place(#[input] vertex: Vertex, #[input(instance)] cube: Cube, camera: Mat4) -> Varyings {
    let turn = Quat::from_rotation_y(cube.turn);
    let world = cube.center + turn * vertex.position * cube.side;
    // The texture repeats, so that its tiles have about one size on every cube.
    let uv = vertex.uv * cube.side.ceil();
    Varyings { clip: camera * world.extend(1.0), world, normal: turn * vertex.normal, uv, tint: cube.tint }
}

#[shader(fragment)]
fn paint(
    #[input] at: Varyings,
    sun_camera: Mat4,
    skin: &Texture2d,
    sampler: Sampler,
    shadows: &DepthTexture2d,
    is_nearer: ComparisonSampler,
) -> Vec4 {
    // Lifting the point off its surface keeps the surface from shadowing itself.
    let from_sun = sun_camera.transform_point3(at.world + at.normal * 0.02);
    let unshadowed = shadows.sample_compare(is_nearer, from_sun.xy() * 0.5 + 0.5, from_sun.z);
    let lit = if from_sun.abs().max_element() < 1.0 { unshadowed } else { 1.0 };

    let sunlight = vec3(1.25, 1.1, 0.9) * lit * at.normal.dot(SUN).max(0.0);
    let color = skin.sample(sampler, at.uv).xyz() * at.tint * (sunlight + HAZE * (0.4 + 0.1 * at.normal.y));
    mix(color, HAZE, smoothstep(6.0, 45.0, at.world.distance(EYE))).extend(1.0)
}

/// The texture: a glazed tile with a rosette.
#[shader(fragment)]
fn tile(#[builtin(position)] at: Vec4, side: f32) -> Vec4 {
    let from_center = at.xy() / side * 2.0 - 1.0;
    let petals = from_center.length() - 0.55 - 0.12 * (from_center.to_angle() * 8.0).cos();
    let ink = smoothstep(0.05, 0.07, petals.abs()) * smoothstep(0.18, 0.2, from_center.length());
    let glaze = mix(0.55, 1.0, smoothstep(-0.01, 0.01, petals));
    let grout = smoothstep(0.92, 0.97, from_center.abs().max_element());
    Vec3::splat(mix(glaze * mix(0.2, 1.0, ink), 0.12, grout)).extend(1.0)
}

/// Two counter-clockwise triangles for each face of a cube of side 1.
fn mesh() -> Vec<Vertex> {
    let face = |normal: Vec3| {
        let across = normal.yzx();
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y].map(|uv| {
            let position = normal * 0.5 + across * (uv.x - 0.5) + normal.cross(across) * (uv.y - 0.5);
            Vertex { position, normal, uv }
        })
    };
    [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z].into_iter().flat_map(face).collect()
}

/// The last cube is the floor.
const CUBES: [Cube; 4] = [
    Cube { center: vec3(0.0, 1.0, 0.0), side: 2.0, turn: 0.0, tint: vec3(0.95, 0.3, 0.08) },
    Cube { center: vec3(-2.2, 0.5, 1.5), side: 1.0, turn: 0.9, tint: vec3(0.1, 0.45, 0.9) },
    Cube { center: vec3(2.4, 0.4, 0.3), side: 0.8, turn: -0.3, tint: vec3(0.15, 0.7, 0.4) },
    Cube { center: vec3(0.0, -50.0, 0.0), side: 100.0, turn: 0.0, tint: Vec3::splat(0.55) },
];

fn render(gpu: &Device, size: UVec2, cubes: &[Cube]) -> Result<Image<Rgba8Srgb>> {
    let (vertices, instances) = (gpu.buffer(&mesh())?, gpu.buffer(cubes)?);
    let (every_vertex, every_cube) = (0..vertices.len() as u32, 0..cubes.len() as u32);

    let mut skin = gpu.image::<Rgba8Srgb>([256, 256])?;
    tile::draw(gpu, &mut skin, 256.0)?;
    skin.generate_mipmaps()?;
    let sampler = Sampler::LINEAR.address(AddressMode::Repeat).anisotropy(8);

    let sun_camera =
        vulkan::orthographic(-4.0, 4.0, -4.0, 4.0, 0.0, 20.0) * look_at_mat4(SUN * 10.0, Vec3::ZERO, Vec3::Y);
    let mut shadows = gpu.image::<Depth32Float>([1024, 1024])?;
    gpu.render_depth(&mut shadows)
        .instances(every_cube.clone())
        .draw_depth(every_vertex.clone(), place::with(&vertices, &instances, sun_camera))?;

    let lens = vulkan::perspective(0.65, size.x as f32 / size.y as f32, 0.5, 200.0);
    let camera = lens * look_at_mat4(EYE, vec3(0.0, 0.8, 0.0), Vec3::Y);
    let mut samples = Image::<Rgba8Srgb, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut depth = Image::<Depth32Float, D2Multisampled>::new(gpu, [size.x, size.y, 4])?;
    let mut picture = gpu.image(size)?;
    gpu.render(&mut samples)
        .clear(HAZE.extend(1.0))
        .resolve(&mut picture)
        .depth(&mut depth)
        .cull(Cull::Back)
        .instances(every_cube)
        .draw(
            every_vertex,
            place::with(&vertices, &instances, camera),
            paint::with(sun_camera, &skin, sampler, &shadows, Sampler::LINEAR.compare(Compare::Less)),
        )?;
    Ok(picture)
}

fn main() -> Result {
    let size = support::picture_size(1280)?;
    render(&support::device()?, size, &CUBES)?.save("textured_cube.png")?;
    println!("Wrote textured_cube.png");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn the_orange_cube_hides_the_floor_that_is_drawn_after_it() -> Result {
        [place::SPIRV, paint::SPIRV, tile::SPIRV].into_iter().for_each(validate);
        let gpu = gpu();
        for size in [uvec2(1, 9), uvec2(33, 17), uvec2(129, 73)] {
            let pixels = render(&gpu, size, &CUBES)?.to_vec()?;
            let [red, green, blue, _] = pixels[pixels.len() / 2];
            assert!(red > green && green > blue, "the middle is {red}, {green}, {blue} at size {size}");
        }
        Ok(())
    }

    #[test]
    fn a_cube_out_of_sight_casts_a_shadow() -> Result {
        let (gpu, floor) = (gpu(), CUBES[3]);
        let brightness = |cubes: &[Cube]| -> Result<u32> {
            Ok(render(&gpu, uvec2(33, 19), cubes)?.to_vec()?.iter().map(|pixel| u32::from(pixel[0])).sum())
        };
        let overhead = Cube { center: SUN * 7.0, ..CUBES[0] };
        assert!(brightness(&[floor, overhead])? < brightness(&[floor])?);
        Ok(())
    }
}
