//! Scans. The spans are reduced, their totals are scanned, and each span is then scanned from its start.
//!
//! That reads the values twice. A single pass would have a workgroup wait for another, which hangs some GPUs, or read
//! values that another is overwriting. It would also add floats in an order that changes from run to run.

use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Error};

use crate::reduce::{ITEMS, Spans, TILE, items, totals};
use crate::{CompiledOperation, LANES, Operation, Sum, workgroup};

/// Each workgroup scans so many tiles, which follow what `starts` has for it.
#[shader(compute, workgroup_size(LANES), instances())]
pub fn scan_spans<T: Copy, O: Operation<T>>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [T; LANES],
    tiles: u32,
    #[spec] inclusive: bool,
    starts: Option<&[T]>,
    values: &mut [T],
) {
    let mut carry = starts.filter(|_| group.x > 0).map_or(O::__PADDING, |starts| starts[group.x as usize]);
    for tile in 0..tiles {
        let start = (group.x * tiles + tile) as usize * TILE + lane as usize * ITEMS;
        let mut own = items(values, start, O::__PADDING);
        let total = own.into_iter().fold(O::__PADDING, O::combine);
        let (before, all) = workgroup::exclusive_scan(shared, lane, total, O::__PADDING, O::combine);
        let mut running = O::combine(carry, before);
        carry = O::combine(carry, all);
        for item in &mut own {
            let next = O::combine(running, *item);
            *item = if inclusive { next } else { running };
            running = next;
        }
        if !inclusive && start == 0 {
            own[0] = O::IDENTITY;
        }
        put_items(values, start, own);
    }
}

/// Writes those that lie before the end of `values`.
fn put_items<T: Copy>(values: &mut [T], start: usize, items: [T; ITEMS]) {
    if let Some(all) = values.get_mut(start..start + ITEMS) {
        (0..ITEMS).for_each(|item| all[item] = items[item]);
        return;
    }
    for (item, value) in items.into_iter().enumerate() {
        if let Some(place) = values.get_mut(start + item) {
            *place = value;
        }
    }
}

fn scan<T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    inclusive: bool,
    values: &mut Buffer<T>,
) -> Result<(), Error> {
    let spans = Spans::of(values.len());
    let mut starts = None;
    if spans.count > 1 {
        scan::<T, O>(gpu, false, starts.insert(totals::<T, O>(gpu, spans, values.slice(..))?))?;
    }
    gpu.dispatch(spans.grid(), O::__scan(spans.tiles, inclusive, starts.as_ref(), values))
}

/// Queues the replacing of each value by the [`Sum`] of itself and all before it.
pub fn inclusive_scan<T: DeviceCopy>(gpu: &Device, values: &mut Buffer<T>) -> Result<(), Error>
where
    Sum: CompiledOperation<T>,
{
    inclusive_scan_by(gpu, Sum, values)
}

/// Queues the replacing of each value by the [`Sum`] of all before it. The first becomes zero.
pub fn exclusive_scan<T: DeviceCopy>(gpu: &Device, values: &mut Buffer<T>) -> Result<(), Error>
where
    Sum: CompiledOperation<T>,
{
    exclusive_scan_by(gpu, Sum, values)
}

/// As [`inclusive_scan`], by any operation.
pub fn inclusive_scan_by<T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    _: O,
    values: &mut Buffer<T>,
) -> Result<(), Error> {
    scan::<T, O>(gpu, true, values)
}

/// As [`exclusive_scan`], by any operation. The first value becomes its identity.
pub fn exclusive_scan_by<T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    _: O,
    values: &mut Buffer<T>,
) -> Result<(), Error> {
    scan::<T, O>(gpu, false, values)
}
