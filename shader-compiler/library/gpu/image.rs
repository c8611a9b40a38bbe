//! Textures, samplers and storage images. A texel outside an image reads as zero, and can't be written.

// How a dimension's coordinates reach the device: a point and a layer, in one vector.
trait Shaped {
    type Size;
    type Texel;
    type Point;
    fn size_from(whole: Self::Texel) -> Self::Size { same_value(whole) }
    fn is_below(a: Self::Texel, b: Self::Texel) -> bool { gpu_all(gpu_less(a, b)) }
}
impl Shaped for D1 {
    type Point = f32;
    type Size = u32;
    type Texel = u32;
    fn is_below(a: u32, b: u32) -> bool { a < b }
}
impl Shaped for D2 {
    type Point = Vec2;
    type Size = UVec2;
    type Texel = UVec2;
}
impl Shaped for D3 {
    type Point = Vec3;
    type Size = UVec3;
    type Texel = UVec3;
}
impl Shaped for Cube {
    type Point = Vec3;
    type Size = UVec2;
    type Texel = UVec2;
}
impl Shaped for D2Array {
    type Point = Vec2;
    type Size = UVec2;
    type Texel = UVec3;
    fn size_from(whole: UVec3) -> UVec2 { whole.xy() }
}
impl Shaped for CubeArray {
    type Point = Vec3;
    type Size = UVec2;
    type Texel = UVec3;
    fn size_from(whole: UVec3) -> UVec2 { whole.xy() }
}
impl Shaped for D2Multisampled {
    type Point = Vec2;
    type Size = UVec2;
    type Texel = UVec2;
}
fn has_texel<D, I>(image: &I, at: D::Texel, level: u32) -> bool { D::is_below(at, image_size(image, level)) }
fn texel_of<D, I, V>(image: &I, at: D::Texel, level: u32) -> V {
    if (level == 0 || level < image_levels(image)) && has_texel::<D, I>(image, at, level) { image_load(image, at, level) } else { zeroed() }
}
// The device takes only a constant channel.
fn gather_of<I, C>(image: &I, sampler: Sampler, at: C, channel: u32) -> Vec4 {
    match channel {
        0 => image_gather(image, sampler, at, 0),
        1 => image_gather(image, sampler, at, 1),
        2 => image_gather(image, sampler, at, 2),
        _ => image_gather(image, sampler, at, 3),
    }
}
fn layered(at: Vec2, layer: u32) -> Vec3 { at.extend(layer as f32) }
fn in_cube(at: Vec3, layer: u32) -> Vec4 { at.extend(layer as f32) }
fn if_texel<D, I, T, F: Fn() -> T>(image: &I, at: D::Texel, change: F) -> T {
    if has_texel::<D, I>(image, at, 0) { change() } else { zeroed() }
}
fn exchange_texel<D, I, T>(image: &I, at: D::Texel, current: T, new: T) -> Result<T, T> {
    if !has_texel::<D, I>(image, at, 0) { return Ok(current) }
    let found = image_atomic_compare_swap(image, at, new, current);
    if found == current { Ok(found) } else { Err(found) }
}

// module: shader_runtime::dimension
pub enum D1 {}
pub enum D2 {}
pub enum D3 {}
pub enum Cube {}
pub enum D2Array {}
pub enum D2Multisampled {}
pub enum CubeArray {}

// module: shader_runtime::gpu
#[derive(Clone, Copy)]
pub struct Sampler(&());
impl Sampler {
    const NEAREST: Self = { compile_error!("a shader can't make a sampler; take it as a parameter") };
    const LINEAR: Self = { compile_error!("a shader can't make a sampler; take it as a parameter") };
}
#[derive(Clone, Copy)]
pub struct ComparisonSampler(&());

pub struct Texture<D, T = f32>;
pub type Texture1d<T = f32> = Texture<D1, T>;
pub type Texture2d<T = f32> = Texture<D2, T>;
pub type Texture3d<T = f32> = Texture<D3, T>;
pub type TextureCube<T = f32> = Texture<Cube, T>;
pub type Texture2dArray<T = f32> = Texture<D2Array, T>;
pub type TextureCubeArray<T = f32> = Texture<CubeArray, T>;
pub type Texture2dMultisampled<T = f32> = Texture<D2Multisampled, T>;
impl<T> Texture<D2Multisampled, T> {
    fn levels(&self) -> u32 { 1 }
    fn samples(&self) -> u32 { image_samples(self) }
    fn load(&self, at: UVec2, sample: u32) -> Vector<T, 4, false> {
        if sample < self.samples() && has_texel::<D2, Self>(self, at, 0) { image_load(self, at, sample) } else { zeroed() }
    }
}
impl<T> Texture<D2Array, T> {
    fn layers(&self) -> u32 { image_size::<Self, UVec3>(self, 0).z }
    fn load(&self, at: UVec2, layer: u32, level: u32) -> Vector<T, 4, false> {
        texel_of::<D2Array, _, _>(self, at.extend(layer), level)
    }
    fn sample(&self, sampler: Sampler, at: Vec2, layer: u32) -> Vec4 { image_sample(self, sampler, layered(at, layer)) }
    fn sample_bias(&self, sampler: Sampler, at: Vec2, layer: u32, bias: f32) -> Vec4 {
        image_sample_bias(self, sampler, layered(at, layer), bias)
    }
    fn sample_level(&self, sampler: Sampler, at: Vec2, layer: u32, level: f32) -> Vec4 {
        image_sample_level(self, sampler, layered(at, layer), level)
    }
    fn sample_grad(&self, sampler: Sampler, at: Vec2, layer: u32, dpdx: Vec2, dpdy: Vec2) -> Vec4 {
        image_sample_grad(self, sampler, layered(at, layer), dpdx, dpdy)
    }
    fn gather(&self, sampler: Sampler, at: Vec2, layer: u32, channel: u32) -> Vec4 {
        gather_of(self, sampler, layered(at, layer), channel)
    }
}
impl<T> Texture<CubeArray, T> {
    fn layers(&self) -> u32 { image_size::<Self, UVec3>(self, 0).z }
    fn sample(&self, sampler: Sampler, at: Vec3, layer: u32) -> Vec4 { image_sample(self, sampler, in_cube(at, layer)) }
    fn sample_bias(&self, sampler: Sampler, at: Vec3, layer: u32, bias: f32) -> Vec4 {
        image_sample_bias(self, sampler, in_cube(at, layer), bias)
    }
    fn sample_level(&self, sampler: Sampler, at: Vec3, layer: u32, level: f32) -> Vec4 {
        image_sample_level(self, sampler, in_cube(at, layer), level)
    }
    fn sample_grad(&self, sampler: Sampler, at: Vec3, layer: u32, dpdx: Vec3, dpdy: Vec3) -> Vec4 {
        image_sample_grad(self, sampler, in_cube(at, layer), dpdx, dpdy)
    }
    fn gather(&self, sampler: Sampler, at: Vec3, layer: u32, channel: u32) -> Vec4 {
        gather_of(self, sampler, in_cube(at, layer), channel)
    }
}
impl<D, T> Texture<D, T> {
    fn size(&self) -> D::Size { D::size_from(image_size(self, 0)) }
    fn levels(&self) -> u32 { image_levels(self) }
    fn load(&self, at: D::Texel, level: u32) -> Vector<T, 4, false> { texel_of::<D, _, _>(self, at, level) }
    fn sample(&self, sampler: Sampler, at: D::Point) -> Vec4 { image_sample(self, sampler, at) }
    fn sample_bias(&self, sampler: Sampler, at: D::Point, bias: f32) -> Vec4 {
        image_sample_bias(self, sampler, at, bias)
    }
    fn sample_level(&self, sampler: Sampler, at: D::Point, level: f32) -> Vec4 {
        image_sample_level(self, sampler, at, level)
    }
    fn sample_grad(&self, sampler: Sampler, at: D::Point, dpdx: D::Point, dpdy: D::Point) -> Vec4 {
        image_sample_grad(self, sampler, at, dpdx, dpdy)
    }
    fn gather(&self, sampler: Sampler, at: D::Point, channel: u32) -> Vec4 { gather_of(self, sampler, at, channel) }
}

pub struct DepthTexture<D>;
pub type DepthTexture2d = DepthTexture<D2>;
pub type DepthTexture2dArray = DepthTexture<D2Array>;
pub type DepthTextureCube = DepthTexture<Cube>;
pub type DepthTextureCubeArray = DepthTexture<CubeArray>;
impl DepthTexture<D2Array> {
    fn layers(&self) -> u32 { image_size::<Self, UVec3>(self, 0).z }
    fn load(&self, at: UVec2, layer: u32, level: u32) -> f32 {
        texel_of::<D2Array, _, Vec4>(self, at.extend(layer), level).x
    }
    fn sample(&self, sampler: Sampler, at: Vec2, layer: u32) -> f32 {
        image_sample(self, sampler, layered(at, layer)).x
    }
    fn sample_level(&self, sampler: Sampler, at: Vec2, layer: u32, level: f32) -> f32 {
        image_sample_level(self, sampler, layered(at, layer), level).x
    }
    fn gather(&self, sampler: Sampler, at: Vec2, layer: u32) -> Vec4 {
        image_gather(self, sampler, layered(at, layer), 0)
    }
    fn sample_compare(&self, sampler: ComparisonSampler, at: Vec2, layer: u32, depth: f32) -> f32 {
        image_sample_compare(self, sampler, layered(at, layer), depth)
    }
}
impl DepthTexture<CubeArray> {
    fn layers(&self) -> u32 { image_size::<Self, UVec3>(self, 0).z }
    fn sample(&self, sampler: Sampler, at: Vec3, layer: u32) -> f32 {
        image_sample(self, sampler, in_cube(at, layer)).x
    }
    fn sample_level(&self, sampler: Sampler, at: Vec3, layer: u32, level: f32) -> f32 {
        image_sample_level(self, sampler, in_cube(at, layer), level).x
    }
    fn gather(&self, sampler: Sampler, at: Vec3, layer: u32) -> Vec4 {
        image_gather(self, sampler, in_cube(at, layer), 0)
    }
    fn sample_compare(&self, sampler: ComparisonSampler, at: Vec3, layer: u32, depth: f32) -> f32 {
        image_sample_compare(self, sampler, in_cube(at, layer), depth)
    }
}
impl<D> DepthTexture<D> {
    fn size(&self) -> D::Size { D::size_from(image_size(self, 0)) }
    fn levels(&self) -> u32 { image_levels(self) }
    fn load(&self, at: UVec2, level: u32) -> f32 { texel_of::<D2, _, Vec4>(self, at, level).x }
    fn sample(&self, sampler: Sampler, at: D::Point) -> f32 { image_sample(self, sampler, at).x }
    fn sample_level(&self, sampler: Sampler, at: D::Point, level: f32) -> f32 {
        image_sample_level(self, sampler, at, level).x
    }
    fn gather(&self, sampler: Sampler, at: D::Point) -> Vec4 { image_gather(self, sampler, at, 0) }
    fn sample_compare(&self, sampler: ComparisonSampler, at: D::Point, depth: f32) -> f32 {
        image_sample_compare(self, sampler, at, depth)
    }
}

pub struct StorageImage<D, F>;
pub type StorageImage1d<F> = StorageImage<D1, F>;
pub type StorageImage2d<F> = StorageImage<D2, F>;
pub type StorageImage3d<F> = StorageImage<D3, F>;
pub type StorageImage2dArray<F> = StorageImage<D2Array, F>;
impl<T, const F: u32> StorageImage<D2Array, TexelFormat<T, F>> {
    fn layers(&self) -> u32 { image_size::<Self, UVec3>(self, 0).z }
    fn load(&self, at: UVec2, layer: u32) -> Vector<T, 4, false> {
        texel_of::<D2Array, _, _>(self, at.extend(layer), 0)
    }
    fn store(&mut self, at: UVec2, layer: u32, color: Vector<T, 4, false>) {
        if has_texel::<D2Array, Self>(self, at.extend(layer), 0) { image_store(&*self, at.extend(layer), color) }
    }
}
impl<D, T, const F: u32> StorageImage<D, TexelFormat<T, F>> {
    fn size(&self) -> D::Size { D::size_from(image_size(self, 0)) }
    fn load(&self, at: D::Texel) -> Vector<T, 4, false> { texel_of::<D, _, _>(self, at, 0) }
    fn store(&mut self, at: D::Texel, color: Vector<T, 4, false>) {
        if has_texel::<D, Self>(self, at, 0) { image_store(&*self, at, color) }
    }
    fn swap(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_swap(&*self, at, value)) }
    fn fetch_add(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_add(&*self, at, value)) }
    fn fetch_min(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_min(&*self, at, value)) }
    fn fetch_max(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_max(&*self, at, value)) }
    fn fetch_and(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_and(&*self, at, value)) }
    fn fetch_or(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_or(&*self, at, value)) }
    fn fetch_xor(&mut self, at: D::Texel, value: T) -> T { if_texel::<D, Self, _, _>(self, at, || image_atomic_xor(&*self, at, value)) }
    fn compare_exchange(&mut self, at: D::Texel, current: T, new: T) -> Result<T, T> { exchange_texel::<D, Self, T>(self, at, current, new) }
}

// module: shader_runtime::format
// What a texel reads as, and SPIR-V's number for the format.
struct TexelFormat<T, const F: u32>;
pub type Rgba32Float = TexelFormat<f32, 1>;
pub type Rgba16Float = TexelFormat<f32, 2>;
pub type R32Float = TexelFormat<f32, 3>;
pub type Rgba8Unorm = TexelFormat<f32, 4>;
pub type Rgba8Snorm = TexelFormat<f32, 5>;
pub type Rg32Float = TexelFormat<f32, 6>;
pub type Rg16Float = TexelFormat<f32, 7>;
pub type Rg11b10Float = TexelFormat<f32, 8>;
pub type R16Float = TexelFormat<f32, 9>;
pub type Rgba16Unorm = TexelFormat<f32, 10>;
pub type Rgb10a2Unorm = TexelFormat<f32, 11>;
pub type Rg8Unorm = TexelFormat<f32, 13>;
pub type R16Unorm = TexelFormat<f32, 14>;
pub type R8Unorm = TexelFormat<f32, 15>;
pub type Rgba32Sint = TexelFormat<i32, 21>;
pub type Rgba16Sint = TexelFormat<i32, 22>;
pub type Rgba8Sint = TexelFormat<i32, 23>;
pub type R32Sint = TexelFormat<i32, 24>;
pub type Rg32Sint = TexelFormat<i32, 25>;
pub type Rgba32Uint = TexelFormat<u32, 30>;
pub type Rgba16Uint = TexelFormat<u32, 31>;
pub type Rgba8Uint = TexelFormat<u32, 32>;
pub type R32Uint = TexelFormat<u32, 33>;
pub type Rg32Uint = TexelFormat<u32, 35>;
pub type R16Uint = TexelFormat<u32, 38>;
pub type R8Uint = TexelFormat<u32, 39>;
