//! Aliases in an entry point's signature.

use std::sync::atomic::Ordering;

use shader_runtime::prelude::*;
use shader_runtime::{Error, format};

use crate::support::{gpu, validate};

mod types {
    pub use std::sync::atomic::AtomicU32 as Counter;

    pub use shader_runtime::prelude::Sampler as Filtering;

    pub type In<'a, T> = &'a [T];
    pub type Floats = [f32];
    pub type Gain<'a> = &'a shader_runtime::glam::Vec2;
    pub type Skin = shader_runtime::prelude::Texture2d;
    pub type Id = shader_runtime::glam::UVec3;

    pub trait Kind {
        type Tally: ?Sized;
    }

    impl Kind for u8 {
        type Tally = [Counter];
    }
}

use types::*;

macro_rules! writable {
    ($element:ty) => {
        &mut [$element]
    };
}

#[shader(compute, workgroup_size(4))]
#[allow(clippy::needless_lifetimes, reason = "that is what is tested")]
fn scale<'a>(
    #[builtin(global_invocation_id)] id: Id,
    gain: Gain,
    from: In<'a, f32>,
    to: &mut Floats,
    copies: writable!(f32),
    calls: &[Counter],
    tally: &<u8 as Kind>::Tally,
) {
    let i = id.x as usize;
    (to[i], copies[i]) = (from[i] * gain.x + gain.y, from[i]);
    calls[0].fetch_add(1, Ordering::Relaxed);
    tally[i % 2].fetch_add(id.x, Ordering::Relaxed);
}

#[test]
fn buffers_may_have_any_spelling() -> Result<(), Error> {
    validate(scale::SPIRV);
    let (gpu, gain, from) = (gpu(), Vec2::new(2.0, 0.5), [1.0, 2.0, 3.0, 4.0]);
    let (mut want, mut copied, counted) = ([0.0; 4], [0.0; 4], [0, 0, 0].map(Counter::new));
    scale::run_on_cpu(4, &gain, &from, &mut want, &mut copied, &counted[..1], &counted[1..]);

    let (mut to, mut copies, mut calls, mut tally) = (gpu.zeros(4)?, gpu.zeros(4)?, gpu.zeros(1)?, gpu.zeros(2)?);
    scale::dispatch(&gpu, 4, &gain, &gpu.buffer(&from)?, &mut to, &mut copies, &mut calls, &mut tally)?;
    assert_eq!((to.to_vec()?, copies.to_vec()?), (want.to_vec(), copied.to_vec()));
    assert_eq!([calls.to_vec()?, tally.to_vec()?].concat(), counted.map(Counter::into_inner));
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn middle(skin: &Skin, filtering: Filtering, colour: &mut [Vec4]) {
    colour[0] = skin.sample_level(filtering, Vec2::splat(0.5), 0.0);
}

#[test]
fn so_may_textures_and_samplers() -> Result<(), Error> {
    let gpu = gpu();
    let (skin, mut colour) = (gpu.image_from::<format::Rgba8Unorm>([1, 1], &[[255, 0, 255, 0]])?, gpu.zeros(1)?);
    middle::dispatch(&gpu, 1, &skin, Filtering::NEAREST, &mut colour)?;
    assert_eq!(colour.to_vec()?, [Vec4::new(1.0, 0.0, 1.0, 0.0)]);
    Ok(())
}
