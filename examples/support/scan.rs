//! An exclusive prefix sum of any length, for `prefix_sum` and `radix_sort`.
//!
//! One pass adds up each tile. Those totals are scanned in the same way, and a second pass scans each tile from its
//! total. No workgroup waits for another, which Vulkan doesn't promise to allow. Sums wrap.

use core::ops::Range;

use shader_runtime::{Error, prelude::*};

pub const GROUP: usize = 128;
/// The elements that one invocation takes.
pub const RUN: usize = 32;
/// The elements that one workgroup takes.
pub const TILE: usize = GROUP * RUN;

/// An invocation's elements, among `len`.
pub fn run_of(invocation: u32, len: usize) -> Range<usize> {
    let start = invocation as usize * RUN;
    start..len.min(start + RUN)
}

/// The sum of `value` over the lanes before this one. The whole workgroup must call it.
pub fn sum_before(lane: usize, value: u32, sums: &mut [u32; GROUP]) -> u32 {
    let (mut sum, mut reach) = (value, 1);
    while reach < GROUP {
        sums[lane] = sum;
        workgroup_barrier();
        if lane >= reach {
            sum = sum.wrapping_add(sums[lane - reach]);
        }
        workgroup_barrier();
        reach *= 2;
    }
    sum.wrapping_sub(value)
}

#[shader(compute, workgroup_size(GROUP))]
pub fn total_tiles(
    #[builtin(global_invocation_id)] id: UVec3,
    #[workgroup] sums: &mut [u32; GROUP],
    values: &[u32],
    totals: &mut [u32],
) {
    let (tile, lane) = (id.x as usize / GROUP, id.x as usize % GROUP);
    let mine = run_of(id.x, values.len()).fold(0u32, |sum, i| sum.wrapping_add(values[i]));
    let before = sum_before(lane, mine, sums);
    if lane == GROUP - 1 {
        totals[tile] = before.wrapping_add(mine);
    }
}

#[shader(compute, workgroup_size(GROUP))]
pub fn scan_tiles(
    #[builtin(global_invocation_id)] id: UVec3,
    #[workgroup] sums: &mut [u32; GROUP],
    starts: &[u32],
    values: &mut [u32],
) {
    let (tile, lane) = (id.x as usize / GROUP, id.x as usize % GROUP);
    let mine = run_of(id.x, values.len()).fold(0u32, |sum, i| sum.wrapping_add(values[i]));
    let mut sum = starts[tile].wrapping_add(sum_before(lane, mine, sums));
    for i in run_of(id.x, values.len()) {
        (values[i], sum) = (sum, sum.wrapping_add(values[i]));
    }
}

/// Replaces each value with the sum of those before it.
pub fn scan(gpu: &Device, values: &mut Buffer<u32>) -> Result<(), Error> {
    let tiles = values.len().div_ceil(TILE);
    let mut starts = gpu.zeros(tiles)?;
    if tiles > 1 {
        total_tiles::dispatch(gpu, tiles * GROUP, &*values, &mut starts)?;
        scan(gpu, &mut starts)?;
    }
    scan_tiles::dispatch(gpu, tiles * GROUP, &starts, values)
}
