//! Reductions. Each workgroup reduces a span of the values, and one more then reduces their totals.

use shader_runtime::prelude::*;
use shader_runtime::{BufferSlice, DeviceCopy, Error};

use crate::{CompiledOperation, LANES, Max, Min, Operation, Sum, check_len, workgroup};

/// The values that an invocation takes from one tile.
pub(crate) const ITEMS: usize = 8;
pub(crate) const TILE: usize = LANES * ITEMS;
/// So many fill a large GPU, and one workgroup is soon done with their totals.
const MAX_SPANS: usize = 2 * TILE;

/// How values are shared out: a span of whole tiles for each workgroup.
#[derive(Clone, Copy)]
pub(crate) struct Spans {
    pub count: usize,
    pub tiles: u32,
}

impl Spans {
    pub fn of(len: usize) -> Self {
        let all = len.div_ceil(TILE).max(1);
        // A few tiles are done sooner by one workgroup than by another dispatch.
        let tiles = if len <= MAX_SPANS { all } else { all.div_ceil(MAX_SPANS) };
        Self { count: all.div_ceil(tiles), tiles: tiles as u32 }
    }

    pub fn grid(self) -> usize {
        self.count * LANES
    }
}

/// The values from `start` on, with `padding` past their end.
pub(crate) fn items<T: Copy>(values: &[T], start: usize, padding: T) -> [T; ITEMS] {
    // Where one test covers them all, the driver can merge the loads.
    match values.get(start..start + ITEMS) {
        Some(all) => core::array::from_fn(|item| all[item]),
        None => core::array::from_fn(|item| values.get(start + item).copied().unwrap_or(padding)),
    }
}

/// Gives each workgroup's total of so many tiles.
#[shader(compute, workgroup_size(LANES), instances())]
pub fn reduce_spans<T: Copy, O: Operation<T>>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [T; LANES],
    tiles: u32,
    values: &[T],
    totals: &mut [T],
) {
    let mut total = if values.is_empty() { O::IDENTITY } else { O::__PADDING };
    for tile in 0..tiles {
        let start = (group.x * tiles + tile) as usize * TILE + lane as usize * ITEMS;
        let mut own = items(values, start, O::__PADDING).into_iter().fold(O::__PADDING, O::combine);
        if !O::IS_COMMUTATIVE {
            own = workgroup::reduce(shared, lane, own, O::combine);
        }
        total = O::combine(total, own);
    }
    if O::IS_COMMUTATIVE {
        total = workgroup::reduce(shared, lane, total, O::combine);
    }
    if lane == 0 {
        totals[group.x as usize] = total;
    }
}

/// The total of each span.
pub(crate) fn totals<T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    spans: Spans,
    values: BufferSlice<'_, T>,
) -> Result<Buffer<T>, Error> {
    let mut totals = gpu.scratch(spans.count)?;
    gpu.dispatch(spans.grid(), O::__reduce(spans.tiles, values, &mut totals))?;
    Ok(totals)
}

/// Queues the combining of all the values, in order, into the one element of `result`. No values give the identity.
pub fn reduce_into<'a, T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    _: O,
    values: impl Into<BufferSlice<'a, T>>,
    result: &mut Buffer<T>,
) -> Result<(), Error> {
    check_len("reduce_into", "result", result.len(), (1, "for the total"))?;
    let values = values.into();
    let spans = Spans::of(values.len());
    if spans.count == 1 {
        return gpu.dispatch(spans.grid(), O::__reduce(spans.tiles, values, result));
    }
    let totals = totals::<T, O>(gpu, spans, values)?;
    gpu.dispatch(LANES, O::__reduce(Spans::of(totals.len()).tiles, totals.slice(..), result))
}

/// All the values combined, in order, or the identity if there are none.
pub fn reduce<'a, T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    operation: O,
    values: impl Into<BufferSlice<'a, T>>,
) -> Result<T, Error> {
    let mut result = gpu.scratch(1)?;
    reduce_into(gpu, operation, values, &mut result)?;
    Ok(result.to_vec()?.remove(0))
}

/// The values' [`Sum`], in which integers wrap.
pub fn sum<'a, T: DeviceCopy>(gpu: &Device, values: impl Into<BufferSlice<'a, T>>) -> Result<T, Error>
where
    Sum: CompiledOperation<T>,
{
    reduce(gpu, Sum, values)
}

/// The least of the values by [`Min`], unless there are none.
pub fn min<'a, T: DeviceCopy>(gpu: &Device, values: impl Into<BufferSlice<'a, T>>) -> Result<Option<T>, Error>
where
    Min: CompiledOperation<T>,
{
    reduce_any(gpu, Min, values.into())
}

/// The greatest of the values by [`Max`], unless there are none.
pub fn max<'a, T: DeviceCopy>(gpu: &Device, values: impl Into<BufferSlice<'a, T>>) -> Result<Option<T>, Error>
where
    Max: CompiledOperation<T>,
{
    reduce_any(gpu, Max, values.into())
}

fn reduce_any<T: DeviceCopy, O: CompiledOperation<T>>(
    gpu: &Device,
    operation: O,
    values: BufferSlice<'_, T>,
) -> Result<Option<T>, Error> {
    (!values.is_empty()).then(|| reduce(gpu, operation, values)).transpose()
}
