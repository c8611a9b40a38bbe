//! Workgroup memory, and the barriers that the compiler accepts.

use shader_runtime::Error;
use shader_runtime::prelude::*;

use crate::{Outcome, count, support};

#[shader]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Cell {
    seen: bool,
    at: Vec3,
    counts: [u16; 3],
}

/// Leaves memory dirty for the next workgroup, as lavapipe hands it on. The length is no multiple of the workgroup's.
macro_rules! dirtying {
    ($name:ident, $($option:tt)*) => {
        #[shader(compute, workgroup_size(4, 2), $($option)*)]
        fn $name(
            #[builtin(local_invocation_index)] lane: u32,
            #[builtin(workgroup_id)] group: UVec3,
            #[workgroup] cells: &mut [Cell; 37],
            #[workgroup] total: &mut f32,
            clean: &mut [bool],
        ) {
            if lane == 7 {
                clean[group.x as usize] = *total == 0.0 && cells.iter().all(|cell| *cell == Cell::default());
                cells.fill(Cell { seen: true, at: Vec3::ONE, counts: [1; 3] });
                *total = 1.0;
            }
            workgroup_barrier();
            if lane == 0 {
                assert!(cells[group.x as usize % 37].seen && *total == 1.0);
            }
        }
    };
}

dirtying!(polyfilled, workgroup_memory = "polyfill");
dirtying!(native, workgroup_memory = "native");

#[test]
fn memory_starts_as_zeros() -> Outcome {
    validate!(polyfilled, native);
    assert_eq!([polyfilled::SPIRV, native::SPIRV].map(|words| count(words, "OpControlBarrier")), [2, 1]);
    let gpu = support::gpu();
    let mut clean = gpu.zeros(200)?;
    polyfilled::dispatch(&gpu, Workgroups([100, 1, 1]), clean.slice_mut(..100))?;
    native::dispatch(&gpu, Workgroups([100, 1, 1]), clean.slice_mut(100..))?;
    assert_eq!(clean.to_vec()?, [true; 200]);
    Ok(())
}

#[shader(compute, workgroup_size(8, 8), unsafe(workgroup_memory = "uninitialized"))]
fn transpose(#[builtin(local_invocation_id)] at: UVec3, #[workgroup] tile: &mut [[u32; 8]; 8], data: &mut [u32]) {
    let (x, y) = (at.x as usize, at.y as usize);
    tile[y][x] = data[y * 8 + x];
    workgroup_barrier();
    data[y * 8 + x] = tile[x][y];
}

#[test]
fn memory_can_be_left_uninitialized() -> Outcome {
    validate!(transpose);
    assert_eq!(count(transpose::SPIRV, "OpControlBarrier"), 1);
    let gpu = support::gpu();
    let mut data = gpu.buffer(&(0..64).collect::<Vec<_>>())?;
    // SAFETY: every element of the tile is written before the barrier, and read after it.
    unsafe { transpose::dispatch(&gpu, [8, 8], &mut data)? };
    assert_eq!(data.to_vec()?, (0..64).map(|i| i % 8 * 8 + i / 8).collect::<Vec<_>>());
    Ok(())
}

#[shader]
fn scan<const N: usize>(lane: usize, tile: &mut [u32; N]) {
    for step in (0..N.ilog2()).map(|power| 1 << power) {
        workgroup_barrier();
        let before = if lane >= step { tile[lane - step] } else { 0 };
        workgroup_barrier();
        tile[lane] += before;
    }
}

#[shader(compute, workgroup_size(32))]
fn scan_some(
    #[builtin(local_invocation_index)] lane: u32,
    #[builtin(workgroup_id)] group: UVec3,
    #[workgroup] tile: &mut [u32; 32],
    rounds: &[u32],
    data: &mut [u32],
) {
    let (lane, group) = (lane as usize, group.x as usize);
    if group >= rounds.len() {
        return;
    }
    tile[lane] = data[group * 32 + lane];
    for _ in 0..rounds[group] {
        scan(lane, tile);
    }
    data[group * 32 + lane] = tile[lane];
}

#[test]
fn barriers_may_depend_on_the_workgroup_and_on_read_only_data() -> Outcome {
    validate!(scan_some);
    let gpu = support::gpu();
    let mut data = gpu.buffer(&[1; 128])?;
    scan_some::dispatch(&gpu, 128, &gpu.buffer(&[1, 0, 2])?, &mut data)?;
    let want = (1..=32).chain([1; 32]).chain((1..=32).map(|n| n * (n + 1) / 2)).chain([1; 32]);
    assert_eq!(data.to_vec()?, want.collect::<Vec<_>>());
    Ok(())
}

#[shader(compute, workgroup_size(16))]
fn rotate_until_first(#[builtin(local_invocation_index)] lane: u32, first: u32, data: &mut [u32]) {
    let lane = lane as usize;
    while assume_uniform(data[0] != first) {
        let next = data[(lane + 1) % 16];
        storage_barrier();
        data[lane] = next;
        storage_barrier();
    }
}

#[test]
fn a_vouched_condition_may_guard_a_storage_barrier() -> Outcome {
    validate!(rotate_until_first);
    let gpu = support::gpu();
    let mut data = gpu.buffer(&(0..16).collect::<Vec<_>>())?;
    rotate_until_first::dispatch(&gpu, 16, 5, &mut data)?;
    assert_eq!(data.to_vec()?, (5..16).chain(0..5).collect::<Vec<_>>());
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn greedy(#[workgroup] tile: &mut [Vec4; 60_000], out: &mut [Vec4]) {
    out[0] = tile[out.len()];
}

#[shader(compute, workgroup_size(128, 128))]
fn crowded(out: &mut [u32]) {
    out[0] = 1;
}

#[test]
fn a_workgroup_past_the_limits_is_an_error() -> Outcome {
    let gpu = support::gpu();
    let result = greedy::dispatch(&gpu, 1, &mut gpu.zeros(1)?);
    assert!(matches!(result, Err(Error::Limit { limit: "maxComputeSharedMemorySize", .. })), "{result:?}");
    let result = crowded::dispatch(&gpu, 1, &mut gpu.zeros(1)?);
    assert!(matches!(result, Err(Error::Limit { limit: "maxComputeWorkGroupInvocations", .. })), "{result:?}");
    Ok(())
}

/// Each workgroup sums its part of one row.
#[shader(compute, workgroup_size(64))]
fn tree_sum(
    #[builtin(global_invocation_id)] id: UVec3,
    #[workgroup] tile: &mut [u32; 64],
    rows: u32,
    sums: &mut [u32],
) {
    if id.y >= rows {
        return;
    }
    let lane = id.x as usize % 64;
    tile[lane] = id.x * (id.y + 1);
    for stride in [32, 16, 8, 4, 2, 1] {
        workgroup_barrier();
        if lane < stride {
            tile[lane] += tile[lane + stride];
        }
    }
    if lane == 0 {
        sums[(id.y * 2 + id.x / 64) as usize] = tile[0];
    }
}

#[test]
fn a_loop_with_a_barrier_may_end_in_a_varying_branch() -> Outcome {
    validate!(tree_sum);
    // The invocations meet at the branch's merge block, and not only at the loop's continue block.
    let text = support::disassemble(tree_sum::SPIRV);
    let next = text.lines().find(|line| line.contains("OpLoopMerge")).and_then(|line| line.split_whitespace().nth(2));
    assert_eq!(text.matches(&format!("OpBranch {}\n", next.unwrap())).count(), 1);
    let gpu = support::gpu();
    let mut sums = gpu.zeros(6)?;
    tree_sum::dispatch(&gpu, [128, 3], 2, &mut sums)?;
    assert_eq!(sums.to_vec()?, [2016, 6112, 4032, 12224, 0, 0]);
    Ok(())
}
