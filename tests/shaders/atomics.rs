//! Atomics in buffers, in fields and in workgroup memory.

use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

use shader_runtime::prelude::*;

use crate::{Outcome, support};

macro_rules! integers {
    ($($test:ident: $atomic:ident, $int:ident;)*) => {$(
        #[test]
        fn $test() -> Outcome {
            // Each result is the same in any order.
            #[shader(compute, workgroup_size(32))]
            fn contend(#[builtin(global_invocation_id)] id: UVec3, cells: &[$atomic]) {
                let value = (id.x as $int + 1).wrapping_mul($int::MAX / 37 * 5);
                cells[0].fetch_add(value, Relaxed);
                cells[1].fetch_sub(value, Release);
                cells[2].fetch_min(value, Acquire);
                cells[3].fetch_max(value, AcqRel);
                cells[4].fetch_and(!(1 << (id.x % 5)), SeqCst);
                cells[5].fetch_or(1 << (id.x % 9), Relaxed);
                cells[6].fetch_xor(value, Relaxed);
                _ = cells[7].fetch_update(Relaxed, Relaxed, |old| Some(old.wrapping_mul(3)));
                _ = cells[7].try_update(Relaxed, Relaxed, |old| Some(old.wrapping_mul(5)));
                let mut old = cells[8].load(Relaxed);
                while let Err(found) = cells[8].compare_exchange_weak(old, old + 2, Relaxed, Relaxed) {
                    old = found;
                }
            }

            #[shader(compute, workgroup_size(1))]
            fn alone(cells: &[$atomic], seen: &mut [$int]) {
                let cell = &cells[0];
                cell.store(5, Release);
                seen[0] = cell.swap(6, SeqCst);
                seen[1] = cell.compare_exchange(5, 7, SeqCst, SeqCst).unwrap_err();
                seen[2] = cell.compare_exchange(6, 8, Release, Relaxed).unwrap();
                seen[3] = cell.fetch_nand(12, Relaxed);
                seen[4] = cell.load(Acquire);
            }

            validate!(contend, alone);
            let (gpu, want) = (support::gpu(), [100; 9].map($atomic::new));
            let (mut cells, mut seen) = (gpu.buffer(&[100; 9])?, gpu.zeros(5)?);
            let result = contend::dispatch(&gpu, 640, &mut cells);
            if !support::ran_with_own_integers(&gpu, result) {
                return Ok(());
            }
            contend::run_on_cpu(640, &want);
            assert_eq!(cells.to_vec()?, want.map($atomic::into_inner));
            alone::dispatch(&gpu, 1, &mut cells, &mut seen)?;
            assert_eq!(seen.to_vec()?, [5, 6, 6, 8, !8]);
            Ok(())
        }
    )*};
}

integers! {
    unsigned: AtomicU32, u32;
    signed: AtomicI32, i32;
    unsigned_and_wide: AtomicU64, u64;
    signed_and_wide: AtomicI64, i64;
}

#[shader(compute, workgroup_size(32))]
fn floats(#[builtin(global_invocation_id)] id: UVec3, cells: &[AtomicF32]) {
    let value = id.x as f32 - 100.5;
    cells[0].fetch_add(value, Relaxed);
    cells[1].fetch_sub(value, Relaxed);
    cells[2].fetch_min(value, Relaxed);
    cells[3].fetch_max(if id.x == 7 { f32::NAN } else { value }, Relaxed);
}

#[test]
fn floats_accumulate() -> Outcome {
    validate!(floats);
    let (gpu, want) = (support::gpu(), [1.0; 4].map(AtomicF32::new));
    let mut cells = gpu.buffer(&[1.0; 4])?;
    floats::dispatch(&gpu, 640, &mut cells)?;
    floats::run_on_cpu(640, &want);
    assert_eq!(cells.to_vec()?, want.map(AtomicF32::into_inner));
    Ok(())
}

#[shader(compute, workgroup_size(32))]
fn sums(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] partial: &[AtomicF32; 2],
    totals: &[AtomicF32],
    peak: &[AtomicF32],
) {
    let before = partial[lane as usize % 2].fetch_add(1.0, Relaxed);
    peak[0].fetch_max(before, Relaxed);
    peak[1].fetch_add(before, Relaxed);
    workgroup_barrier();
    if lane < 2 {
        totals[lane as usize].fetch_sub(partial[lane as usize].swap(0.0, Relaxed), Relaxed);
    }
}

#[test]
fn floats_are_added_by_one_instruction_where_nothing_else_is_done_to_them() -> Outcome {
    validate!(sums);
    let [native] = sums::__TWIN.variants else { panic!("it has one variant") };
    let counts = |words| ["OpAtomicFAddEXT", "OpAtomicCompareExchange"].map(|op| crate::count(words, op));
    assert_eq!([native.words, sums::__TWIN.words, sums::SPIRV].map(counts), [[2, 2], [0, 4], [0, 4]]);
    for gpu in [support::gpu(), shader_runtime::testing::Options::default().no_features().open()] {
        let (mut totals, mut peak) = (gpu.zeros(2)?, gpu.zeros(2)?);
        sums::dispatch(&gpu, 96, &mut totals, &mut peak)?;
        assert_eq!((totals.to_vec()?, peak.to_vec()?), (vec![-48.0; 2], vec![15.0, 720.0]));
    }
    Ok(())
}

#[shader]
struct Bin {
    limit: u32,
    hits: AtomicU32,
    weights: [AtomicF32; 2],
}

#[shader(compute, workgroup_size(32))]
fn tally(#[builtin(global_invocation_id)] id: UVec3, bins: &[Bin]) {
    if let Some(bin) = bins.iter().find(|bin| id.x < bin.limit) {
        bin.hits.fetch_add(1, Relaxed);
        bin.weights[id.x as usize % 2].fetch_add(0.5, Relaxed);
    }
}

#[test]
fn fields_can_be_atomic() -> Outcome {
    validate!(tally);
    let gpu = support::gpu();
    let bins = gpu.buffer(&[11, 100].map(|limit| Bin { limit, hits: 0.into(), weights: Default::default() }))?;
    tally::dispatch(&gpu, 128, &bins)?;
    let plain = |bin: Bin| (bin.hits.into_inner(), bin.weights.map(AtomicF32::into_inner));
    assert_eq!(bins.to_vec()?.into_iter().map(plain).collect::<Vec<_>>(), [(11, [3.0, 2.5]), (89, [22.0, 22.5])]);
    Ok(())
}

#[shader(compute, workgroup_size(16))]
fn histogram(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] local: &[AtomicU32; 16],
    #[workgroup] widest: &AtomicU64,
    #[workgroup] weight: &AtomicF32,
    values: &[u32],
    bins: &[AtomicU64],
) {
    if let Some(&value) = values.get(id.x as usize) {
        local[value as usize % 16].fetch_add(1, Relaxed);
        widest.fetch_max((value as u64) << 8, Relaxed);
        weight.fetch_add(2.0, Relaxed);
    }
    workgroup_barrier();
    bins[lane as usize].fetch_add(local[lane as usize].load(Relaxed).into(), Relaxed);
    if lane == 0 {
        bins[16].fetch_max(widest.load(Relaxed), Relaxed);
        bins[17].fetch_add(weight.load(Relaxed) as u64, Relaxed);
    }
}

#[test]
fn workgroup_memory_can_be_atomic() -> Outcome {
    validate!(histogram);
    let (gpu, values) = (support::gpu(), support::inputs());
    let mut bins = gpu.zeros(18)?;
    let result = histogram::dispatch(&gpu, values.len(), &gpu.buffer(&values)?, &mut bins);
    if !support::ran_with_own_integers(&gpu, result) {
        return Ok(());
    }
    let counts = (0..16).map(|bin| values.iter().filter(|value| *value % 16 == bin).count() as u64);
    assert_eq!(bins.to_vec()?, counts.chain([0xFF_FFFF_FF00, 2 * values.len() as u64]).collect::<Vec<_>>());
    Ok(())
}

#[shader(compute, workgroup_size(32))]
fn retry(cells: &[AtomicU32], total: &[AtomicF32]) {
    let mut old = cells[0].load(Acquire);
    while let Err(found) = cells[0].compare_exchange_weak(old, old + 2, AcqRel, Acquire) {
        old = found;
    }
    cells[1].update(SeqCst, SeqCst, |old| old + 3);
    total[0].fetch_add(0.5, SeqCst);
}

/// Lavapipe 22 takes the fence of an ordered atomic for a workgroup barrier, which these loops reach unevenly.
#[test]
fn ordered_retry_loops_lose_no_update() -> Outcome {
    validate!(retry);
    let gpu = support::gpu();
    let (mut cells, mut total) = (gpu.zeros(2)?, gpu.zeros(1)?);
    retry::dispatch(&gpu, 640, &mut cells, &mut total)?;
    assert_eq!((cells.to_vec()?, total.to_vec()?), (vec![1280, 1920], vec![320.0]));
    Ok(())
}

#[shader(compute, workgroup_size(1), float = "exact")]
fn add_zero(sums: &[AtomicF32]) {
    sums[0].fetch_add(0.0, Relaxed);
}

#[test]
fn a_constant_zero_is_added_too() -> Outcome {
    validate!(add_zero);
    let gpu = support::gpu();
    let mut sums = gpu.buffer(&[-0.0f32])?;
    add_zero::dispatch(&gpu, 1, &mut sums)?;
    assert_eq!(sums.to_vec()?[0].to_bits(), 0);
    Ok(())
}
