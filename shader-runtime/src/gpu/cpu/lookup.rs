//! Texture sampling, by the rules of Vulkan's chapter "Image Operations".

use glam::{IVec2, IVec3, UVec3, Vec2, Vec3, Vec4};

use super::derivatives;
use super::volume::{Volume, interpolate};
use crate::dimension::DimensionKind;
use crate::gpu::{AddressMode, Compare, Filter, Sampler};

/// For each face of a cube: its normal, and the directions in which x and y grow on it.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// One place in a texture.
pub struct Lookup<'a> {
    pub levels: &'a [Volume<Vec4>],
    pub kind: DimensionKind,
    pub sampler: Sampler,
    pub at: Vec3,
    pub layer: u32,
    /// Replaces each texel by whether this depth passes against it.
    pub test: Option<(Compare, f32)>,
}

impl Lookup<'_> {
    pub fn with_derivatives(&self, bias: f32) -> Vec4 {
        // Derivatives are costly here, and a single level doesn't need them.
        if self.levels.len() == 1 {
            return self.at_level(0.0);
        }
        self.with_gradients(derivatives(self.at.extend(0.0)), bias)
    }

    pub fn with_gradients(&self, gradients: [Vec4; 2], bias: f32) -> Vec4 {
        let [across, down] = gradients.map(|gradient| {
            let gradient = gradient.truncate();
            let step = if self.kind.is_cube() {
                let [normal, right, below] = FACES[face_of(self.at)];
                let on_face = |v: Vec3| Vec2::new(v.dot(right), v.dot(below));
                let distance = self.at.dot(normal);
                let change = on_face(gradient) * distance - on_face(self.at) * gradient.dot(normal);
                (0.5 * change / (distance * distance)).extend(0.0)
            } else {
                gradient
            };
            (step * self.levels[0].size.as_vec3()).length()
        });
        self.at_level(Vec2::splat(across.max(down)).log2().x + bias)
    }

    pub fn at_level(&self, level: f32) -> Vec4 {
        let level = level.max(0.0).min((self.levels.len() - 1) as f32);
        let lower = level as usize;
        let share = level % 1.0;
        match self.sampler.mipmap_filter {
            Filter::Linear if share > 0.0 => self.filter(lower).lerp(self.filter(lower + 1), share),
            _ => self.filter(lower + usize::from(share > 0.5)),
        }
    }

    pub fn gather(&self, channel: usize) -> Vec4 {
        let level = &self.levels[0];
        let corner = (self.place(level) - 0.5).floor().as_ivec3();
        let texel = |(x, y)| self.texel(level, corner.saturating_add(IVec3::new(x, y, 0)))[channel];
        Vec4::from([(0, 1), (1, 1), (1, 0), (0, 0)].map(texel))
    }

    fn filter(&self, level: usize) -> Vec4 {
        let level = &self.levels[level];
        match self.sampler.filter {
            Filter::Nearest => {
                let nearest = self.place(level).floor().as_ivec3();
                let inside = nearest.min(level.size.as_ivec3() - 1);
                self.texel(level, if self.kind.is_cube() { inside } else { nearest })
            }
            Filter::Linear => interpolate(self.place(level), |at| self.texel(level, at)),
        }
    }

    /// The place in texels. Along an axis that isn't filtered, it is the middle of one.
    fn place(&self, level: &Volume<Vec4>) -> Vec3 {
        let scaled = self.at * level.size.as_vec3();
        match self.kind {
            DimensionKind::D1 => Vec3::new(scaled.x, 0.5, 0.5),
            DimensionKind::D3 => scaled,
            DimensionKind::Cube | DimensionKind::CubeArray => {
                let first_face = 6 * self.layer.min(level.size.z / 6 - 1);
                place_on_cube(self.at, level.size.x) + Vec3::Z * first_face as f32
            }
            _ => scaled.with_z(self.layer.min(level.size.z - 1) as f32 + 0.5),
        }
    }

    fn texel(&self, level: &Volume<Vec4>, at: IVec3) -> Vec4 {
        let color = if self.kind.is_cube() {
            cube_texel(level, at)
        } else {
            let wrapped = |axis: usize| wrap(at[axis], level.size[axis], self.sampler.address[axis]);
            level.get(UVec3::from([0, 1, 2].map(wrapped))).unwrap_or_default()
        };
        match self.test {
            Some((compare, depth)) => Vec4::splat(f32::from(compare.passes(depth, color.x))),
            None => color,
        }
    }
}

/// The texel that stands at `at`. The border is any index out of range.
fn wrap(at: i32, size: u32, mode: AddressMode) -> u32 {
    let (at, size) = (i64::from(at), i64::from(size));
    let wrapped = match mode {
        AddressMode::Clamp => at.clamp(0, size - 1),
        AddressMode::Repeat => at.rem_euclid(size),
        AddressMode::Mirror => at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size)),
        AddressMode::Border => at,
    };
    wrapped as u32
}

fn face_of(direction: Vec3) -> usize {
    let size = direction.abs();
    let axis = if size.z >= size.x.max(size.y) { 2 } else { usize::from(size.y >= size.x) };
    2 * axis + usize::from(direction[axis] < 0.0)
}

fn place_on_cube(direction: Vec3, side: u32) -> Vec3 {
    let face = face_of(direction);
    let [distance, x, y] = FACES[face].map(|axis| direction.dot(axis));
    ((Vec2::new(x, y) / distance + 1.0) * 0.5 * side as f32).extend(face as f32 + 0.5)
}

/// A texel of face `at.z`. One past an edge comes from the next face, and one past a corner is the mean of three.
fn cube_texel(level: &Volume<Vec4>, at: IVec3) -> Vec4 {
    let last = level.size.as_ivec3() - 1;
    let fetch = |at: IVec3| level.get(at.clamp(IVec3::ZERO, last).as_uvec3()).unwrap_or_default();
    let inside = at.clamp(IVec3::ZERO, last);
    let across_edge = |at: IVec2| {
        let [normal, right, below] = FACES[inside.z as usize % 6];
        let offset = (at.as_vec2() + 0.5) / level.size.x as f32 * 2.0 - 1.0;
        fetch(
            place_on_cube(normal + offset.x * right + offset.y * below, level.size.x).as_ivec3()
                + IVec3::Z * (inside.z / 6 * 6),
        )
    };
    match (at.x == inside.x, at.y == inside.y) {
        (true, true) => fetch(at),
        (false, false) => {
            (fetch(at) + across_edge(IVec2::new(at.x, inside.y)) + across_edge(IVec2::new(inside.x, at.y))) / 3.0
        }
        _ => across_edge(at.truncate()),
    }
}
