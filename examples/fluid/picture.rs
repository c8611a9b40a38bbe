//! Draws the water as one surface, which is whiter where it is faster.

use shader_runtime::prelude::*;

use crate::water::{Grid, ROCK, ROCK_RADIUS, SIZE};

fn step_up(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

#[shader(compute, workgroup_size(8, 8))]
pub fn paint(#[builtin(global_invocation_id)] id: UVec3, size: UVec2, grid: Grid, #[each] pixel: &mut u32) {
    let place = (id.xy().as_vec2() + 0.5) / size.as_vec2();
    let point = vec2(place.x, 1.0 - place.y) * SIZE;
    let (mut amount, mut speed) = (0.0, 0.0);
    grid.visit(point, |_, particle, nearness| {
        amount += nearness * nearness;
        speed += nearness * nearness * particle.velocity.length();
    });
    let pace = step_up(0.03, 0.2, speed / amount.max(0.001));
    let deep = vec3(0.03, 0.22, 0.62).lerp(vec3(0.15, 0.68, 0.92), pace);
    let water = vec3(0.88, 0.97, 1.0).lerp(deep, step_up(0.3, 1.3, amount));
    let rock = vec3(0.42, 0.36, 0.33) * (0.8 + 0.3 * (point - ROCK).dot(vec2(-0.5, 0.8)) / ROCK_RADIUS);

    let sky = vec3(0.05, 0.06, 0.11).lerp(vec3(0.16, 0.14, 0.22), place.y);
    let color = sky
        .lerp(water, step_up(0.25, 0.4, amount))
        .lerp(rock, step_up(0.0, 0.08, ROCK_RADIUS - 0.2 - point.distance(ROCK)));
    *pixel = u32::from_le_bytes((color.extend(1.0) * 255.0).to_array().map(|channel| channel as u8));
}
