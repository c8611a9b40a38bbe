//! Adds up keys within subgroups, then workgroups, then the grid: `cargo run --example reduction [KEYS]`.

mod support;

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::prelude::*;
use support::Result;

const GROUP: usize = 128;
/// The keys that one workgroup takes.
const TILE: usize = GROUP * 32;

#[shader(compute, workgroup_size(GROUP))]
fn sum(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] group_total: &[AtomicU32; 1],
    keys: &[u32],
    total: &[AtomicU32],
) {
    // Neighbouring invocations read neighbouring keys, which a GPU fetches together.
    let start = group.x as usize * TILE;
    let mine = (start + lane as usize..keys.len().min(start + TILE)).step_by(GROUP);
    let subgroup_total = subgroup_add(mine.fold(0u32, |sum, i| sum.wrapping_add(keys[i])));
    if subgroup_elect() {
        group_total[0].fetch_add(subgroup_total, Ordering::Relaxed);
    }
    workgroup_barrier();
    if lane == 0 {
        total[0].fetch_add(group_total[0].load(Ordering::Relaxed), Ordering::Relaxed);
    }
}

fn run(gpu: &Device, len: usize) -> Result {
    let keys: Vec<u32> = support::random().take(len).collect();
    let (gpu_keys, mut total) = (gpu.buffer(&keys)?, gpu.zeros(1)?);
    support::measure(gpu, len as f64, "keys", || {
        Ok(sum::dispatch(gpu, len.div_ceil(TILE) * GROUP, &gpu_keys, &mut total)?)
    })?;

    let (got, want) = (total.to_vec()?[0], keys.into_iter().fold(0, u32::wrapping_add));
    support::ensure(got == want, format_args!("the GPU's sum is {got}, and the CPU's is {want}"))?;
    println!("The sum wraps to {got}, as on the CPU");
    Ok(())
}

fn main() -> Result {
    let len = support::key_count()?;
    run(&support::device()?, len)
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn sums_any_number_of_keys() -> Result {
        validate(sum::SPIRV);
        let gpu = gpu();
        LENGTHS.into_iter().try_for_each(|len| run(&gpu, len))
    }
}
