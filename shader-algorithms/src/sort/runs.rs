//! One pass of the sort on a device that is a CPU. There, memory costs the same however it is reached, so it is quickest
//! for each invocation to go through a long run of keys by itself.

use shader_runtime::prelude::*;

use super::kernels::{DIGITS, Digit};
use crate::elements;

/// The keys of one invocation. With a power of two, the runs would compete for the same lines of a cache.
pub const RUN: u32 = 2000;

fn indices(run: u32, keys: &[u32], key_words: u32) -> core::ops::Range<u32> {
    run * RUN..(run * RUN + RUN).min(keys.len() as u32 / key_words)
}

/// `counts` has all the runs' counts of digit 0, then all those of digit 1, and so on.
#[shader(compute, workgroup_size(16))]
pub fn count_in_runs(
    #[builtin(global_invocation_id)] id: UVec3,
    #[spec] key_words: u32,
    digit: Digit,
    keys: &[u32],
    counts: &mut [u32],
) {
    let runs = counts.len() as u32 / DIGITS;
    if id.x >= runs {
        return;
    }
    let mut own = [0u32; DIGITS as usize];
    for index in indices(id.x, keys, key_words) {
        let count = &mut own[digit.at(keys, key_words, index) as usize];
        *count = count.wrapping_add(1);
    }
    for digit in 0..DIGITS {
        counts[(digit * runs + id.x) as usize] = own[digit as usize];
    }
}

/// `places` has the scanned counts. A key is `key_words` words, and a value `value_units` units.
///
/// # Safety
///
/// `places` must have an element for each digit of each run, and both buffers of a pair the same length, with room for a
/// value for each key.
#[shader(compute, workgroup_size(16), instances(u32, u8), unsafe(bounds = "unchecked"))]
pub fn move_in_runs<U: Copy>(
    #[builtin(global_invocation_id)] id: UVec3,
    #[spec] key_words: u32,
    #[spec] value_units: u32,
    digit: Digit,
    places: &[u32],
    (keys, moved_keys): (&[u32], &mut [u32]),
    (values, moved_values): (Option<&[U]>, Option<&mut [U]>),
) {
    let runs = places.len() as u32 / DIGITS;
    if id.x >= runs {
        return;
    }
    let mut own = [0; DIGITS as usize];
    for digit in 0..DIGITS {
        own[digit as usize] = places[(digit * runs + id.x) as usize];
    }
    let (values, moved_values) = (values.unwrap_or_default(), moved_values.unwrap_or_default());
    for source in indices(id.x, keys, key_words) {
        let next = &mut own[digit.at(keys, key_words, source) as usize];
        let target = core::mem::replace(next, next.wrapping_add(1));
        // The places are wrong if an earlier panic has stopped the scan.
        if target < keys.len() as u32 / key_words {
            elements::copy(key_words, (keys, source), (moved_keys, target));
            elements::copy(value_units, (values, source), (moved_values, target));
        }
    }
}
