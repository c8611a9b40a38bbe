//! Inputs, and the check that two versions of a workload give the same output.

use shader_runtime::DeviceCopy;
use shader_runtime::glam::{Vec3, Vec4};

use crate::Result;
use crate::idioms::Particle;

pub trait Element: DeviceCopy + Copy + Default + PartialEq {
    /// The share of results that may differ. Rounding moves a few pixels across an edge.
    const OUTLIERS: f64 = 0.002;

    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self;
    fn is_near(self, other: Self) -> bool;
}

pub fn noise<T: Element>(len: usize) -> Vec<T> {
    let mut state = 1u32;
    let mut next = || {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        state ^ state >> 15
    };
    (0..len).map(|_| T::from_noise(&mut next)).collect()
}

/// Fails unless every output is near the first, and that has something in it.
pub fn agree<T: Element>(name: &str, outputs: &[Vec<T>]) -> Result {
    let want = &outputs[0];
    if want.iter().all(|value| *value == T::default()) {
        return Err(format!("{name} computes nothing").into());
    }
    for (version, got) in outputs.iter().enumerate() {
        let differing = got.iter().zip(want).filter(|(got, want)| !got.is_near(**want)).count();
        if got.len() != want.len() || differing as f64 > T::OUTLIERS * want.len() as f64 {
            return Err(format!("{differing} results of version {version} of {name} differ from the first's").into());
        }
    }
    Ok(())
}

impl Element for u32 {
    const OUTLIERS: f64 = 0.0;

    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        noise()
    }

    fn is_near(self, other: Self) -> bool {
        self == other
    }
}

impl Element for f32 {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        noise() as f32 / u32::MAX as f32
    }

    fn is_near(self, other: Self) -> bool {
        (self - other).abs() <= 1e-3 * self.abs().max(1.0)
    }
}

impl Element for Vec4 {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        Self::from_array([(); 4].map(|()| f32::from_noise(noise)))
    }

    fn is_near(self, other: Self) -> bool {
        self.distance(other) <= 1e-3 * self.length().max(1.0)
    }
}

impl Element for Vec3 {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        Vec4::from_noise(noise).truncate()
    }

    fn is_near(self, other: Self) -> bool {
        self.extend(0.0).is_near(other.extend(0.0))
    }
}

impl Element for Particle {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        let [position, velocity, rest] = [(); 3].map(|()| Vec3::from_noise(noise));
        Self { position, velocity, mass: rest.x, age: rest.y }
    }

    fn is_near(self, other: Self) -> bool {
        self.position.is_near(other.position) && self.velocity.is_near(other.velocity) && self.age.is_near(other.age)
    }
}
