//! Shapes, a camera and a light, for the examples that draw triangles.

use std::f32::consts::{PI, TAU};

use shader_runtime::glam::camera::rh::{proj::vulkan, view::look_at_mat4};
use shader_runtime::prelude::*;

/// The direction towards the sun.
pub const SUN: Vec3 = vec3(-0.48, 0.64, 0.6);

#[shader]
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// A grid of `columns` by `rows` cells that is bent into a surface. Its triangles are counter-clockwise from outside.
pub struct Shape {
    /// Row by row, with one more than the cells each way.
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Shape {
    /// `place` gives the position and the normal at each point from (0, 0) to (1, 1).
    fn new([columns, rows]: [u32; 2], place: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let grid = |width: u32, height: u32| (0..width * height).map(move |index| uvec2(index % width, index / width));
        let vertex = |at: UVec2| {
            let uv = at.as_vec2() / uvec2(columns, rows).as_vec2();
            let (position, normal) = place(uv);
            Vertex { position, normal, uv }
        };
        let below = columns + 1;
        let cell = |at: UVec2| [0, below, 1, 1, below, below + 1].map(|step| at.y * below + at.x + step);
        Self {
            vertices: grid(below, rows + 1).map(vertex).collect(),
            indices: grid(columns, rows).flat_map(cell).collect(),
        }
    }

    /// A ball of radius 1.
    pub fn ball(rows: u32) -> Self {
        Self::new([2 * rows, rows], |uv| {
            let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * PI));
            let normal = vec3(around.y * down.y, down.x, around.x * down.y);
            (normal, normal)
        })
    }

    /// A tube that is tied in a trefoil knot, and reaches about 1 from the origin.
    pub fn knot(cells: [u32; 2]) -> Self {
        let spine = |turn: f32| {
            let [once, twice, thrice] = [1.0, 2.0, 3.0].map(|times| Vec2::from_angle(times * turn * TAU));
            vec3(once.y + 2.0 * twice.y, 2.0 * twice.x - once.x, thrice.y) * 0.28
        };
        Self::new(cells, |uv| {
            let ahead = (spine(uv.x + 0.001) - spine(uv.x - 0.001)).normalize();
            let (side, around) = (ahead.cross(Vec3::Z).normalize(), Vec2::from_angle(uv.y * TAU));
            let normal = side * around.x + ahead.cross(side) * around.y;
            (spine(uv.x) + normal * 0.17, normal)
        })
    }

    /// A level square that reaches 1 from the origin each way.
    pub fn floor() -> Self {
        Self::new([1, 1], |uv| (vec3(uv.x * 2.0 - 1.0, 0.0, uv.y * 2.0 - 1.0), Vec3::Y))
    }
}

/// From the world to the clip space of a picture.
pub fn camera(eye: Vec3, towards: Vec3, size: UVec2) -> Mat4 {
    vulkan::perspective(0.65, size.x as f32 / size.y as f32, 0.2, 400.0) * look_at_mat4(eye, towards, Vec3::Y)
}

/// A glossy surface under the sun and the sky. `seen` has the share of each that reaches it.
pub fn shade(color: Vec3, normal: Vec3, to_eye: Vec3, seen: Vec2) -> Vec3 {
    let (normal, halfway) = (normal.normalize(), (to_eye.normalize() + SUN).normalize());
    let sunlight = vec3(1.1, 0.98, 0.8) * normal.dot(SUN).max(0.0) * seen.x;
    let skylight = vec3(0.2, 0.26, 0.38) * (0.7 + 0.3 * normal.y) * seen.y;
    color * (sunlight + skylight) + sunlight * normal.dot(halfway).max(0.0).powi(64) * 0.6
}

/// A bright colour. They go round a wheel once from 0 to 1.
pub fn hue(turn: f32) -> Vec3 {
    let wave = (vec3(0.0, 0.33, 0.67) + turn).map(|phase| (phase * TAU).cos() * 0.45 + 0.52);
    wave * wave
}
