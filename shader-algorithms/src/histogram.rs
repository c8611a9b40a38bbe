//! Counts how often each number occurs.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shader_runtime::prelude::*;
use shader_runtime::{BufferSlice, ComputeCall, DeviceCopy, Error};

use crate::LANES;
use crate::sealed::Sealed;

/// A workgroup counts the first bins in its own memory, and adds those counts to the buffer when it ends.
const LOCAL_BINS: usize = 2048;
/// The fewest values for each invocation, which make that worth it.
const MIN_ROUNDS: usize = 32;
const MAX_WORKGROUPS: usize = 2048;

/// The index of a bin: a `u8`, a `u16` or a `u32`.
pub trait BinIndex: DeviceCopy + Sealed {
    #[doc(hidden)]
    fn __count<'a>(rounds: u32, indices: BufferSlice<'a, Self>, bins: &'a mut Buffer<u32>) -> ComputeCall<'a>;
}

macro_rules! bin_indices {
    ($($index:ident)*) => {$(
        impl BinIndex for $index {
            fn __count<'a>(rounds: u32, indices: BufferSlice<'a, Self>, bins: &'a mut Buffer<u32>) -> ComputeCall<'a> {
                count_bins::<Self>::with(rounds, indices, bins)
            }
        }
    )*};
}

bin_indices!(u8 u16 u32);

#[shader(compute, workgroup_size(LANES), instances(u8, u16, u32))]
fn count_bins<I: Copy + Into<u32>>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] local: &[AtomicU32; LOCAL_BINS],
    rounds: u32,
    indices: &[I],
    bins: &[AtomicU32],
) {
    for round in 0..rounds {
        let Some(&index) = indices.get((group.x * rounds + round) as usize * LANES + lane as usize) else { break };
        let index = index.into() as usize;
        if let Some(bin) = local.get(index) {
            bin.fetch_add(1, Relaxed);
        } else if let Some(bin) = bins.get(index) {
            bin.fetch_add(1, Relaxed);
        }
    }
    workgroup_barrier();
    for index in (lane as usize..LOCAL_BINS.min(bins.len())).step_by(LANES) {
        let count = local[index].load(Relaxed);
        if count > 0 {
            bins[index].fetch_add(count, Relaxed);
        }
    }
}

/// Queues the setting of each `bins[i]` to the number of times that `i` is among the indices. An index past the last bin
/// is not counted, which is how to leave a value out.
pub fn histogram<'a, I: BinIndex>(
    gpu: &Device,
    indices: impl Into<BufferSlice<'a, I>>,
    bins: &mut Buffer<u32>,
) -> Result<(), Error> {
    let indices = indices.into();
    let rounds = indices.len().div_ceil(MAX_WORKGROUPS * LANES).max(MIN_ROUNDS);
    // An empty grid has the arguments checked, so that an error leaves the bins as they are.
    gpu.dispatch(0, I::__count(0, indices, bins))?;
    bins.fill(0)?;
    gpu.dispatch(indices.len().div_ceil(rounds * LANES) * LANES, I::__count(rounds as u32, indices, bins))
}
