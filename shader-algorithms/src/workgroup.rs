//! Reductions, scans and sorts across one workgroup, to call inside a kernel.
//!
//! Each takes one value from each invocation, in the order of `local_invocation_index`, which is passed as `lane`. It
//! works in a `#[workgroup]` array with one element for each invocation, and has barriers, so the whole workgroup must
//! call it. The array is free for other use afterwards.
//!
//! ```
//! use shader_algorithms::workgroup;
//! use shader_runtime::prelude::*;
//!
//! /// Divides each row of 64 by its greatest number.
//! #[shader(compute, workgroup_size(64))]
//! fn normalize(
//!     #[builtin(local_invocation_index)] lane: u32,
//!     #[workgroup] shared: &mut [f32; 64],
//!     #[each] value: &mut f32,
//! ) {
//!     *value /= workgroup::reduce(shared, lane, *value, f32::max);
//! }
//!
//! # fn main() -> Result<(), shader_runtime::Error> {
//! let gpu = Device::new()?;
//! let mut values = gpu.buffer(&[[1.0, 4.0]; 32].concat())?;
//! normalize::dispatch(&gpu, 64, &mut values)?;
//! assert_eq!(values.to_vec()?[..2], [0.25, 1.0]);
//! # Ok(())
//! # }
//! ```

use core::cmp::Ordering;

use shader_runtime::gpu::{workgroup_barrier, workgroup_size};

/// All the values combined, which every invocation gets. `combine` must be associative, and need not be commutative.
pub fn reduce<T: Copy, const N: usize>(shared: &mut [T; N], lane: u32, value: T, combine: impl Fn(T, T) -> T) -> T {
    scan_runs(shared, lane, value, &combine);
    let total = shared[N - 1];
    workgroup_barrier();
    total
}

/// The values up to and including this invocation's, combined.
pub fn inclusive_scan<T: Copy, const N: usize>(
    shared: &mut [T; N],
    lane: u32,
    value: T,
    combine: impl Fn(T, T) -> T,
) -> T {
    scan_runs(shared, lane, value, &combine);
    let through = prefix(shared, lane, &combine);
    workgroup_barrier();
    through
}

/// The values before this invocation's, combined, and all of them. The first invocation gets `identity`.
pub fn exclusive_scan<T: Copy, const N: usize>(
    shared: &mut [T; N],
    lane: u32,
    value: T,
    identity: T,
    combine: impl Fn(T, T) -> T,
) -> (T, T) {
    scan_runs(shared, lane, value, &combine);
    let before = if lane == 0 { identity } else { prefix(shared, lane - 1, &combine) };
    let total = shared[N - 1];
    workgroup_barrier();
    (before, total)
}

/// The value that comes at this invocation's place when all are sorted. Equal values keep their order.
pub fn sort<T: Copy + Ord, const N: usize>(shared: &mut [T; N], lane: u32, value: T) -> T {
    sort_by(shared, lane, value, T::cmp)
}

/// The same by a comparison, which must be a total order, such as `f32::total_cmp`.
pub fn sort_by<T: Copy, const N: usize>(
    shared: &mut [T; N],
    lane: u32,
    mut value: T,
    compare: impl Fn(&T, &T) -> Ordering,
) -> T {
    share(shared, lane, value);
    let len = N as u32;
    // This is a merge sort. A value's new place is its place in its own run, plus what precedes it in the other.
    for round in 0..len.next_power_of_two().ilog2() {
        let run = 1 << round;
        let (start, is_left) = (lane & !(2 * run - 1), lane & run == 0);
        let other = if is_left { start + run } else { start };
        let mut ahead = 0;
        for bit in (0..round + 1).rev() {
            let tried = ahead + (1 << bit);
            if tried <= run && other + tried <= len {
                let order = compare(&shared[(other + tried - 1) as usize], &value);
                if order.is_lt() || order.is_eq() && !is_left {
                    ahead = tried;
                }
            }
        }
        workgroup_barrier();
        shared[(start + (lane & (run - 1)) + ahead) as usize] = value;
        workgroup_barrier();
        value = shared[lane as usize];
    }
    workgroup_barrier();
    value
}

/// Puts each invocation's value in its place, for all to see.
fn share<T, const N: usize>(shared: &mut [T; N], lane: u32, value: T) {
    let invocations = workgroup_size().element_product();
    assert!(invocations as usize == N, "the workgroup has {invocations} invocations, and its array {N} elements");
    shared[lane as usize] = value;
    workgroup_barrier();
}

/// The length of a run: about the root of the array's. It is odd, so that the runs start in different banks of memory.
fn run_len(len: usize) -> u32 {
    1 << (len as u32).ilog2().div_ceil(2) | 1
}

/// Scans each run of the values by itself, and then the ends of the runs. With runs of 3, `[1, 1, 1, 1, 1, 1, 1, 1]`
/// becomes `[1, 2, 3, 1, 2, 6, 1, 8]`.
fn scan_runs<T: Copy, const N: usize>(shared: &mut [T; N], lane: u32, value: T, combine: &impl Fn(T, T) -> T) {
    share(shared, lane, value);
    let (len, run) = (N as u32, run_len(N));
    let runs = len.div_ceil(run);
    if lane < runs {
        let start = lane * run;
        let mut total = shared[start as usize];
        for step in 1..run {
            if let Some(value) = shared.get_mut((start + step) as usize) {
                total = combine(total, *value);
                *value = total;
            }
        }
    }
    workgroup_barrier();
    if lane == 0 {
        let mut total = shared[(run.min(len) - 1) as usize];
        for count in 2..runs + 1 {
            let end = &mut shared[((count * run).min(len) - 1) as usize];
            total = combine(total, *end);
            *end = total;
        }
    }
    workgroup_barrier();
}

/// The values up to and including the one at `index`, from what [`scan_runs`] has left.
fn prefix<T: Copy, const N: usize>(shared: &[T; N], index: u32, combine: &impl Fn(T, T) -> T) -> T {
    let (own, run) = (shared[index as usize], run_len(N));
    let is_an_end = index % run == run - 1 || index as usize == N - 1;
    if index < run || is_an_end { own } else { combine(shared[(index / run * run - 1) as usize], own) }
}
