//! Replaces each key with the sum of those before it: `cargo run --example prefix_sum [KEYS]`.
//!
//! The shaders are in support/scan.rs, because `radix_sort` uses them too.

#[path = "support/scan.rs"]
mod scan;
mod support;

use shader_runtime::prelude::*;
use support::Result;

fn run(gpu: &Device, len: usize) -> Result {
    let keys: Vec<u32> = support::random().take(len).collect();
    let mut sums = gpu.buffer(&keys)?;
    support::measure(gpu, len as f64, "keys", || Ok(scan::scan(gpu, &mut sums)?))?;

    let mut want = 0u32;
    for (i, (got, key)) in sums.to_vec()?.into_iter().zip(keys).enumerate() {
        support::ensure(got == want, format_args!("sum {i} is {got} on the GPU, and {want} on the CPU"))?;
        want = want.wrapping_add(key);
    }
    println!("Every sum is the CPU's");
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
    fn scans_up_to_three_levels_of_tiles() -> Result {
        [scan::total_tiles::SPIRV, scan::scan_tiles::SPIRV].into_iter().for_each(validate);
        let gpu = gpu();
        LENGTHS.into_iter().chain([scan::TILE * scan::TILE + 1]).try_for_each(|len| run(&gpu, len))
    }
}
