//! Textures that come with their samplers, as GLSL's `sampler2D` does.

use glam::{Vec2, Vec3, Vec4};

use super::{ComparisonSampler, DepthTexture, Sampler, Texture};
use crate::dimension::{Cube, CubeArray, D1, D2, D2Array, D3, Dimension};
use crate::format::Component;

/// A texture and a sampler in one descriptor. The host passes `(&image, sampler)`.
#[derive(Clone, Debug, PartialEq)]
pub struct CombinedTexture<D: Dimension, T: Component = f32> {
    texture: Texture<D, T>,
    pub(crate) sampler: Sampler,
}

/// The same for depths, with a sampler that compares, as GLSL's `sampler2DShadow`.
#[derive(Clone, Debug, PartialEq)]
pub struct CombinedDepthTexture<D: Dimension> {
    texture: DepthTexture<D>,
    pub(crate) sampler: ComparisonSampler,
}

/// A [`Texture1d`](super::Texture1d) with its sampler.
pub type CombinedTexture1d<T = f32> = CombinedTexture<D1, T>;
/// A [`Texture2d`](super::Texture2d) with its sampler.
pub type CombinedTexture2d<T = f32> = CombinedTexture<D2, T>;
/// A [`Texture3d`](super::Texture3d) with its sampler.
pub type CombinedTexture3d<T = f32> = CombinedTexture<D3, T>;
/// A [`TextureCube`](super::TextureCube) with its sampler.
pub type CombinedTextureCube<T = f32> = CombinedTexture<Cube, T>;
/// A [`Texture2dArray`](super::Texture2dArray) with its sampler.
pub type CombinedTexture2dArray<T = f32> = CombinedTexture<D2Array, T>;
/// A [`TextureCubeArray`](super::TextureCubeArray) with its sampler.
pub type CombinedTextureCubeArray<T = f32> = CombinedTexture<CubeArray, T>;
/// A [`DepthTexture2d`](super::DepthTexture2d) with its sampler.
pub type CombinedDepthTexture2d = CombinedDepthTexture<D2>;
/// A [`DepthTextureCube`](super::DepthTextureCube) with its sampler.
pub type CombinedDepthTextureCube = CombinedDepthTexture<Cube>;
/// A [`DepthTexture2dArray`](super::DepthTexture2dArray) with its sampler.
pub type CombinedDepthTexture2dArray = CombinedDepthTexture<D2Array>;
/// A [`DepthTextureCubeArray`](super::DepthTextureCubeArray) with its sampler.
pub type CombinedDepthTextureCubeArray = CombinedDepthTexture<CubeArray>;

impl<D: Dimension, T: Component> CombinedTexture<D, T> {
    /// For the CPU only.
    pub fn new(texture: Texture<D, T>, sampler: Sampler) -> Self {
        Self { texture, sampler }
    }

    /// The texture alone, for `load`, `levels` and the like.
    pub fn texture(&self) -> &Texture<D, T> {
        &self.texture
    }

    /// The size of level 0, in texels.
    pub fn size(&self) -> D::Size {
        self.texture.size()
    }
}

impl<D: Dimension> CombinedDepthTexture<D> {
    /// For the CPU only.
    pub fn new(texture: DepthTexture<D>, sampler: ComparisonSampler) -> Self {
        Self { texture, sampler }
    }

    /// The texture alone, for `load`, `levels` and the like.
    pub fn texture(&self) -> &DepthTexture<D> {
        &self.texture
    }

    /// The size of level 0, in texels.
    pub fn size(&self) -> D::Size {
        self.texture.size()
    }
}

/// Gives a type some of its texture's methods, without their sampler.
macro_rules! with_own_sampler {
    ($ty:ty: $($method:ident($($argument:ident: $of:ty),*) -> $result:ty;)*) => {
        impl $ty {$(
            #[doc = concat!("As the texture's `", stringify!($method), "`, with its own sampler.")]
            pub fn $method(&self, $($argument: $of),*) -> $result {
                self.texture.$method(self.sampler, $($argument),*)
            }
        )*}
    };
}

macro_rules! sampling {
    ($($dimension:ident($point:ty $(, $layer:ident)?)),*) => {$(
        with_own_sampler! {
            CombinedTexture<$dimension>:
            sample(at: $point $(, $layer: u32)?) -> Vec4;
            sample_bias(at: $point, $($layer: u32,)? bias: f32) -> Vec4;
            sample_level(at: $point, $($layer: u32,)? level: f32) -> Vec4;
            sample_grad(at: $point, $($layer: u32,)? dpdx: $point, dpdy: $point) -> Vec4;
        }
    )*};
}

macro_rules! flat_sampling {
    ($($dimension:ident($point:ty $(, $layer:ident)?)),*) => {$(
        with_own_sampler!(CombinedTexture<$dimension>: gather(at: $point, $($layer: u32,)? channel: u32) -> Vec4;);
        with_own_sampler!(CombinedDepthTexture<$dimension>: sample_compare(at: $point, $($layer: u32,)? depth: f32) -> f32;);
    )*};
}

sampling!(D1(f32), D2(Vec2), D3(Vec3), Cube(Vec3), D2Array(Vec2, layer), CubeArray(Vec3, layer));
flat_sampling!(D2(Vec2), Cube(Vec3), D2Array(Vec2, layer), CubeArray(Vec3, layer));
