//! Keeps some of the values, in order. The flags of each tile are counted, and a scan of those counts places the tiles.

use shader_runtime::prelude::*;
use shader_runtime::{BufferSlice, ComputeCall, DeviceCopy, Error, Instance};

use crate::elements::{self, is_words};
use crate::reduce::{ITEMS, TILE, items};
use crate::{LANES, check_len, exclusive_scan, workgroup};

/// Says which `T`s to keep. Its fields go to the device, so it is a `#[shader]` struct.
///
/// [`compile_predicate!`](crate::compile_predicate) makes its kernel:
///
/// ```
/// use shader_algorithms::{self as algorithms, Predicate};
/// use shader_runtime::prelude::*;
///
/// #[shader]
/// struct Above(f32);
///
/// impl Predicate<f32> for Above {
///     fn keeps(&self, value: &f32) -> bool {
///         *value > self.0
///     }
/// }
///
/// algorithms::compile_predicate!(Above, f32);
///
/// # fn main() -> Result<(), shader_runtime::Error> {
/// let gpu = Device::new()?;
/// let values = gpu.buffer(&[0.5, 3.0, 1.0, 2.0])?;
/// assert_eq!(algorithms::filter(&gpu, &values, Above(1.0))?.to_vec()?, [3.0, 2.0]);
/// # Ok(())
/// # }
/// ```
pub trait Predicate<T>: DeviceCopy {
    /// It is called once for each value.
    fn keeps(&self, value: &T) -> bool;
}

/// A [`Predicate`] whose kernel has been compiled for `T`, by [`compile_predicate!`](crate::compile_predicate).
#[diagnostic::on_unimplemented(
    message = "no kernel has been compiled for `{Self}` on `{T}`",
    note = "write `shader_algorithms::compile_predicate!({Self}, {T});`"
)]
pub trait CompiledPredicate<T>: Predicate<T> {
    #[doc(hidden)]
    fn __test<'a>(self, values: BufferSlice<'a, T>, flags: &'a mut Buffer<bool>) -> ComputeCall<'a>;
}

/// Compiles the kernel that filters a type by a [`Predicate`]: `compile_predicate!(Above, f32);`
#[macro_export]
macro_rules! compile_predicate {
    ($predicate:ty, $value:ty $(,)?) => {
        const _: () = {
            #[$crate::__private::shader(instance)]
            type __Test = $crate::__private::test_each<$value, $predicate>;

            impl $crate::CompiledPredicate<$value> for $predicate {
                fn __test<'a>(
                    self,
                    values: $crate::__private::BufferSlice<'a, $value>,
                    flags: &'a mut $crate::__private::Buffer<bool>,
                ) -> $crate::__private::ComputeCall<'a> {
                    __Test::with(self, values, flags)
                }
            }
        };
    };
}

/// Flags the values that a predicate keeps.
#[shader(compute, workgroup_size(LANES), instances())]
pub fn test_each<T, P: Predicate<T>>(predicate: P, #[each] value: &T, #[each] flag: &mut bool) {
    *flag = predicate.keeps(value);
}

/// An invocation's flags of its workgroup's tile, and the index of the first.
fn own_flags(group: UVec3, lane: u32, flags: &[bool]) -> ([bool; ITEMS], usize) {
    let start = group.x as usize * TILE + lane as usize * ITEMS;
    (items(flags, start, false), start)
}

fn count_set(flags: [bool; ITEMS]) -> u32 {
    flags.into_iter().map(u32::from).fold(0, u32::wrapping_add)
}

#[shader(compute, workgroup_size(LANES))]
fn count_flags(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [u32; LANES],
    flags: &[bool],
    counts: &mut [u32],
) {
    let count = workgroup::reduce(shared, lane, count_set(own_flags(group, lane, flags).0), u32::wrapping_add);
    if lane == 0 {
        counts[group.x as usize] = count;
    }
}

/// Each value is `len` units.
#[shader(compute, workgroup_size(LANES), instances(u32, u8))]
fn move_flagged<U: Copy>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [u32; LANES],
    #[spec] len: u32,
    (flags, places): (&[bool], &[u32]),
    values: &[U],
    kept: &mut [U],
) {
    let (own, start) = own_flags(group, lane, flags);
    let (before, _) = workgroup::exclusive_scan(shared, lane, count_set(own), 0, u32::wrapping_add);
    let mut place = places[group.x as usize] + before;
    for (item, is_kept) in own.into_iter().enumerate() {
        if is_kept {
            elements::copy(len, (values, (start + item) as u32), (kept, place));
            place += 1;
        }
    }
}

/// Flags, and where the values that each tile of them keeps go. One more place is the number of all those.
struct Selection<'a> {
    flags: BufferSlice<'a, bool>,
    places: Buffer<u32>,
}

impl<'a> Selection<'a> {
    fn new(gpu: &Device, flags: BufferSlice<'a, bool>) -> Result<Self, Error> {
        let tiles = flags.len().div_ceil(TILE);
        let mut places = gpu.scratch(tiles + 1)?;
        count_flags::dispatch(gpu, tiles * LANES, flags, &mut places)?;
        exclusive_scan(gpu, &mut places)?;
        Ok(Self { flags, places })
    }

    fn count(&self) -> BufferSlice<'_, u32> {
        self.places.slice(self.places.len() - 1..)
    }

    fn apply<T>(&self, gpu: &Device, values: BufferSlice<'_, T>, kept: &mut Buffer<T>) -> Result<(), Error> {
        if is_words::<T>() {
            self.apply_as::<u32, T>(gpu, values, kept)
        } else {
            self.apply_as::<u8, T>(gpu, values, kept)
        }
    }

    fn apply_as<U: Copy + DeviceCopy, T>(
        &self,
        gpu: &Device,
        values: BufferSlice<'_, T>,
        kept: &mut Buffer<T>,
    ) -> Result<(), Error>
    where
        move_flagged<U>: Instance,
    {
        let (grid, len) = ((self.places.len() - 1) * LANES, (size_of::<T>() / size_of::<U>()) as u32);
        move_flagged::<U>::dispatch(gpu, grid, len, (self.flags, &self.places), values.cast(), kept.cast_mut())
    }
}

/// A new buffer of the values whose flags are `true`, in order. This waits for their number.
pub fn compact<'a, T: DeviceCopy>(
    gpu: &Device,
    values: impl Into<BufferSlice<'a, T>>,
    flags: impl Into<BufferSlice<'a, bool>>,
) -> Result<Buffer<T>, Error> {
    let (values, flags) = (values.into(), flags.into());
    check_len("compact", "flags", flags.len(), (values.len(), "one for each value"))?;
    let selection = Selection::new(gpu, flags)?;
    let mut kept = gpu.zeros(selection.count().to_vec()?[0] as usize)?;
    selection.apply(gpu, values, &mut kept)?;
    Ok(kept)
}

/// Queues the copying of the values whose flags are `true` to the start of `kept`, which is as long as `values`, and of
/// their number to the one element of `count`. The rest of `kept` stays as it is.
pub fn compact_into<'a, T: DeviceCopy>(
    gpu: &Device,
    values: impl Into<BufferSlice<'a, T>>,
    flags: impl Into<BufferSlice<'a, bool>>,
    kept: &mut Buffer<T>,
    count: &mut Buffer<u32>,
) -> Result<(), Error> {
    let (values, flags) = (values.into(), flags.into());
    check_len("compact_into", "flags", flags.len(), (values.len(), "one for each value"))?;
    check_outputs("compact_into", values, kept, count)?;
    let selection = Selection::new(gpu, flags)?;
    selection.apply(gpu, values, kept)?;
    count.copy_from(selection.count())
}

fn check_outputs<T>(
    function: &str,
    values: BufferSlice<'_, T>,
    kept: &Buffer<T>,
    count: &Buffer<u32>,
) -> Result<(), Error> {
    check_len(function, "kept", kept.len(), (values.len(), "since all the values may be kept"))?;
    check_len(function, "count", count.len(), (1, "for the number of those kept"))
}

fn flags_by<T>(
    gpu: &Device,
    values: BufferSlice<'_, T>,
    predicate: impl CompiledPredicate<T>,
) -> Result<Buffer<bool>, Error> {
    let mut flags = gpu.scratch(values.len())?;
    gpu.dispatch(values.len(), predicate.__test(values, &mut flags))?;
    Ok(flags)
}

/// As [`compact`], for the values that a predicate keeps.
pub fn filter<'a, T: DeviceCopy>(
    gpu: &Device,
    values: impl Into<BufferSlice<'a, T>>,
    predicate: impl CompiledPredicate<T>,
) -> Result<Buffer<T>, Error> {
    let values = values.into();
    compact(gpu, values, &flags_by(gpu, values, predicate)?)
}

/// As [`compact_into`], for the values that a predicate keeps.
pub fn filter_into<'a, T: DeviceCopy>(
    gpu: &Device,
    values: impl Into<BufferSlice<'a, T>>,
    predicate: impl CompiledPredicate<T>,
    kept: &mut Buffer<T>,
    count: &mut Buffer<u32>,
) -> Result<(), Error> {
    let values = values.into();
    check_outputs("filter_into", values, kept, count)?;
    compact_into(gpu, values, &flags_by(gpu, values, predicate)?, kept, count)
}
