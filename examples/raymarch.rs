//! Marches rays through a field of distances, in one fragment shader: `cargo run --example raymarch [WIDTH]`.
//!
//! It moves in a window until Escape is pressed. With no display, it writes one frame to raymarch.png.

mod support;

use shader_runtime::math::{mix, saturate, smoothstep};
use shader_runtime::{Error, prelude::*, window};
use support::Result;

/// Like `min`, but the two shapes melt together.
fn melt(a: f32, b: f32) -> f32 {
    let overlap = (0.5 - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap * 0.5
}

/// The distance to the sculpture: a tilted ring, and three drops that pass through it.
fn sculpture(point: Vec3, time: f32) -> f32 {
    let point = point - vec3(0.0, 1.25, 0.0);
    let tilted = Quat::from_rotation_x(-0.75) * point;
    let ring = vec2(tilted.xz().length() - 1.1, tilted.y).length() - 0.2;
    (0..3).fold(ring, |distance, drop| {
        let angle = time * 0.7 + drop as f32 * 2.1;
        let center = vec3(1.35 * angle.cos(), 0.6 * (angle * 2.0).sin(), 0.5 * angle.sin());
        melt(distance, point.distance(center) - 0.3 - 0.09 * drop as f32)
    })
}

/// How far a ray goes before it meets the sculpture.
fn march(origin: Vec3, direction: Vec3, time: f32) -> Option<f32> {
    let mut travelled = 0.0;
    for _ in 0..128 {
        let room = sculpture(origin + direction * travelled, time);
        travelled += room;
        if room < 0.001 {
            return Some(travelled);
        } else if travelled > 12.0 {
            break;
        }
    }
    None
}

/// Sunlight, which is softer where a ray to the sun only just gets past, and light from the sky.
fn light(point: Vec3, normal: Vec3, time: f32) -> Vec3 {
    let sun = vec3(-0.55, 0.75, 0.37);
    let (mut lit, mut travelled) = (1.0f32, 0.05);
    while travelled < 5.0 && lit > 0.0 {
        let room = sculpture(point + normal * 0.01 + sun * travelled, time);
        lit = lit.min(8.0 * room / travelled);
        travelled += room.clamp(0.02, 0.15);
    }
    let open = saturate(0.3 + 1.4 * sculpture(point + normal * 0.5, time));
    vec3(1.3, 1.1, 0.85) * smoothstep(0.0, 1.0, lit) * saturate(normal.dot(sun))
        + vec3(0.25, 0.33, 0.5) * open * (0.7 + 0.3 * normal.y)
}

/// The sky, or the floor with its lines.
fn backdrop(origin: Vec3, direction: Vec3, time: f32) -> Vec3 {
    let sky = mix(vec3(0.95, 0.62, 0.42), vec3(0.08, 0.2, 0.55), saturate(direction.y * 2.5).sqrt());
    if direction.y > -0.001 {
        return sky;
    }
    let distance = -origin.y / direction.y;
    let point = origin + direction * distance;
    let line = smoothstep(0.0, 0.005 * distance, (point.xz() - point.xz().round()).abs().min_element());
    mix(sky, light(point, Vec3::Y, time) * (0.13 + 0.1 * line), (-0.0012 * distance * distance).exp())
}

#[shader(fragment)]
fn raymarch(#[builtin(position)] at: Vec4, size: Vec2, time: f32) -> Vec4 {
    let across = (at.xy() - size * 0.5) / size.y;
    let orbit = Quat::from_rotation_y(time * 0.15) * Quat::from_rotation_x(-0.17);
    let eye = vec3(0.0, 1.05, 0.0) + orbit * vec3(0.0, 0.0, 5.5);
    let direction = orbit * vec3(across.x, -across.y, -1.55).normalize();
    let Some(distance) = march(eye, direction, time) else { return backdrop(eye, direction, time).extend(1.0) };

    let point = eye + direction * distance;
    let slope = |axis: Vec3| sculpture(point + axis * 0.002, time) - sculpture(point - axis * 0.002, time);
    let normal = vec3(slope(Vec3::X), slope(Vec3::Y), slope(Vec3::Z)).normalize();
    let paint = mix(vec3(0.0, 0.35, 0.5), vec3(0.85, 0.07, 0.12), smoothstep(-1.2, 1.2, point.x));
    let mirrored = direction.reflect(normal);
    let gloss = 0.1 + 0.7 * saturate(1.0 + direction.dot(normal)).powi(4);
    let glint = saturate(mirrored.dot(vec3(-0.55, 0.75, 0.37))).powi(80);
    (mix(paint * light(point, normal, time), backdrop(point, mirrored, time), gloss) + glint).extend(1.0)
}

fn still(gpu: &Device, size: UVec2, time: f32) -> Result<Image<Rgba8Srgb>> {
    let mut target = gpu.image(size)?;
    raymarch::draw(gpu, &mut target, size.as_vec2(), time)?;
    Ok(target)
}

fn main() -> Result {
    let size = support::picture_size(960)?;
    let gpu = support::device()?;
    match window::run(&gpu, "Raymarch", size, |frame| raymarch::draw(&gpu, frame.target, frame.size, frame.time)) {
        Err(error @ Error::Window { .. }) => {
            still(&gpu, size, 1.0)?.save("raymarch.png")?;
            println!("Wrote raymarch.png, because {error}");
            Ok(())
        }
        outcome => Ok(outcome?),
    }
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn matches_the_cpu_but_for_edges() -> Result {
        validate(raymarch::SPIRV);
        let gpu = gpu();
        for (size, time) in [(uvec2(1, 1), 0.0), (uvec2(3, 17), 4.0), (uvec2(49, 27), 1.0)] {
            let got = still(&gpu, size, time)?.to_vec()?;
            let want = raymarch::run_on_cpu(size, size.as_vec2(), time);
            let pairs = got.iter().zip(want.iter().map(|color| Rgba8Srgb::encode(color.unwrap())));
            let off = pairs.filter(|&(&got, want)| support::difference(got, want) > 3).count();
            assert!(off * 50 <= got.len(), "{off} pixels differ at size {size}");
        }
        Ok(())
    }
}
