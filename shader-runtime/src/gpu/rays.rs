//! Rays, and the scenes of triangles that they are traced through.

use alloc::vec::Vec;

use glam::{Affine3A, Vec2, Vec3};

use crate::DeviceCopy;

/// The points `origin + direction * distance`, for each distance between `near` and `far`.
#[derive(Clone, Copy, Debug, PartialEq, DeviceCopy)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes. Distances are multiples of this, which need not have length 1.
    pub direction: Vec3,
    /// The least distance.
    pub near: f32,
    /// The greatest distance, which may be infinite.
    pub far: f32,
    /// It meets only the placements whose mask shares one of its lowest 8 bits.
    pub mask: u32,
}

impl Ray {
    /// A ray that has no end, and meets every placement.
    pub const fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, near: 0.0, far: f32::INFINITY, mask: 0xFF }
    }
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, DeviceCopy)]
#[repr(C)]
pub struct Hit {
    /// The weights of the triangle's second and third corners. The first has the rest of 1.
    pub barycentrics: Vec2,
    /// How far along the ray it is.
    pub distance: f32,
    /// The index of the placement.
    pub placement: u32,
    /// The index of the triangle in its geometry.
    pub triangle: u32,
    /// Whether the ray comes from the side that `(second - first).cross(third - first)` points to, before the geometry is
    /// placed.
    pub is_front: bool,
}

/// One copy of a geometry in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The number that the scene's `add` returned.
    pub geometry: usize,
    /// From the geometry's space to the scene's. It must have an inverse.
    pub transform: Affine3A,
    /// Only a ray whose mask shares a bit with this meets it.
    pub mask: u8,
}

impl Placement {
    /// A copy that every ray meets.
    pub fn new(geometry: usize, transform: Affine3A) -> Self {
        Self { geometry, transform, mask: 0xFF }
    }

    /// The same with another mask.
    #[must_use]
    pub fn mask(self, mask: u8) -> Self {
        Self { mask, ..self }
    }

    /// What is wrong with it in a scene of so many geometries, if anything is.
    pub(crate) fn fault(&self, geometries: usize) -> Option<&'static str> {
        if self.geometry >= geometries {
            return Some("names a geometry that the scene doesn't have; pass a number that `add` returned");
        }
        let is_sound = self.transform.is_finite()
            && self.transform.matrix3.determinant() != 0.0
            && self.transform.inverse().is_finite();
        (!is_sound).then_some("has a transform without an inverse; give it finite numbers, and no scale of 0")
    }
}

/// Triangles to trace rays through. The host passes an `AccelerationStructure`. On the CPU this holds the triangles, and
/// tries each of them.
///
/// A ray that grazes an edge, or meets two triangles at one distance, may get another answer from a device.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RayScene {
    pub(crate) geometries: Vec<Vec<[Vec3; 3]>>,
    /// Each has the inverse of its transform.
    placements: Vec<Placement>,
}

impl RayScene {
    /// For the CPU only: adds a geometry with a triangle for each three indices, and returns its number.
    ///
    /// # Panics
    ///
    /// If an index is past the positions, or the indices don't come in threes.
    #[track_caller]
    pub fn add(&mut self, positions: &[Vec3], indices: &[u32]) -> usize {
        let (triangles, []) = indices.as_chunks() else {
            panic!("{} indices don't make whole triangles", indices.len())
        };
        self.geometries.push(triangles.iter().map(|corners| corners.map(|index| positions[index as usize])).collect());
        self.geometries.len() - 1
    }

    /// For the CPU only: replaces what stands in the scene.
    ///
    /// # Panics
    ///
    /// If a placement names no geometry, or its transform has no inverse.
    #[track_caller]
    pub fn place(&mut self, placements: &[Placement]) {
        for (index, placement) in placements.iter().enumerate() {
            placement.fault(self.geometries.len()).inspect(|fault| panic!("placement {index} {fault}"));
        }
        self.placements = placements.iter().map(|it| Placement { transform: it.transform.inverse(), ..*it }).collect();
    }

    /// The nearest point at which the ray meets a triangle, from either side.
    ///
    /// # Panics
    ///
    /// Unless the ray's origin and direction are finite, and `0 <= near <= far`.
    #[track_caller]
    pub fn closest_hit(&self, ray: Ray) -> Option<Hit> {
        self.hits(ray).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Whether the ray meets any triangle, which is quicker to find out. It panics as `closest_hit` does.
    #[track_caller]
    pub fn is_hit(&self, ray: Ray) -> bool {
        self.hits(ray).next().is_some()
    }

    #[track_caller]
    fn hits(&self, Ray { origin, direction, near, far, mask }: Ray) -> impl Iterator<Item = Hit> {
        let is_valid = origin.is_finite() && direction.is_finite() && near.is_finite() && 0.0 <= near && near <= far;
        assert!(is_valid, "a ray's origin and direction must be finite, and 0 <= near <= far");
        let met = (0..).zip(&self.placements).filter(move |(_, placed)| u32::from(placed.mask) & mask != 0);
        let all = met.flat_map(move |(placement, Placement { geometry, transform, .. })| {
            let (origin, direction) = (transform.transform_point3(origin), transform.transform_vector3(direction));
            let triangles = (0..).zip(&self.geometries[*geometry]);
            triangles.filter_map(move |(triangle, corners)| {
                Some(Hit { placement, triangle, ..meet(origin, direction, *corners)? })
            })
        });
        all.filter(move |hit| near < hit.distance && hit.distance < far)
    }
}

/// Where a line meets a triangle, by Möller and Trumbore's method.
fn meet(origin: Vec3, direction: Vec3, [first, second, third]: [Vec3; 3]) -> Option<Hit> {
    let (along, across, offset) = (second - first, third - first, origin - first);
    let (p, q) = (direction.cross(across), offset.cross(along));
    let determinant = along.dot(p);
    let barycentrics = Vec2::new(offset.dot(p), direction.dot(q)) / determinant;
    let is_inside = barycentrics.cmpge(Vec2::ZERO).all() && barycentrics.element_sum() <= 1.0;
    is_inside.then(|| Hit {
        barycentrics,
        distance: across.dot(q) / determinant,
        is_front: determinant > 0.0,
        ..Hit::default()
    })
}
