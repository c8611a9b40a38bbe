//! Every method of every kind of texture gives what it gives on the CPU.

use shader_runtime::dimension::{Cube, D1, D2, D2Array, D3};
use shader_runtime::prelude::*;
use shader_runtime::{AddressMode, Compare, Error, testing};

use crate::{Outcome, count, missing_feature, support};

const SIZE: [u32; 2] = [8, 8];

fn noise(index: usize) -> f32 {
    (index * index * 37 % 61) as f32 / 64.0
}

fn colours(len: usize) -> Vec<[f32; 4]> {
    (0..len).map(|texel| std::array::from_fn(|channel| noise(texel * 4 + channel))).collect()
}

fn depths(len: usize) -> Vec<u16> {
    (0..len).map(|texel| (noise(texel) * 65_535.0) as u16).collect()
}

/// Runs from outside the texture to outside it again, and never hits a texel's edge.
#[shader]
fn coordinates(pixel: UVec2) -> Vec2 {
    pixel.as_vec2() * 0.17 - 0.11
}

#[shader]
fn direction(pixel: UVec2) -> Vec3 {
    let face = [vec3(1.0, 0.1, -0.1), vec3(0.1, 1.0, 0.15), vec3(-0.1, 0.15, 1.0)][pixel.x as usize / 2 % 3];
    (face + 0.04 * pixel.y as f32) * if pixel.y < 4 { 1.0 } else { -1.0 }
}

#[track_caller]
fn assert_close(got: &[[f32; 4]], want: &[Option<Vec4>], tolerance: f32, sampler: Sampler) {
    assert!(want.iter().any(|pixel| *pixel != want[0]), "the shader reads nothing");
    for (index, (got, want)) in got.iter().zip(want).enumerate() {
        let want = want.unwrap();
        assert!(want.abs_diff_eq((*got).into(), tolerance), "pixel {index} is {got:?}, not {want}, with {sampler:?}");
    }
}

const SAMPLERS: [Sampler; 5] = [
    Sampler::NEAREST,
    Sampler::LINEAR,
    Sampler::LINEAR.address(AddressMode::Repeat),
    Sampler::NEAREST.address(AddressMode::Mirror),
    Sampler::LINEAR.address(AddressMode::Border),
];

macro_rules! lookups {
    (
        [$t:ident, $s:ident, $c:ident, $p:ident]
        $($kind:ident: $ty:ty = <$format:ty, $dimension:ty>($extent:expr, $texels:expr) $(.$mipmaps:ident())? {
            $($test:ident: $body:expr;)*
        })*
    ) => {$(
        mod $kind {
            use super::*;

            fn both(gpu: &Device) -> Result<(Image<$format, $dimension>, $ty), Error> {
                let texture = <$ty>::from_texels::<$format>($extent, &$texels);
                let pair = (Image::from_texels(gpu, $extent, &$texels)?, texture);
                $(let mut pair = pair; pair.0.$mipmaps()?; pair.1.$mipmaps();)?
                Ok(pair)
            }

            $(#[test]
            fn $test() -> Outcome {
                #[shader(fragment)]
                #[allow(unused_variables, reason = "each case takes what it needs")]
                fn paint(#[builtin(position)] at: Vec4, $t: &$ty, $s: Sampler, $c: ComparisonSampler) -> Vec4 {
                    let $p = at.xy().as_uvec2();
                    $body
                }
                validate!(paint);
                let gpu = support::gpu();
                let ((image, texture), mut target) = (both(&gpu)?, gpu.image::<Rgba32Float>(SIZE)?);
                for sampler in SAMPLERS {
                    let comparison = sampler.compare(Compare::Less);
                    let result = paint::draw(&gpu, &mut target, &image, sampler, comparison);
                    // The lavapipe that cuts loops also filters no depths.
                    if result.is_err() && testing::cuts_loops(&gpu) && stringify!($ty).starts_with("Depth") {
                        assert!(sampler != Sampler::NEAREST && missing_feature(result).contains("linear filtering"));
                        continue;
                    }
                    result?;
                    let want = paint::run_on_cpu(SIZE, &texture, sampler, comparison);
                    assert_close(&target.to_vec()?, &want, 0.02, sampler);
                }
                Ok(())
            })*
        }
    )*};
}

lookups! {
    [t, s, c, p]
    rows: Texture1d = <Rgba32Float, D1>(4, colours(4)).generate_mipmaps() {
        sample: t.sample(s, coordinates(p).x);
        sample_level: t.sample_level(s, coordinates(p).x, p.y as f32 * 0.35);
        sample_grad: t.sample_grad(s, coordinates(p).x, 0.5, 0.0);
        load: t.load(p.x, p.y) + vec4(t.size() as f32, t.levels() as f32, 0.0, 0.0);
    }
    rectangles: Texture2d = <Rgba32Float, D2>([8, 4], colours(32)).generate_mipmaps() {
        sample: t.sample(s, p.as_vec2() * 0.25 + 0.03);
        sample_bias: t.sample_bias(s, p.as_vec2() * 0.125 + 0.03, 2.0);
        sample_level: t.sample_level(s, coordinates(p), p.y as f32 * 0.35);
        sample_grad: t.sample_grad(s, coordinates(p), vec2(0.25, 0.0), vec2(0.0, 0.5));
        gather: t.gather(s, coordinates(p), 1) + t.gather(s, coordinates(p), p.x);
        load: t.load(p, p.y / 2) + t.load(p, 40) + t.load(UVec2::MAX - p, 0);
        size: uvec4(t.size().x, t.size().y, t.levels(), p.x).as_vec4();
    }
    boxes: Texture3d = <Rgba32Float, D3>([4, 2, 4], colours(32)).generate_mipmaps() {
        sample: t.sample(s, (coordinates(p) * 0.5).extend(0.3));
        sample_level: t.sample_level(s, coordinates(p).xyx(), p.y as f32 * 0.35);
        sample_grad: t.sample_grad(s, coordinates(p).xyx(), Vec3::Z * 0.5, Vec3::X * 0.5);
        load: t.load(uvec3(p.x, p.y % 2, p.y), 0) + t.size().extend(t.levels()).as_vec4();
    }
    cubes: TextureCube = <Rgba32Float, Cube>(4, colours(96)) {
        sample: t.sample(s, direction(p));
        sample_level: t.sample_level(s, direction(p), 0.0) + t.size().x as f32;
        sample_grad: t.sample_grad(s, direction(p), Vec3::ZERO, Vec3::ZERO);
        gather: t.gather(s, direction(p), 2);
    }
    layers: Texture2dArray = <Rgba32Float, D2Array>([4, 4, 3], colours(48)).generate_mipmaps() {
        sample: t.sample(s, coordinates(p), p.x / 2);
        sample_level: t.sample_level(s, coordinates(p), p.x, 1.0);
        sample_grad: t.sample_grad(s, coordinates(p), p.y, vec2(0.5, 0.0), vec2(0.0, 0.5));
        gather: t.gather(s, coordinates(p), p.x / 2, 3);
        load: t.load(p / 2, p.x, p.y % 2) + uvec4(t.size().x, t.size().y, t.layers(), t.levels()).as_vec4();
    }
    depth_rectangles: DepthTexture2d = <Depth16Unorm, D2>([4, 4], depths(16)) {
        sample: vec4(t.sample(s, coordinates(p)), t.sample_level(s, coordinates(p), 0.0), 0.0, 0.0);
        load: vec4(t.load(p, 0), t.size().y as f32, t.levels() as f32, 0.0);
        gather: t.gather(s, coordinates(p));
        sample_compare: Vec4::splat(t.sample_compare(c, coordinates(p), 0.4));
    }
    depth_layers: DepthTexture2dArray = <Depth16Unorm, D2Array>([4, 4, 2], depths(32)) {
        sample: vec4(t.sample(s, coordinates(p), p.x / 4), t.load(p / 2, p.x % 3, 0), t.layers() as f32, 0.0);
        gather: t.gather(s, coordinates(p), p.y % 2);
        sample_compare: Vec4::splat(t.sample_compare(c, coordinates(p), p.x % 2, 0.4));
    }
    depth_cubes: DepthTextureCube = <Depth16Unorm, Cube>(4, depths(96)) {
        sample: vec4(t.sample(s, direction(p)), t.sample_level(s, direction(p), 0.0), t.size().x as f32, 0.0);
        gather: t.gather(s, direction(p));
        sample_compare: Vec4::splat(t.sample_compare(c, direction(p), 0.4));
    }
    unsigned: Texture2d<u32> = <Rgba8Uint, D2>([2, 1], [[1, 2, 3, 255], [5, 6, 7, 8]]) {
        load: t.load(p, 0).as_vec4();
    }
    signed: Texture2d<i32> = <R32Sint, D2>([2, 1], [-5, 70_000]) {
        load: t.load(p, 0).as_vec4();
    }
    srgb: Texture2d = <Bgra8Srgb, D2>([2, 1], [[10, 128, 250, 128], [200, 60, 0, 255]]) {
        sample: t.sample(s, coordinates(p));
    }
}

#[shader(compute, workgroup_size(4))]
fn pick(
    #[builtin(local_invocation_index)] lane: u32,
    first: u32,
    skins: &[Texture2d; 3],
    sampler: Sampler,
    out: &mut [f32],
) {
    let skin = &skins[(first + lane % 3) as usize];
    out[lane as usize] = skin.sample_level(sampler, Vec2::ZERO, 0.0).x + skin.size().x as f32;
}

#[shader(compute, workgroup_size(1))]
fn first_and_last(skins: &[Texture2d; 3], out: &mut [f32]) {
    out[0] = skins[0].load(UVec2::ZERO, 0).x + skins[2].load(UVec2::ZERO, 0).x;
}

#[test]
fn an_array_of_textures_takes_any_index_where_the_device_can() -> Outcome {
    validate!(pick, first_and_last);
    assert!(count(pick::SPIRV, "NonUniform") > 0 && count(first_and_last::SPIRV, "NonUniform") == 0);
    let gpu = support::gpu();
    let skin = |width: u32| gpu.image_from::<R32Float>([width, 1], &vec![width as f32 * 10.0; width as usize]);
    let (skins, mut out) = ([skin(1)?, skin(2)?, skin(3)?], gpu.zeros(4)?);
    first_and_last::dispatch(&gpu, 1, &skins, &mut out)?;
    assert_eq!(out.to_vec()?[0], 40.0);
    let result = pick::dispatch(&gpu, 4, 0, &skins, Sampler::NEAREST, &mut out);
    // The lavapipe that cuts loops also has no descriptor indexing.
    if testing::cuts_loops(&gpu) && result.is_err() {
        assert!(missing_feature(result).contains("shaderSampledImageArray"));
        return Ok(());
    }
    result?;
    assert_eq!(out.to_vec()?, [11.0, 22.0, 33.0, 11.0]);
    pick::dispatch(&gpu, 4, 1, &skins, Sampler::NEAREST, &mut out)?;
    assert_eq!(crate::panic_of(gpu.finish()).message, "index out of bounds: the len is 3 but the index is 3");
    Ok(())
}
