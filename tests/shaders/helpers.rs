//! Along the edges of triangles, helper invocations finish their loops before their neighbours take a derivative.

use shader_runtime::prelude::*;

use crate::{Outcome, count, support};

const SIZE: [u32; 2] = [16, 8];

/// Two triangles that fill the target, so that quads on the diagonal have helpers.
#[shader(vertex)]
fn halves(#[builtin(vertex_index)] index: u32) -> Vec4 {
    let [x, y] = [0b11_0010, 0b10_1100].map(|corners: u32| (corners >> index & 1) as f32 * 2.0 - 1.0);
    vec4(x, y, 0.0, 1.0)
}

/// From 0 to 5, and unlike the neighbours'.
#[shader]
fn steps(at: Vec4) -> u32 {
    ((at.y as u32 * 16 + at.x as u32).wrapping_mul(0x9E37_79B9) >> 20) % 6
}

#[shader]
fn doubled(mut value: f32, steps: u32, most: u32) -> f32 {
    for step in 0..most {
        if step > steps {
            break;
        }
        value *= 2.0;
    }
    value
}

/// Large enough to stay a function.
#[shader]
#[rustfmt::skip]
fn stirred(mut x: u32, steps: u32) -> f32 {
    for _ in 0..steps {
        x = (x ^ x >> 3).rotate_left(x & 7) ^ (x >> 5 | x << 2) ^ (x >> 7 & x << 1) ^ (x >> 9 | x << 4);
        x = (x ^ x >> 4).rotate_left(x & 3) ^ (x >> 6 | x << 3) ^ (x >> 8 & x << 2) ^ (x >> 1 | x << 5);
        x = (x ^ x >> 5).rotate_left(x & 1) ^ (x >> 7 | x << 4) ^ (x >> 9 & x << 3) ^ (x >> 2 | x << 6);
        x = (x ^ x >> 6).rotate_left(x & 5) ^ (x >> 2 & x << 6) ^ (x >> 3 & x << 7) ^ (x >> 4 & x << 8);
    }
    (x & 255) as f32
}

macro_rules! slopes_as_on_the_cpu {
    ($($name:ident $(($($option:tt)*))?: |$at:ident, $most:ident| $value:block)*) => {$(
        #[test]
        fn $name() -> Outcome {
            #[shader(fragment $(, $($option)*)?)]
            fn shade(#[builtin(position)] $at: Vec4, $most: u32) -> Vec2 {
                let value: f32 = $value;
                vec2(dpdx(value), dpdy(value))
            }
            validate!(shade);
            let gpu = support::gpu();
            let mut target = gpu.image::<Rg32Float>(SIZE)?;
            gpu.render(&mut target).clear(Vec4::ZERO).draw(0..6, halves::with(), shade::with(5))?;
            let want = shade::run_on_cpu(SIZE, 5).into_iter().map(|it| it.unwrap_or_default().to_array());
            assert_eq!(target.to_vec()?, want.collect::<Vec<_>>());
            Ok(())
        }
    )*};
}

slopes_as_on_the_cpu! {
    after_a_break: |at, most| { doubled(at.x * at.y, steps(at), most) }
    without_reports(report = false): |at, most| { doubled(at.x * at.y, steps(at), most) }
    after_a_loop_that_only_some_enter: |at, most| { if steps(at) > 2 { doubled(at.x, most, most) } else { at.y } }
    after_nested_loops: |at, most| { (0..steps(at)).fold(at.x, |value, step| doubled(value, step % 2, most) + 1.0) }
    after_calls_that_would_not_be_inlined: |at, most| { stirred(most, steps(at)) + stirred(at.x as u32, steps(at) / 2) }
    after_a_loop_that_discards: |at, most| {
        let mut value = at.x * at.y;
        for step in 0..steps(at) {
            if step == most - 1 {
                discard()
            }
            value *= 2.0;
        }
        value
    }
}

#[shader(fragment)]
fn march(#[builtin(position)] at: Vec4, most: u32, skin: &Texture2d, with: Sampler) -> f32 {
    // All rays end on one wall, each in its own number of steps, and only the last step is long.
    let (mut depth, short_steps) = (0.0, steps(at) as f32);
    for _ in 0..most {
        let distance = 64.0 - depth;
        if distance < 0.01 {
            break;
        }
        depth += if depth < short_steps { 1.0 } else { distance };
    }
    skin.sample(with, at.xy() * (depth / 1024.0) + 1.0 / 128.0).x
}

#[test]
fn a_sample_after_a_ray_march_takes_the_right_level() -> Outcome {
    validate!(march);
    assert_eq!(count(march::SPIRV, "OpImageSampleImplicitLod"), 1);
    let (gpu, texels) = (support::gpu(), Vec::from_iter((0..1024u32).map(|index| (index * index % 61 * 4) as f32)));
    let (mut skin, mut target) = (gpu.image_from::<R32Float>([32, 32], &texels)?, gpu.image::<R32Float>(SIZE)?);
    skin.generate_mipmaps()?;
    gpu.render(&mut target).draw(0..6, halves::with(), march::with(20, &skin, Sampler::NEAREST))?;
    let mut skin = Texture2d::from_texels::<R32Float>([32, 32], &texels);
    skin.generate_mipmaps();
    let want = march::run_on_cpu(SIZE, 20, &skin, Sampler::NEAREST);
    assert_eq!(target.to_vec()?, want.into_iter().flatten().collect::<Vec<_>>());
    Ok(())
}
