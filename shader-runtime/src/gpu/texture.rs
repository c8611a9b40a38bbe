//! Images that a shader samples.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

use super::cpu::{Lookup, Volume};
use super::{ComparisonSampler, Differentiable, Sampler};
use crate::dimension::{Cube, CubeArray, D1, D2, D2Array, D2Multisampled, D3, Dimension};
use crate::format::{Component, DepthFormat, Format};

/// An image that a shader reads. The host passes an `Image` whose format gives `T`s. When the shader runs on the CPU,
/// this type holds the texels itself.
///
/// Sampling takes coordinates from 0 to 1, or a direction for a cube, and only `f32` textures have it. A layer past
/// the last one samples the last. `load` takes whole texels, and gives zeros outside the texture. [`Sampler`] has an
/// example.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture<D: Dimension, T: Component = f32> {
    pub(crate) levels: Vec<Volume<T::Vector>>,
    dimension: PhantomData<D>,
}

/// A row of texels.
pub type Texture1d<T = f32> = Texture<D1, T>;
/// A rectangle of texels.
pub type Texture2d<T = f32> = Texture<D2, T>;
/// A box of texels.
pub type Texture3d<T = f32> = Texture<D3, T>;
/// Six faces, sampled by direction.
pub type TextureCube<T = f32> = Texture<Cube, T>;
/// Layers of texels.
pub type Texture2dArray<T = f32> = Texture<D2Array, T>;
/// Layers that are each a cube.
pub type TextureCubeArray<T = f32> = Texture<CubeArray, T>;
/// A rectangle with several samples in each texel.
pub type Texture2dMultisampled<T = f32> = Texture<D2Multisampled, T>;

/// A sampled image of depths. It is like a [`Texture`] of one channel that can also compare.
#[derive(Clone, Debug, PartialEq)]
pub struct DepthTexture<D: Dimension>(pub(crate) Texture<D>);

/// A rectangle of depths.
pub type DepthTexture2d = DepthTexture<D2>;
/// Layers of depths.
pub type DepthTexture2dArray = DepthTexture<D2Array>;
/// Six faces of depths.
pub type DepthTextureCube = DepthTexture<Cube>;
/// Layers that are each a cube of depths.
pub type DepthTextureCubeArray = DepthTexture<CubeArray>;

impl<D: Dimension, T: Component> Texture<D, T> {
    /// For the CPU only: a texture of the given texels, row by row, and then layer by layer or sample by sample.
    ///
    /// # Panics
    ///
    /// If the extent is empty, or the texels don't fill it exactly.
    #[track_caller]
    pub fn from_texels<F: Format<Component = T>>(extent: D::Extent, texels: &[F::Texel]) -> Self {
        let level = Volume::new(D::volume(extent), texels.iter().copied().map(F::decode).collect());
        Self { levels: vec![level], dimension: PhantomData }
    }

    /// The size of level 0, in texels.
    pub fn size(&self) -> D::Size {
        D::size(self.levels[0].size)
    }

    /// The number of mipmap levels.
    pub fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    fn texel(&self, at: UVec3, level: u32) -> T::Vector {
        self.levels.get(level as usize).and_then(|level| level.get(at)).unwrap_or_default()
    }
}

impl<D: Dimension> Texture<D> {
    /// For the CPU only: fills every mipmap level from level 0.
    pub fn generate_mipmaps(&mut self) {
        self.levels.truncate(1);
        for level in 1..D::KIND.full_levels(self.levels[0].size) as usize {
            self.levels.push(self.levels[level - 1].halved(D::KIND));
        }
    }

    fn look_up(&self, sampler: Sampler, at: impl Differentiable, layer: u32) -> Lookup<'_> {
        Lookup { levels: &self.levels, kind: D::KIND, sampler, at: at.widen().truncate(), layer, test: None }
    }
}

impl<D: Dimension> DepthTexture<D> {
    /// For the CPU only: as [`Texture::from_texels`].
    #[track_caller]
    pub fn from_texels<F: DepthFormat>(extent: D::Extent, texels: &[F::Texel]) -> Self {
        Self(Texture::from_texels::<F>(extent, texels))
    }

    /// The size of level 0, in texels.
    pub fn size(&self) -> D::Size {
        self.0.size()
    }

    /// The number of mipmap levels.
    pub fn levels(&self) -> u32 {
        self.0.levels()
    }
}

impl<T: Component> Texture1d<T> {
    /// Reads one texel of a level.
    pub fn load(&self, at: u32, level: u32) -> T::Vector {
        self.texel(UVec3::new(at, 0, 0), level)
    }
}

impl<T: Component> Texture2d<T> {
    /// Reads one texel of a level.
    pub fn load(&self, at: UVec2, level: u32) -> T::Vector {
        self.texel(at.extend(0), level)
    }
}

impl<T: Component> Texture3d<T> {
    /// Reads one texel of a level.
    pub fn load(&self, at: UVec3, level: u32) -> T::Vector {
        self.texel(at, level)
    }
}

impl<T: Component> Texture2dArray<T> {
    /// Reads one texel of a layer and a level.
    pub fn load(&self, at: UVec2, layer: u32, level: u32) -> T::Vector {
        self.texel(at.extend(layer), level)
    }

    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.levels[0].size.z
    }
}

impl<T: Component> Texture2dMultisampled<T> {
    /// Reads one sample of a texel.
    pub fn load(&self, at: UVec2, sample: u32) -> T::Vector {
        self.texel(at.extend(sample), 0)
    }

    /// The number of samples in each texel.
    pub fn samples(&self) -> u32 {
        self.levels[0].size.z
    }
}

impl<T: Component> TextureCubeArray<T> {
    /// The number of cubes.
    pub fn layers(&self) -> u32 {
        self.levels[0].size.z / 6
    }
}

impl DepthTextureCubeArray {
    /// The number of cubes.
    pub fn layers(&self) -> u32 {
        self.0.layers()
    }
}

impl DepthTexture2d {
    /// Reads one texel of a level.
    pub fn load(&self, at: UVec2, level: u32) -> f32 {
        self.0.load(at, level).x
    }
}

impl DepthTexture2dArray {
    /// Reads one texel of a layer and a level.
    pub fn load(&self, at: UVec2, layer: u32, level: u32) -> f32 {
        self.0.load(at, layer, level).x
    }

    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.0.layers()
    }
}

macro_rules! sampling {
    ($($dimension:ident($coordinate:ty $(, $layer:ident)?)),*) => {$(
        impl Texture<$dimension> {
            /// Samples at the level that suits the pixel's footprint. Only a fragment shader can.
            pub fn sample(&self, sampler: Sampler, at: $coordinate $(, $layer: u32)?) -> Vec4 {
                self.sample_bias(sampler, at, $($layer,)? 0.0)
            }

            /// As `sample`, with `bias` added to the level.
            pub fn sample_bias(&self, sampler: Sampler, at: $coordinate, $($layer: u32,)? bias: f32) -> Vec4 {
                self.look_up(sampler, at, 0 $(| $layer)?).with_derivatives(bias)
            }

            /// Samples at the given level, which may lie between two.
            pub fn sample_level(&self, sampler: Sampler, at: $coordinate, $($layer: u32,)? level: f32) -> Vec4 {
                self.look_up(sampler, at, 0 $(| $layer)?).at_level(level)
            }

            /// Samples at the level that suits the given derivatives of `at`.
            pub fn sample_grad(
                &self,
                sampler: Sampler,
                at: $coordinate,
                $($layer: u32,)?
                dpdx: $coordinate,
                dpdy: $coordinate,
            ) -> Vec4 {
                self.look_up(sampler, at, 0 $(| $layer)?).with_gradients([dpdx.widen(), dpdy.widen()], 0.0)
            }
        }
    )*};
}

sampling!(D1(f32), D2(Vec2), D3(Vec3), Cube(Vec3), D2Array(Vec2, layer), CubeArray(Vec3, layer));

macro_rules! flat_sampling {
    ($($dimension:ident($coordinate:ty $(, $layer:ident)?)),*) => {$(
        impl Texture<$dimension> {
            /// One channel of the four texels around `at` in level 0: lower left, lower right, upper right and upper
            /// left, with y down. A channel past 3 counts as 3.
            pub fn gather(&self, sampler: Sampler, at: $coordinate, $($layer: u32,)? channel: u32) -> Vec4 {
                self.look_up(sampler, at, 0 $(| $layer)?).gather(channel.min(3) as usize)
            }
        }

        impl DepthTexture<$dimension> {
            /// Samples at the level that suits the pixel's footprint. Only a fragment shader can.
            pub fn sample(&self, sampler: Sampler, at: $coordinate $(, $layer: u32)?) -> f32 {
                self.0.sample(sampler, at $(, $layer)?).x
            }

            /// Samples at the given level.
            pub fn sample_level(&self, sampler: Sampler, at: $coordinate, $($layer: u32,)? level: f32) -> f32 {
                self.0.sample_level(sampler, at, $($layer,)? level).x
            }

            /// The four depths around `at` in level 0, in the order of a texture's `gather`.
            pub fn gather(&self, sampler: Sampler, at: $coordinate $(, $layer: u32)?) -> Vec4 {
                self.0.gather(sampler, at, $($layer,)? 0)
            }

            /// The share, from 0 to 1, of the texels around `at` in level 0 against which `depth` passes the
            /// sampler's test. Any stage can call it.
            pub fn sample_compare(
                &self,
                sampler: ComparisonSampler,
                at: $coordinate,
                $($layer: u32,)?
                depth: f32,
            ) -> f32 {
                let lookup = self.0.look_up(sampler.sampler, at, 0 $(| $layer)?);
                Lookup { test: Some((sampler.compare, depth)), ..lookup }.at_level(0.0).x
            }
        }
    )*};
}

flat_sampling!(D2(Vec2), Cube(Vec3), D2Array(Vec2, layer), CubeArray(Vec3, layer));
