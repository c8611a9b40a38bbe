//! Sorts 32-bit keys, four bits at a time from the lowest: `cargo run --example radix_sort [KEYS]`.
//!
//! Each round counts the digits in each tile. A prefix sum of the counts says where a tile's keys of each digit go, and
//! they are moved there in their old order.

#[path = "support/scan.rs"]
mod scan;
mod support;

use core::sync::atomic::{AtomicU32, Ordering};

use scan::{GROUP, TILE, run_of, scan, sum_before};
use shader_runtime::prelude::*;
use support::Result;

const DIGITS: usize = 16;

fn digit(key: u32, shift: u32) -> usize {
    (key >> shift) as usize % DIGITS
}

/// Fills a table with a row for each digit, and a column for each tile.
#[shader(compute, workgroup_size(GROUP))]
fn count(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(num_workgroups)] tiles: UVec3,
    #[workgroup] found: &[AtomicU32; DIGITS],
    shift: u32,
    keys: &[u32],
    counts: &mut [u32],
) {
    let (tile, lane) = (id.x as usize / GROUP, id.x as usize % GROUP);
    for i in run_of(id.x, keys.len()) {
        found[digit(keys[i], shift)].fetch_add(1, Ordering::Relaxed);
    }
    workgroup_barrier();
    if lane < DIGITS {
        counts[lane * tiles.x as usize + tile] = found[lane].load(Ordering::Relaxed);
    }
}

#[shader(compute, workgroup_size(GROUP))]
fn scatter(
    #[builtin(global_invocation_id)] id: UVec3,
    #[workgroup] ranks: &mut [u32; DIGITS * GROUP],
    #[workgroup] sums: &mut [u32; GROUP],
    shift: u32,
    starts: &[u32],
    keys: &[u32],
    sorted: &mut [u32],
) {
    let (tile, lane, tiles) = (id.x as usize / GROUP, id.x as usize % GROUP, starts.len() / DIGITS);
    // The same table in small, with a column for each lane.
    for i in run_of(id.x, keys.len()) {
        ranks[digit(keys[i], shift) * GROUP + lane] += 1;
    }
    workgroup_barrier();

    // Its prefix sum is where each lane's keys would go if the tile were sorted alone.
    let cells = lane * DIGITS..(lane + 1) * DIGITS;
    let mut rank = sum_before(lane, cells.clone().map(|cell| ranks[cell]).sum(), sums);
    for cell in cells {
        (ranks[cell], rank) = (rank, rank + ranks[cell]);
    }
    workgroup_barrier();
    if lane < DIGITS {
        sums[lane] = starts[lane * tiles + tile].wrapping_sub(ranks[lane * GROUP]);
    }
    workgroup_barrier();

    for i in run_of(id.x, keys.len()) {
        let key = keys[i];
        let digit = digit(key, shift);
        let rank = &mut ranks[digit * GROUP + lane];
        sorted[sums[digit].wrapping_add(*rank) as usize] = key;
        *rank += 1;
    }
}

fn sort(gpu: &Device, keys: &mut Buffer<u32>) -> Result {
    let tiles = keys.len().div_ceil(TILE);
    let (mut table, mut sorted) = (gpu.zeros(DIGITS * tiles)?, gpu.zeros(keys.len())?);
    for shift in (0..u32::BITS).step_by(DIGITS.ilog2() as usize) {
        count::dispatch(gpu, tiles * GROUP, shift, &*keys, &mut table)?;
        scan(gpu, &mut table)?;
        scatter::dispatch(gpu, tiles * GROUP, shift, &table, &*keys, &mut sorted)?;
        std::mem::swap(keys, &mut sorted);
    }
    Ok(())
}

/// A hash that ignores order. A debug build would take longer to sort the keys again than the GPU does.
fn fingerprint(keys: &[u32]) -> u64 {
    let hash = |key: u32| (u64::from(key) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32);
    keys.iter().map(|&key| hash(key)).fold(0, |sum, hash| sum.wrapping_add(hash.wrapping_mul(hash)))
}

fn main() -> Result {
    let keys: Vec<u32> = support::random().take(support::key_count()?).collect();
    let gpu = support::device()?;
    let mut buffer = gpu.buffer(&keys)?;
    support::measure(&gpu, keys.len() as f64, "keys", || sort(&gpu, &mut buffer))?;

    let sorted = buffer.to_vec()?;
    support::ensure(sorted.is_sorted(), "the keys are out of order")?;
    support::ensure(fingerprint(&sorted) == fingerprint(&keys), "some keys were lost")?;
    println!("The same keys are now in order");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn sorts_distinct_repeated_and_equal_keys() -> Result {
        [count::SPIRV, scatter::SPIRV].into_iter().for_each(validate);
        let gpu = gpu();
        for len in LENGTHS.into_iter().chain([1_100_000]) {
            for fixed_bits in [0, 0x7FFF_0FFE, u32::MAX] {
                let mut keys: Vec<u32> = support::random().take(len).map(|key| key | fixed_bits).collect();
                let mut buffer = gpu.buffer(&keys)?;
                sort(&gpu, &mut buffer)?;
                keys.sort_unstable();
                assert!(buffer.to_vec()? == keys, "{len} keys with the bits {fixed_bits:#x}");
            }
        }
        Ok(())
    }

    #[test]
    fn the_fingerprint_sees_keys_but_not_their_order() {
        assert_eq!(fingerprint(&[1, 2, 3]), fingerprint(&[3, 1, 2]));
        assert_ne!(fingerprint(&[1, 2, 3]), fingerprint(&[2, 2, 2]));
    }
}
