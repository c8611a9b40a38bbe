//! Storage images hold what they hold on the CPU.

use shader_runtime::dimension::{D1, D2Array, D3};
use shader_runtime::prelude::*;

use crate::{Outcome, declared, support};

macro_rules! formats {
    ($($test:ident: $format:ident, $is_extended:literal, |$at:ident| $colour:expr;)*) => {$(
        #[test]
        fn $test() -> Outcome {
            // The workgroup is larger than the image, so some loads and stores miss it.
            #[shader(compute, workgroup_size(4, 4))]
            fn paint(#[builtin(global_invocation_id)] id: UVec3, image: &mut StorageImage2d<$format>) {
                let $at = id.xyxy().as_ivec4() * ivec4(1, 2, -3, 4) + 1;
                image.store(id.xy(), $colour);
            }

            #[shader(compute, workgroup_size(4, 4))]
            fn mirror(
                #[builtin(global_invocation_id)] id: UVec3,
                from: &StorageImage2d<$format>,
                to: &mut StorageImage2d<$format>,
            ) {
                to.store(id.xy(), from.load(id.yx()).yxzw());
            }

            validate!(paint, mirror);
            let capabilities = declared(paint::SPIRV, "OpCapability");
            assert_eq!(capabilities.contains(&"StorageImageExtendedFormats".into()), $is_extended);
            let gpu = support::gpu();
            let (mut first, mut second) = (gpu.image::<$format>([3, 2])?, gpu.image::<$format>([3, 2])?);
            let (mut want_first, mut want_second) = (StorageImage2d::new([3, 2]), StorageImage2d::new([3, 2]));
            paint::dispatch(&gpu, [3, 2], &mut first)?;
            mirror::dispatch(&gpu, [3, 2], &first, &mut second)?;
            paint::run_on_cpu([3, 2], &mut want_first);
            mirror::run_on_cpu([3, 2], &want_first, &mut want_second);
            assert_eq!((first.to_vec()?, second.to_vec()?), (want_first.to_vec(), want_second.to_vec()));
            Ok(())
        }
    )*};
}

formats! {
    unsigned_fractions: Rgba8Unorm, false, |at| at.as_vec4() * 0.4;
    signed_fractions: Rgba8Snorm, false, |at| at.as_vec4() * 0.29;
    two_fractions: Rg8Unorm, true, |at| at.as_vec4() * 0.2;
    halves: Rgba16Float, false, |at| at.as_vec4() * 0.25;
    one_half: R16Float, true, |at| at.as_vec4() * 0.25;
    floats: Rgba32Float, false, |at| at.as_vec4() * 0.1;
    two_floats: Rg32Float, true, |at| at.as_vec4() * 0.1;
    one_unsigned: R32Uint, false, |at| at.as_uvec4();
    unsigned_shorts: Rgba16Uint, false, |at| at.abs().as_uvec4();
    signed_bytes: Rgba8Sint, false, |at| at;
}

#[shader(compute, workgroup_size(4, 4, 4))]
fn number(
    #[builtin(global_invocation_id)] id: UVec3,
    row: &mut StorageImage1d<R32Uint>,
    volume: &mut StorageImage3d<R32Uint>,
    layers: &mut StorageImage2dArray<R32Uint>,
) {
    let code = id.dot(uvec3(1, 10, 100));
    if id.yz() == UVec2::ZERO {
        row.store(id.x, row.load(id.x) + code + row.size());
    }
    volume.store(id, volume.load(id) + code + volume.size().z * 1000);
    layers.store(id.xy(), id.z, layers.load(id.xy(), id.z) + code + layers.layers() * layers.size().x * 1000);
}

#[test]
fn every_dimension_is_updated_in_place() -> Outcome {
    validate!(number);
    let gpu = support::gpu();
    let mut row = Image::<R32Uint, D1>::new(&gpu, 3)?;
    let mut volume = Image::<R32Uint, D3>::new(&gpu, [3, 2, 3])?;
    let mut layers = Image::<R32Uint, D2Array>::new(&gpu, [2, 3, 2])?;
    let mut want = (StorageImage1d::new(3), StorageImage3d::new([3, 2, 3]), StorageImage2dArray::new([2, 3, 2]));
    for _ in 0..2 {
        number::dispatch(&gpu, 1, &mut row, &mut volume, &mut layers)?;
        number::run_on_cpu(1, &mut want.0, &mut want.1, &mut want.2);
    }
    assert_eq!(row.to_vec()?, [6, 8, 10]);
    assert_eq!((volume.to_vec()?, layers.to_vec()?), (want.1.to_vec(), want.2.to_vec()));
    Ok(())
}

#[shader(fragment)]
fn scatter(#[builtin(position)] at: Vec4, image: &mut StorageImage2d<R32Float>) -> f32 {
    image.store(at.yx().as_uvec2(), at.xxxx());
    at.y
}

#[test]
fn a_fragment_shader_can_store() -> Outcome {
    validate!(scatter);
    let gpu = support::gpu();
    let (mut target, mut image) = (gpu.image::<R32Float>([3, 1])?, gpu.image::<R32Float>([1, 4])?);
    scatter::draw(&gpu, &mut target, &mut image)?;
    assert_eq!(image.to_vec()?, [0.5, 1.5, 2.5, 0.0]);
    Ok(())
}
