use shader_runtime::__private::{Arg, ParamKind, SliceUsage, Twin};
use shader_runtime::dimension::{Cube, D1, D2Array, D2Multisampled, D3};
use shader_runtime::format::Format;
use shader_runtime::prelude::*;
use shader_runtime::{AddressMode, Compare, Error, testing};

use crate::support::*;

#[test]
fn every_format_comes_back_as_it_went() -> Test {
    fn check<F: Format>(gpu: &Device, texel: F::Texel) -> Test {
        let texels = [F::Texel::default(), texel, texel];
        assert_eq!(gpu.image_from::<F>([1, 3], &texels)?.to_vec()?, texels);
        assert_eq!(gpu.image::<F>([3, 1])?.to_vec()?, [F::Texel::default(); 3]);
        Ok(())
    }
    let gpu = testing::device();
    macro_rules! check {
        ($($($format:ident)* => $texel:expr;)*) => { $($(check::<$format>(&gpu, $texel)?;)*)* };
    }
    check! {
        R8Unorm R8Uint R16Unorm R16Uint R32Uint R32Sint Depth16Unorm => 7;
        Rg8Unorm Rg32Uint Rg32Sint => [1, 2];
        Rgba8Unorm Rgba8Snorm Rgba8Srgb Bgra8Unorm Bgra8Srgb Rgba8Uint Rgba8Sint => [1, 2, 3, 4];
        Rgba16Unorm Rgba16Uint Rgba16Sint Rgba32Uint Rgba32Sint => [1, 2, 3, 400];
        R32Float Depth32Float => 0.5;
        Rg32Float => [0.5, -2.0];
        Rgba32Float => [0.5, -2.0, 3.0, 1e9];
    }
    #[cfg(feature = "f16")]
    check! {
        R16Float => f16::PI;
        Rg16Float => [f16::PI; 2];
        Rgba16Float => [f16::PI; 4];
    }
    Ok(())
}

#[test]
fn bad_images_are_errors() -> Test {
    let gpu = testing::device();
    assert_fails(gpu.image::<Rgba8Unorm>([0, 4]), &["0×4", "empty"]);
    assert_fails(gpu.image::<Rgba8Unorm>([1 << 20, 1]), &["1048576", "maxImageDimension2D"]);
    assert_fails(Image::<R8Unorm, D2Array>::new(&gpu, [1, 1, u32::MAX]), &["maxImageArrayLayers"]);
    assert_fails(gpu.image_from::<Rgba8Unorm>([2, 2], &[[0; 4]; 3]), &["4 texels", "3 were given"]);
    assert_fails(gpu.image_from::<Depth32Float>([1, 1], &[2.0]), &["can't hold 2"]);
    assert_fails(Image::<R8Unorm, D2Multisampled>::new(&gpu, [1, 1, 3]), &["3 samples"]);
    assert!(matches!(Image::<R8Unorm, D2Multisampled>::new(&gpu, [1, 1, 64]), Err(Error::Unsupported { .. })));
    assert_fails(Image::<R8Unorm, D2Multisampled>::new(&gpu, [1, 1, 4])?.to_vec(), &["resolve"]);

    let (mut cube, face) = (Image::<R8Unorm, Cube>::new(&gpu, 2)?, gpu.image([1, 1])?);
    assert_fails(cube.copy_to_layer(6, &face), &["no layer 6"]);
    assert_fails(cube.copy_to_layer(0, &face), &["[1, 1]", "[2, 2]"]);
    assert_fails(Image::<R8Unorm, D3>::new(&gpu, [1; 3])?.copy_to_layer(0, &face), &["`D3`"]);
    Ok(())
}

/// Runs a shader that gives one float.
fn probe(gpu: &Device, shader: Shader, expression: &str, args: &[Arg<'_>]) -> Result<f32, Error> {
    let mut found = gpu.zeros::<f32>(1)?;
    let twin = shader.slice("float", "found", SliceUsage::Write).main(&format!("found(0) = {expression};"));
    run(gpu, twin, 1, &[args, &[Arg::slice_mut(&mut found)]].concat())?;
    Ok(found.to_vec()?[0])
}

fn sample(gpu: &Device, shape: &str, image: Arg<'_>, sampler: Sampler, at: &str) -> Result<f32, Error> {
    let shader = Shader::compute("look", [1; 3]).texture(&format!("texture{shape}"), "source").sampler("sampler");
    probe(gpu, shader, &format!("textureLod(sampler{shape}(source, how), {at}).x"), &[image, Arg::sampler(sampler)])
}

#[test]
fn every_dimension_is_sampled() -> Test {
    let gpu = testing::device();
    let numbers: Vec<f32> = (0..8).map(|i| i as f32).collect();
    let row = Image::<R32Float, D1>::from_texels(&gpu, 8, &numbers)?;
    let volume = Image::<R32Float, D3>::from_texels(&gpu, [2; 3], &numbers)?;
    let array = Image::<R32Float, D2Array>::from_texels(&gpu, [2, 1, 4], &numbers)?;
    let mut cube = Image::<R32Float, Cube>::from_texels(&gpu, 1, &numbers[..6])?;
    cube.copy_to_layer(3, &gpu.image_from([1, 1], &[9.0])?)?;
    assert_eq!((volume.to_vec()?, array.layers(), cube.to_vec()?), (numbers, 4, vec![0.0, 1.0, 2.0, 9.0, 4.0, 5.0]));

    let (nearest, row) = (Sampler::NEAREST, Arg::image::<Texture1d>(&row));
    assert_eq!(sample(&gpu, "3D", Arg::image::<Texture3d>(&volume), nearest, "vec3(0.7, 0.2, 0.7), 0")?, 5.0);
    assert_eq!(sample(&gpu, "2DArray", Arg::image::<Texture2dArray>(&array), nearest, "vec3(0.7, 0.5, 3), 0")?, 7.0);
    assert_eq!(sample(&gpu, "Cube", Arg::image::<TextureCube>(&cube), nearest, "vec3(0, -1, 0), 0")?, 9.0);
    assert_eq!(sample(&gpu, "1D", row, Sampler::LINEAR, "0.25, 0")?, 1.5);
    for (mode, want) in
        [(AddressMode::Clamp, 7.0), (AddressMode::Repeat, 1.0), (AddressMode::Mirror, 6.0), (AddressMode::Border, 0.0)]
    {
        assert_eq!(sample(&gpu, "1D", row, nearest.address(mode).anisotropy(255), "1.2, 0")?, want);
    }
    Ok(())
}

#[test]
fn mipmaps_are_means_and_follow_level_zero() -> Test {
    let gpu = testing::device();
    let mut image = gpu.image_from::<R32Float>([4, 2], &[0.0, 2.0, 8.0, 8.0, 4.0, 6.0, 8.0, 12.0])?;
    let level = |image: &Image<R32Float>, level| {
        sample(&gpu, "2D", Arg::image::<Texture2d>(image), Sampler::NEAREST, &format!("vec2(0.1), {level}"))
    };
    image.generate_mipmaps()?;
    assert_eq!((image.levels(), [level(&image, 0)?, level(&image, 1)?, level(&image, 2)?]), (3, [0.0, 3.0, 6.0]));
    gpu.render(&mut image).clear(Vec4::ONE).end()?;
    assert_eq!(level(&image, 2)?, 6.0);
    image.generate_mipmaps()?;
    assert_eq!(level(&image, 2)?, 1.0);
    Ok(())
}

#[test]
fn depths_are_compared_and_arrays_are_bound() -> Test {
    for gpu in testing::devices() {
        let [near, far] = [0.25, 0.75].map(|depth| gpu.image_from::<Depth32Float>([1, 1], &[depth]).unwrap());
        let shadow = |image| {
            let shader = Shader::compute("shadow", [1; 3]).texture("texture2D", "map").sampler("samplerShadow");
            let args = [Arg::image::<DepthTexture2d>(image), Arg::sampler(Sampler::LINEAR.compare(Compare::Less))];
            probe(&gpu, shader, "textureLod(sampler2DShadow(map, how), vec3(0.5), 0)", &args)
        };
        assert_eq!([shadow(&near)?, shadow(&far)?], [0.0, 1.0]);

        // There are too many to push.
        let maps: [_; 40] = std::array::from_fn(|index| if index == 39 { &far } else { &near });
        let shader = Shader::compute("many", [1; 3])
            .resource("maps", ") uniform texture2D maps[40]", ParamKind::Texture)
            .count(40);
        let sum = "texelFetch(maps[0], ivec2(0), 0).x + texelFetch(maps[39], ivec2(0), 0).x";
        assert_eq!(probe(&gpu, shader, sum, &[Arg::image::<[Texture2d; 40]>(&maps)])?, 1.0);
    }
    Ok(())
}

twins! {
    pub CHECKER = Shader::compute("checker", [1; 3])
        .storage_image("image")
        .main("imageStore(image, ivec2(id.xy), vec4((id.x + id.y) % 2, id.y, 0, 1));");
}

pub fn checker(gpu: &Device, image: &mut Image<Rgba8Unorm>) -> Test {
    let twin: &Twin = *CHECKER;
    run(gpu, twin, image.size(), &[Arg::image_mut::<StorageImage2d<Rgba8Unorm>>(image)])
}

#[test]
fn one_command_both_samples_and_loads_an_image() -> Test {
    let [gpu, other] = testing::devices();
    let mut image = gpu.image_from::<Rgba8Unorm>([1, 1], &[[255; 4]])?;
    let shader = Shader::compute("both", [1; 3]).texture("texture2D", "sampled").storage_image("stored");
    let args = [Arg::image::<Texture2d>(&image), Arg::image::<StorageImage2d<Rgba8Unorm>>(&image)];
    assert_eq!(probe(&gpu, shader, "texelFetch(sampled, ivec2(0), 0).x + imageLoad(stored, ivec2(0)).x", &args)?, 2.0);
    assert_fails(checker(&other, &mut image), &["`image` of shader checker", "another `Device`"]);
    Ok(())
}
