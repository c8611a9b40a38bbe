//! Counts keys into 256 bins with atomics: `cargo run --example histogram [KEYS]`.

mod support;

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::prelude::*;
use support::Result;

const BINS: usize = 256;
const GROUP: usize = 128;
const KEYS_PER_LANE: usize = 64;

/// The mean of a key's bytes, so that random keys make a bell curve.
fn bin_of(key: u32) -> usize {
    let pairs = (key & 0x00FF_00FF) + ((key >> 8) & 0x00FF_00FF);
    ((pairs & 0xFFFF) + (pairs >> 16)) as usize / 4
}

/// Each workgroup counts in its own memory first, where atomics are cheap and few invocations compete.
#[shader(compute, workgroup_size(GROUP))]
fn histogram(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(num_workgroups)] groups: UVec3,
    #[workgroup] local: &[AtomicU32; BINS],
    keys: &[u32],
    bins: &[AtomicU32],
) {
    for i in (id.x as usize..keys.len()).step_by(groups.x as usize * GROUP) {
        local[bin_of(keys[i])].fetch_add(1, Ordering::Relaxed);
    }
    workgroup_barrier();
    for bin in (id.x as usize % GROUP..BINS).step_by(GROUP) {
        bins[bin].fetch_add(local[bin].load(Ordering::Relaxed), Ordering::Relaxed);
    }
}

fn run(gpu: &Device, len: usize) -> Result<Vec<u32>> {
    let keys: Vec<u32> = support::random().take(len).collect();
    let (gpu_keys, mut bins) = (gpu.buffer(&keys)?, gpu.zeros(BINS)?);
    support::measure(gpu, len as f64, "keys", || {
        Ok(histogram::dispatch(gpu, len.div_ceil(KEYS_PER_LANE), &gpu_keys, &mut bins)?)
    })?;

    let mut want = vec![0; BINS];
    keys.into_iter().for_each(|key| want[bin_of(key)] += 1);
    support::ensure(bins.to_vec()? == want, "the GPU and the CPU disagree")?;
    println!("Every bin has the CPU's count");
    Ok(want)
}

fn main() -> Result {
    let len = support::key_count()?;
    for (row, bins) in run(&support::device()?, len)?.chunks(16).enumerate() {
        let count = bins.iter().sum::<u32>() as usize;
        println!("{:3} {count:9} {}", row * 16, "#".repeat((count as f64 * 300.0 / len.max(1000) as f64) as usize));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::support::testing::*;
    use super::*;

    #[test]
    fn counts_every_key_once() -> Result {
        validate(histogram::SPIRV);
        let gpu = gpu();
        for len in LENGTHS {
            assert_eq!(run(&gpu, len)?.iter().sum::<u32>() as usize, len);
        }
        Ok(())
    }
}
