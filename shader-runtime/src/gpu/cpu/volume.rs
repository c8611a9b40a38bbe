//! A box of texels in the host's memory.

use alloc::vec::Vec;

use glam::{IVec3, UVec3, Vec3, Vec4};

use crate::dimension::DimensionKind;

/// Items in rows and slices. The third axis is depth, layers or samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume<T> {
    pub size: UVec3,
    pub items: Vec<T>,
}

impl<T: Copy> Volume<T> {
    #[track_caller]
    pub fn new(size: UVec3, items: Vec<T>) -> Self {
        let count: u128 = size.to_array().map(u128::from).iter().product();
        assert!(count > 0, "an image's extent can't be zero");
        assert!(count == items.len() as u128, "the extent holds {count} texels, but {} were given", items.len());
        Self { size, items }
    }

    #[track_caller]
    pub fn from_fn(size: UVec3, item: impl FnMut(UVec3) -> T) -> Self {
        let rows = (0..size.z).flat_map(|z| (0..size.y).map(move |y| (y, z)));
        Self::new(size, rows.flat_map(|(y, z)| (0..size.x).map(move |x| UVec3::new(x, y, z))).map(item).collect())
    }

    fn index(&self, at: UVec3) -> Option<usize> {
        let [width, height] = [self.size.x as usize, self.size.y as usize];
        at.cmplt(self.size).all().then(|| (at.z as usize * height + at.y as usize) * width + at.x as usize)
    }

    pub fn get(&self, at: UVec3) -> Option<T> {
        self.index(at).map(|index| self.items[index])
    }

    pub fn set(&mut self, at: UVec3, item: T) {
        if let Some(index) = self.index(at) {
            self.items[index] = item;
        }
    }
}

impl Volume<Vec4> {
    /// The next mipmap level, filtered as a linear blit does.
    pub fn halved(&self, kind: DimensionKind) -> Self {
        let size = kind.level_volume(self.size, 1);
        let scale = self.size.as_vec3() / size.as_vec3();
        let clamped = |at: IVec3| self.get(at.max(IVec3::ZERO).as_uvec3().min(self.size - 1)).unwrap_or_default();
        Self::from_fn(size, |at| interpolate((at.as_vec3() + 0.5) * scale, clamped))
    }
}

/// The weighted mean of the texels around `at`, which counts texels from the corner.
pub fn interpolate(at: Vec3, texel: impl Fn(IVec3) -> Vec4) -> Vec4 {
    let corner = (at - 0.5).floor();
    let far = at - 0.5 - corner;
    let steps = (0..8).map(|i| IVec3::new(i & 1, i >> 1 & 1, i >> 2));
    let weighted = steps.map(|step| (step, Vec3::select(step.cmpeq(IVec3::ONE), far, 1.0 - far).element_product()));
    weighted
        .filter(|(_, weight)| *weight > 0.0)
        .map(|(step, weight)| weight * texel(corner.as_ivec3().saturating_add(step)))
        .sum()
}
