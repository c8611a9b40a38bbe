//! Textures that come with their samplers. One descriptor is both, so each is its own sampler.

// module: shader_runtime::gpu
pub struct CombinedTexture<D, T = f32>;
pub type CombinedTexture1d<T = f32> = CombinedTexture<D1, T>;
pub type CombinedTexture2d<T = f32> = CombinedTexture<D2, T>;
pub type CombinedTexture3d<T = f32> = CombinedTexture<D3, T>;
pub type CombinedTextureCube<T = f32> = CombinedTexture<Cube, T>;
pub type CombinedTexture2dArray<T = f32> = CombinedTexture<D2Array, T>;
pub type CombinedTextureCubeArray<T = f32> = CombinedTexture<CubeArray, T>;
impl<T> CombinedTexture<D2Array, T> {
    fn sample(&self, at: Vec2, layer: u32) -> Vec4 {
        self.texture().sample(Sampler(same_value(self)), at, layer)
    }
    fn sample_bias(&self, at: Vec2, layer: u32, bias: f32) -> Vec4 {
        self.texture().sample_bias(Sampler(same_value(self)), at, layer, bias)
    }
    fn sample_level(&self, at: Vec2, layer: u32, level: f32) -> Vec4 {
        self.texture().sample_level(Sampler(same_value(self)), at, layer, level)
    }
    fn sample_grad(&self, at: Vec2, layer: u32, dpdx: Vec2, dpdy: Vec2) -> Vec4 {
        self.texture().sample_grad(Sampler(same_value(self)), at, layer, dpdx, dpdy)
    }
    fn gather(&self, at: Vec2, layer: u32, channel: u32) -> Vec4 {
        self.texture().gather(Sampler(same_value(self)), at, layer, channel)
    }
}
impl<T> CombinedTexture<CubeArray, T> {
    fn sample(&self, at: Vec3, layer: u32) -> Vec4 {
        self.texture().sample(Sampler(same_value(self)), at, layer)
    }
    fn sample_bias(&self, at: Vec3, layer: u32, bias: f32) -> Vec4 {
        self.texture().sample_bias(Sampler(same_value(self)), at, layer, bias)
    }
    fn sample_level(&self, at: Vec3, layer: u32, level: f32) -> Vec4 {
        self.texture().sample_level(Sampler(same_value(self)), at, layer, level)
    }
    fn sample_grad(&self, at: Vec3, layer: u32, dpdx: Vec3, dpdy: Vec3) -> Vec4 {
        self.texture().sample_grad(Sampler(same_value(self)), at, layer, dpdx, dpdy)
    }
    fn gather(&self, at: Vec3, layer: u32, channel: u32) -> Vec4 {
        self.texture().gather(Sampler(same_value(self)), at, layer, channel)
    }
}
impl<D, T> CombinedTexture<D, T> {
    fn sample(&self, at: D::Point) -> Vec4 {
        self.texture().sample(Sampler(same_value(self)), at)
    }
    fn sample_bias(&self, at: D::Point, bias: f32) -> Vec4 {
        self.texture().sample_bias(Sampler(same_value(self)), at, bias)
    }
    fn sample_level(&self, at: D::Point, level: f32) -> Vec4 {
        self.texture().sample_level(Sampler(same_value(self)), at, level)
    }
    fn sample_grad(&self, at: D::Point, dpdx: D::Point, dpdy: D::Point) -> Vec4 {
        self.texture().sample_grad(Sampler(same_value(self)), at, dpdx, dpdy)
    }
    fn gather(&self, at: D::Point, channel: u32) -> Vec4 {
        self.texture().gather(Sampler(same_value(self)), at, channel)
    }
    fn texture(&self) -> &Texture<D, T> { same_value(self) }
    fn size(&self) -> D::Size { self.texture().size() }
}

pub struct CombinedDepthTexture<D>;
pub type CombinedDepthTexture2d = CombinedDepthTexture<D2>;
pub type CombinedDepthTextureCube = CombinedDepthTexture<Cube>;
pub type CombinedDepthTexture2dArray = CombinedDepthTexture<D2Array>;
pub type CombinedDepthTextureCubeArray = CombinedDepthTexture<CubeArray>;
impl CombinedDepthTexture<D2Array> {
    fn sample_compare(&self, at: Vec2, layer: u32, depth: f32) -> f32 {
        self.texture().sample_compare(ComparisonSampler(same_value(self)), at, layer, depth)
    }
}
impl CombinedDepthTexture<CubeArray> {
    fn sample_compare(&self, at: Vec3, layer: u32, depth: f32) -> f32 {
        self.texture().sample_compare(ComparisonSampler(same_value(self)), at, layer, depth)
    }
}
impl<D> CombinedDepthTexture<D> {
    fn sample_compare(&self, at: D::Point, depth: f32) -> f32 {
        self.texture().sample_compare(ComparisonSampler(same_value(self)), at, depth)
    }
    fn texture(&self) -> &DepthTexture<D> { same_value(self) }
    fn size(&self) -> D::Size { self.texture().size() }
}
