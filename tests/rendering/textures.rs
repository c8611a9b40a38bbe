//! Slices of textures, cube arrays, packed formats and atomics in images.

use shader_runtime::dimension::{CubeArray, D2};
use shader_runtime::format::ColorFormat;
use shader_runtime::{CompressedImage, Compression, prelude::*};

use crate::{Outcome, assert_fails, support};

#[shader(compute, workgroup_size(8))]
fn look_up(skins: &[Texture2d], sampler: Sampler, #[each] index: &u32, #[each] out: &mut f32) {
    *out = skins[*index as usize].sample_level(sampler, Vec2::splat(0.5), 0.0).x + skins.len() as f32 * 1000.0;
}

#[test]
fn a_slice_of_textures_has_any_length_and_a_checked_index() -> Outcome {
    validate!(look_up);
    let gpu = support::gpu();
    let images = Vec::from_iter((0..70).map(|n| gpu.image_from::<R32Float>([1, 1], &[n as f32]).unwrap()));
    for len in [1, 3, 70] {
        let indices = Vec::from_iter((0..20).map(|n| n * 13 % len));
        let (given, mut out) = (gpu.buffer(&indices)?, gpu.zeros(20)?);
        supported!(gpu, look_up::dispatch(&gpu, 20, &images[..len as usize], Sampler::NEAREST, &given, &mut out));
        assert_eq!(out.to_vec()?, Vec::from_iter(indices.iter().map(|index| (index + 1000 * len) as f32)));
    }
    for len in [0, 3] {
        look_up::dispatch(&gpu, 1, &images[..len], Sampler::NEAREST, &gpu.buffer(&[3])?, &mut gpu.zeros(1)?)?;
        assert_fails(gpu.finish(), &[&format!("the len is {len} but the index is 3")]);
    }
    let (skins, mut out) = ([1.0, 2.0].map(|n| Texture2d::from_texels::<R32Float>([1, 1], &[n])), [0.0]);
    look_up::run_on_cpu(1, &skins, Sampler::NEAREST, &[1], &mut out);
    assert_eq!(out, [2002.0]);
    Ok(())
}

#[test]
fn each_pixel_may_take_another_texture_of_a_slice() -> Outcome {
    #[shader(fragment)]
    fn paint(#[builtin(position)] at: Vec4, skins: &[CombinedTexture2d]) -> f32 {
        skins.get(at.x as usize).map_or(-1.0, |skin| skin.sample_level(Vec2::ZERO, 0.0).x)
    }
    validate!(paint);
    let gpu = support::gpu();
    let images = [4.0, 5.0, 6.0].map(|n| gpu.image_from::<R32Float>([1, 1], &[n]).unwrap());
    let mut target = gpu.image::<R32Float>([4, 1])?;
    supported!(gpu, paint::draw(&gpu, &mut target, (&images[..], Sampler::NEAREST)));
    assert_eq!(target.to_vec()?, [4.0, 5.0, 6.0, -1.0]);
    Ok(())
}

#[test]
fn a_cube_array_is_sampled_as_on_the_cpu() -> Outcome {
    #[shader(compute, workgroup_size(4))]
    fn kernel(
        #[builtin(global_invocation_id)] id: UVec3,
        skies: &TextureCubeArray,
        sampler: Sampler,
        #[each] out: &mut f32,
    ) {
        let towards = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z][id.x as usize % 6];
        *out = skies.sample_level(sampler, towards, id.x / 6, 0.0).x + skies.layers() as f32 * 100.0;
    }
    validate!(kernel);
    let (gpu, texels, mut want) = (support::gpu(), Vec::from_iter((0..12).map(|n| n as f32)), [0.0; 12]);
    kernel::run_on_cpu(12, &TextureCubeArray::from_texels::<R32Float>([1, 2], &texels), Sampler::NEAREST, &mut want);
    assert_eq!(want.map(|it| it % 100.0), texels[..]);
    let (skies, mut out) =
        (supported!(gpu, Image::<R32Float, CubeArray>::from_texels(&gpu, [1, 2], &texels)), gpu.zeros(12)?);
    kernel::dispatch(&gpu, 12, &skies, Sampler::NEAREST, &mut out)?;
    assert_eq!(out.to_vec()?, want);
    Ok(())
}

#[shader(compute, workgroup_size(4))]
fn load_row(#[builtin(global_invocation_id)] id: UVec3, skin: &Texture2d, level: u32, #[each] out: &mut Vec4) {
    *out = skin.load(uvec2(id.x, 0), level);
}

fn decodes_as_on_the_cpu<F: ColorFormat<Texel = u32, Component = f32>>(gpu: &Device) -> Outcome {
    // These bits make no infinity and no NaN.
    let texels = Vec::from_iter(support::inputs().iter().map(|bits| bits & !(1 << 6 | 1 << 17 | 1 << 27)));
    let (size, mut want, mut out) =
        ([texels.len() as u32, 1], vec![Vec4::ZERO; texels.len()], gpu.zeros(texels.len())?);
    load_row::run_on_cpu(texels.len(), &Texture2d::from_texels::<F>(size, &texels), 0, &mut want);
    load_row::dispatch(gpu, texels.len(), &gpu.image_from::<F>(size, &texels)?, 0, &mut out)?;
    for ((got, want), bits) in out.to_vec()?.into_iter().zip(want).zip(texels) {
        assert!(((got - want).abs() - want * 1e-5).max_element() < 1e-4, "{bits:#x} gives {got}, not {want}");
    }
    Ok(())
}

#[test]
fn packed_formats_decode_as_on_the_cpu() -> Outcome {
    validate!(load_row);
    let gpu = support::gpu();
    decodes_as_on_the_cpu::<Rgb10a2Unorm>(&gpu)?;
    decodes_as_on_the_cpu::<Rg11b10Float>(&gpu)?;
    decodes_as_on_the_cpu::<Rgb9e5Float>(&gpu)
}

#[test]
fn compressed_levels_are_decoded() -> Outcome {
    #[shader(fragment)]
    fn show(#[builtin(position)] at: Vec4, skin: &Texture2d) -> Vec4 {
        skin.load(at.xy().as_uvec2(), 0)
    }
    validate!(show);
    let gpu = support::gpu();
    // A block whose texels all take its first colour, which has 5, 6 and 5 bits.
    let [red, blue] = [0xF800u64, 0x001F].map(u64::to_le_bytes);
    let levels = [[red, blue].concat(), blue.to_vec()];
    let skin = supported!(gpu, CompressedImage::<D2>::new(&gpu, Compression::Bc1Unorm, [6, 3], &levels));
    let mut target = gpu.image::<Rgba8Unorm>([6, 1])?;
    show::draw(&gpu, &mut target, &skin)?;
    assert_eq!(target.to_vec()?[3..5], [[255, 0, 0, 255], [0, 0, 255, 255]]);
    assert_fails(
        CompressedImage::<D2>::new(&gpu, Compression::Bc7Srgb, [6, 3], &levels),
        &["takes 32 bytes", "16 were"],
    );
    let mut out = gpu.zeros(1)?;
    supported!(gpu, load_row::dispatch(&gpu, 1, &skin, 1, &mut out));
    assert_eq!(out.to_vec()?, [vec4(0.0, 0.0, 1.0, 1.0)]);
    Ok(())
}

#[test]
fn atomics_in_images_agree_with_the_cpu() -> Outcome {
    #[shader(compute, workgroup_size(32))]
    fn kernel(#[each] n: &u32, counts: &mut StorageImage2d<R32Uint>, signed: &mut StorageImage2d<R32Sint>) {
        counts.fetch_add(uvec2(n % 2, 0), *n);
        counts.fetch_xor(uvec2(2, 0), *n);
        counts.fetch_max(uvec2(3, 0), *n);
        counts.fetch_or(uvec2(4, 0), n & 0xF0F0);
        if counts.compare_exchange(uvec2(5, 0), 0, 9).is_ok() {
            counts.fetch_add(uvec2(6, 0), 1);
        }
        signed.fetch_min(UVec2::ZERO, *n as i32);
        signed.swap(UVec2::X, -4);
    }
    validate!(kernel);
    let (gpu, input) = (support::gpu(), support::inputs());
    let (mut want_counts, mut want_signed) = (StorageImage2d::new([7, 1]), StorageImage2d::new([2, 1]));
    kernel::run_on_cpu(input.len(), &input, &mut want_counts, &mut want_signed);
    assert_eq!((want_counts.texels()[6], want_signed.texels()), (1, &[i32::MIN, -4][..]));
    let (mut counts, mut signed, given) = (gpu.image([7, 1])?, gpu.image([2, 1])?, gpu.buffer(&input)?);
    kernel::dispatch(&gpu, input.len(), &given, &mut counts, &mut signed)?;
    assert_eq!((counts.to_vec()?, signed.to_vec()?), (want_counts.to_vec(), want_signed.to_vec()));
    // What lies outside an image is left alone.
    let mut narrow = gpu.image([2, 2])?;
    kernel::dispatch(&gpu, input.len(), &given, &mut narrow, &mut signed)?;
    assert_eq!(narrow.to_vec()?, [&want_counts.texels()[..2], &[0; 2]].concat());
    Ok(())
}
