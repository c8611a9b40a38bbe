//! The water's physics: double density relaxation, after Clavet, Beaudoin and Poulin. The unit of length is the distance
//! at which two particles stop acting on each other, which is also a cell's side. The unit of time is a step.

use shader_runtime::prelude::*;

const COLUMNS: usize = 96;
const ROWS: usize = 54;
pub const CELLS: usize = COLUMNS * ROWS;
pub const SIZE: Vec2 = vec2(COLUMNS as f32, ROWS as f32);
pub const ROCK: Vec2 = vec2(62.0, 1.0);
pub const ROCK_RADIUS: f32 = 8.0;

const GRAVITY: Vec2 = vec2(0.0, -0.0004);
const REST_DENSITY: f32 = 2.9;
const STIFFNESS: f32 = 0.05;
const NEAR_STIFFNESS: f32 = 0.02;
const VISCOSITY: f32 = 0.02;

#[shader]
#[derive(Clone, Copy)]
pub struct Particle {
    pub position: Vec2,
    pub velocity: Vec2,
}

#[shader]
#[derive(Clone, Copy, Default)]
pub struct Pressure {
    /// It pulls particles together where there are too few, and pushes them apart where there are too many.
    far: f32,
    /// It only pushes, and keeps them from clumping.
    near: f32,
}

/// Particles that are sorted by their cells, row by row.
#[shader]
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub particles: &'a [Particle],
    pub starts: &'a [u32],
}

fn cell_of(position: Vec2) -> (usize, usize) {
    let cell = position.clamp(Vec2::ZERO, SIZE - 1.0).as_uvec2();
    (cell.x as usize, cell.y as usize)
}

impl Grid<'_> {
    /// Calls `visitor` for each particle within reach of a point, with its index and its nearness, from 0 to 1.
    pub fn visit(self, point: Vec2, mut visitor: impl FnMut(usize, Particle, f32)) {
        let (column, row) = cell_of(point);
        for row in row.saturating_sub(1)..(row + 2).min(ROWS) {
            let [first, end] =
                [column.saturating_sub(1), (column + 2).min(COLUMNS)].map(|at| self.starts[row * COLUMNS + at]);
            for index in first as usize..end as usize {
                let other = self.particles[index];
                let squared = other.position.distance_squared(point);
                if squared < 1.0 {
                    visitor(index, other, 1.0 - squared.sqrt());
                }
            }
        }
    }
}

#[shader(compute, workgroup_size(64))]
pub fn find_cell(#[each] particle: &Particle, #[each] cell: &mut u32) {
    let (column, row) = cell_of(particle.position);
    *cell = (row * COLUMNS + column) as u32;
}

#[shader(compute, workgroup_size(64))]
pub fn find_pressure(grid: Grid, #[each] particle: &Particle, #[each] pressure: &mut Pressure) {
    let (mut far, mut near) = (0.0, 0.0);
    grid.visit(particle.position, |_, _, nearness| {
        far += nearness * nearness;
        near += nearness * nearness * nearness;
    });
    *pressure = Pressure { far: STIFFNESS * (far - REST_DENSITY).max(-0.3), near: NEAR_STIFFNESS * (near - 1.0) };
}

#[shader(compute, workgroup_size(64))]
pub fn advance(
    grid: Grid,
    pressures: &[Pressure],
    #[each] own: &Particle,
    #[each] pressure: &Pressure,
    #[each] moved: &mut Particle,
) {
    let mut velocity = own.velocity + GRAVITY;
    grid.visit(own.position, |index, other, nearness| {
        let Pressure { far, near } = pressures[index];
        let push = (pressure.far + far + (pressure.near + near) * nearness) * nearness / 2.0;
        velocity += (own.position - other.position).normalize_or_zero() * push;
        velocity += (other.velocity - own.velocity) * (VISCOSITY * nearness);
    });
    let mut position = own.position + velocity.clamp_length_max(0.5);
    position = ROCK + (position - ROCK).clamp_length_min(ROCK_RADIUS);
    // A wall gives a little, so that particles don't all come to lie in one line along it.
    position = position.lerp(position.clamp(Vec2::splat(0.2), SIZE - 0.2), 0.6);
    *moved = Particle { position, velocity: position - own.position };
}
