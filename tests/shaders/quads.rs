//! Derivatives and samples beside pixels that have left are the CPU's, for every pattern of them in a quad.

use shader_runtime::dimension::D2Array;
use shader_runtime::prelude::*;
use shader_runtime::testing;

use crate::{Outcome, count, support};

const SIZE: [u32; 2] = [16, 8];

/// Each of the 16 patterns of zeros fills two quads. The other pixels have 1, 2 or 3.
fn kinds() -> Vec<u32> {
    let kind = |x: u32, y: u32| ((y / 2 * 8 + x / 2) >> (y % 2 * 2 + x % 2) & 1) * (1 + (x * 7 + y * 5) % 3);
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| kind(x, y))).collect()
}

/// Not linear, so that each row and column has its own derivative.
#[shader]
fn curved(at: Vec4) -> Vec2 {
    vec2(at.x * at.y, at.x * at.x + at.y)
}

#[shader]
fn changes(value: Vec2) -> Vec4 {
    vec4(dpdx(value).x, dpdy(value).x, dpdy(value.y), fwidth(value).y)
}

macro_rules! same_as_on_the_cpu {
    ($($name:ident: |$at:ident, $kind:ident, $kinds:ident| $body:block)*) => {$(
        #[test]
        fn $name() -> Outcome {
            #[shader(fragment)]
            fn shade(#[builtin(position)] $at: Vec4, $kinds: &[u32]) -> Vec4 {
                let $kind = $kinds[$at.y as usize * 16 + $at.x as usize];
                $body
            }
            validate!(shade);
            let kinds = kinds();
            let want: Vec<_> = shade::run_on_cpu(SIZE, &kinds).into_iter().map(|it| it.unwrap_or(Vec4::NEG_ONE)).collect();
            for gpu in [support::gpu(), testing::Options::default().no_features().open()] {
                let mut target = gpu.image::<Rgba32Float>(SIZE)?;
                gpu.render(&mut target).clear(Vec4::NEG_ONE).cover(shade::with(&gpu.buffer(&kinds)?))?;
                assert_eq!(target.to_vec()?.into_iter().map(Vec4::from).collect::<Vec<_>>(), want);
            }
            Ok(())
        }
    )*};
}

same_as_on_the_cpu! {
    after_a_discard: |at, kind, kinds| {
        if kind == 0 {
            discard()
        }
        changes(curved(at) * kind as f32)
    }
    in_the_branch_that_stays: |at, kind, kinds| {
        match kind.checked_sub(1) {
            Some(less) => changes(curved(at) + less as f32),
            None => discard(),
        }
    }
    after_a_return: |at, kind, kinds| {
        if kind == 0 {
            return Vec4::splat(7.0);
        }
        changes(curved(at) * kind as f32)
    }
    between_two_discards: |at, kind, kinds| {
        let before = changes(curved(at));
        if kind == 0 && at.x > 2.0 {
            discard()
        }
        let between = changes(curved(at) * kind as f32);
        if kind == 3 || at.y > 7.0 {
            discard()
        }
        before + between + changes(curved(at).yx() * 64.0)
    }
    where_the_test_keeps_an_index_in_range: |at, kind, kinds| {
        let index = kind.wrapping_sub(1) as usize;
        if index >= kinds.len() {
            discard()
        }
        changes(curved(at) + (kinds[index + 2] + 12 / kind) as f32)
    }
    in_a_loop_that_discards: |at, kind, kinds| {
        let mut sum = Vec4::ZERO;
        for round in 0..kinds.len() as u32 / 40 {
            if kind == round {
                discard()
            }
            sum += changes(curved(at) * (round + kind) as f32);
        }
        sum
    }
    in_a_loop_that_pixels_leave_apart: |at, kind, kinds| {
        let mut sum = Vec4::ZERO;
        for round in 0..kind {
            sum += changes(curved(at) + (round * kind) as f32);
        }
        sum
    }
    after_a_loop_that_discards: |at, kind, kinds| {
        let mut value = curved(at);
        for &other in &kinds[..8 + kind as usize] {
            if other == 1 && kind < 2 {
                discard()
            }
            value += other as f32;
        }
        changes(value)
    }
    in_a_loop_that_ends_in_a_branch: |at, kind, kinds| {
        let mut sum = Vec4::ZERO;
        for round in 0..kinds.len() / 40 {
            sum += changes(curved(at) + sum.x);
            if kind > 1 {
                sum.x += kinds[round + 6] as f32;
            }
        }
        sum
    }
}

#[shader(fragment)]
fn leaves(
    #[builtin(position)] at: Vec4,
    kinds: &[u32],
    flat: &Texture2d,
    layers: &Texture2dArray,
    with: Sampler,
) -> Vec4 {
    let kind = kinds[at.y as usize * 16 + at.x as usize];
    if kind == 0 {
        discard()
    }
    let uv = at.xy() * (kind.min(1) as f32 / 16.0) + 1.0 / 128.0;
    let layered = layers.sample(with, uv, kind % 2);
    vec4(flat.sample(with, uv).x, flat.sample_bias(with, uv, 1.0).x, layered.x, 1.0)
}

#[test]
fn samples_after_a_discard_take_the_right_level() -> Outcome {
    validate!(leaves);
    let (gpu, kinds) = (support::gpu(), kinds());
    let texels: Vec<_> = (0..2048u32).map(|index| (index.wrapping_mul(0x9E37_79B9) >> 28) as f32).collect();
    let mut flat = gpu.image_from::<R32Float>([32, 32], &texels[..1024])?;
    let mut layers = Image::<R32Float, D2Array>::from_texels(&gpu, [32, 32, 2], &texels)?;
    flat.generate_mipmaps()?;
    layers.generate_mipmaps()?;
    let mut target = gpu.image::<Rgba32Float>(SIZE)?;
    leaves::draw(&gpu, &mut target, &gpu.buffer(&kinds)?, &flat, &layers, Sampler::NEAREST)?;

    let mut flat = Texture2d::from_texels::<R32Float>([32, 32], &texels[..1024]);
    let mut layers = Texture2dArray::from_texels::<R32Float>([32, 32, 2], &texels);
    flat.generate_mipmaps();
    layers.generate_mipmaps();
    let want = leaves::run_on_cpu(SIZE, &kinds, &flat, &layers, Sampler::NEAREST);
    assert_eq!(target.to_vec()?, want.into_iter().map(|it| it.unwrap_or_default().to_array()).collect::<Vec<_>>());
    Ok(())
}

#[shader(fragment)]
fn tally(#[builtin(position)] at: Vec4, kinds: &[u32], steps: &mut [u32]) -> f32 {
    let pixel = at.y as usize * 16 + at.x as usize;
    steps[pixel] += 1;
    if kinds[pixel] == 0 {
        discard()
    }
    let slope = dpdx(at.x);
    steps[pixel] += 12 / kinds[pixel];
    slope
}

#[test]
fn a_discarded_pixel_neither_writes_nor_panics_afterwards() -> Outcome {
    validate!(tally);
    let (gpu, kinds) = (support::gpu(), kinds());
    let (mut steps, mut want) = (gpu.zeros(kinds.len())?, Vec::new());
    tally::draw(&gpu, &mut gpu.image::<R32Float>(SIZE)?, &gpu.buffer(&kinds)?, &mut steps)?;
    want.extend(kinds.iter().map(|kind| 1 + 12u32.checked_div(*kind).unwrap_or(0)));
    assert_eq!(steps.to_vec()?, want);
    Ok(())
}

#[shader(fragment)]
fn alpha_test(#[builtin(position)] at: Vec4, is_textured: bool, skin: &Texture2d, with: Sampler) -> Vec4 {
    if !is_textured {
        return Vec4::ONE;
    }
    let color = skin.sample(with, at.xy());
    if color.w < 0.5 {
        discard()
    }
    color
}

#[test]
fn a_sample_that_the_whole_quad_takes_is_left_to_the_device() {
    validate!(alpha_test);
    for words in [alpha_test::SPIRV, alpha_test::__TWIN.words] {
        assert_eq!((count(words, "OpImageSampleImplicitLod"), count(words, "OpDPdxFine")), (1, 0));
    }
}
