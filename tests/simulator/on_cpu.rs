//! `run_on_cpu`, for shaders whose invocations need each other.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::panic::{AssertUnwindSafe, catch_unwind};

use shader_runtime::prelude::*;

#[shader]
struct Tally {
    weight: u8,
    total: AtomicU32,
}

#[shader(compute, workgroup_size(4))]
#[allow(clippy::too_many_arguments)]
fn everything(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] tile: &mut [f32; 4],
    #[spec] scale: f32,
    offset: &Vec2,
    textures: &[Texture2d; 2],
    sampler: Sampler,
    canvas: &mut StorageImage2d<R32Float>,
    tallies: &[Tally],
    calls: &[AtomicU32],
    flags: &mut [bool],
) {
    tile[lane as usize] = textures[1].sample_level(sampler, *offset, lane as f32).x * scale;
    workgroup_barrier();
    canvas.store(UVec2::new(lane, 0), Vec4::splat(tile[3 - lane as usize]));
    tallies[0].total.fetch_add(tallies[0].weight.into(), Relaxed);
    calls[0].fetch_add(1, Relaxed);
    flags[lane as usize] = subgroup_elect();
}

#[test]
fn it_takes_every_kind_of_argument() {
    let mut textures = [0.0, 1.0].map(|x| Texture2d::from_texels::<R32Float>([2, 1], &[x, 3.0 * x]));
    textures[1].generate_mipmaps();
    let mut canvas = StorageImage2d::new([4, 1]);
    let (tallies, calls) = ([Tally { weight: 3, total: 1.into() }], [AtomicU32::new(0)]);
    let mut flags = [false; 4];
    everything::run_on_cpu(
        4,
        10.0,
        &Vec2::ZERO,
        &textures,
        Sampler::NEAREST,
        &mut canvas,
        &tallies,
        &calls,
        &mut flags,
    );
    assert_eq!(canvas.texels(), [20.0, 20.0, 20.0, 10.0]);
    assert_eq!((tallies[0].total.load(Relaxed), calls[0].load(Relaxed)), (13, 4));
    assert_eq!(flags, [true, false, false, false]);
}

#[shader(compute, workgroup_size(4), report = false)]
fn mirror(#[builtin(local_invocation_index)] lane: u32, waits: bool, data: &mut [u32]) {
    let other = data[3 - lane as usize];
    if waits {
        storage_barrier();
    }
    data[lane as usize] = other;
}

#[test]
fn a_race_or_a_panic_is_a_panic_and_changes_nothing() {
    let mut data = [1, 2, 3, 4];
    mirror::run_on_cpu(4, true, &mut data);
    for (waits, len, want) in [(false, 4, "data race on `data["), (true, 3, "the len is 3 but the index is 3")] {
        let panic = catch_unwind(AssertUnwindSafe(|| mirror::run_on_cpu(4, waits, &mut data[..len]))).unwrap_err();
        let message = panic.downcast::<String>().unwrap();
        assert!(message.contains(want), "{message}");
        assert_eq!(data, [4, 3, 2, 1]);
    }
}
