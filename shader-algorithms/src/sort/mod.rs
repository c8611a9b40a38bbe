//! A stable radix sort, a byte at a time from the lowest.
//!
//! Each pass counts the digits of each tile, scans those counts to place the tiles' runs, and moves the elements there.
//! Keys are handled as words, so a device needs no 64-bit numbers to sort them.

mod kernels;
mod runs;

use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, DeviceKind, Error, Instance};

use self::kernels::{DIGITS, Digit, Encoding, TILE, count_digits, move_by_digit};
use self::runs::{RUN, count_in_runs, move_in_runs};
use crate::elements::is_words;
use crate::sealed::Sealed;
use crate::{LANES, check_len, exclusive_scan};

/// What can be sorted: `u32`, `i32`, `f32`, `u64`, `i64` and `f64`.
///
/// Floats are ordered as by `total_cmp`: `-0.0` comes before `0.0`, and a NaN at the end that its sign gives it.
pub trait Key: DeviceCopy + Sealed {
    #[doc(hidden)]
    const __ENCODING: Encoding;
}

macro_rules! keys {
    ($($encoding:ident: $($key:ident)*;)*) => {$($(
        impl Key for $key {
            const __ENCODING: Encoding = Encoding::$encoding;
        }
    )*)*};
}

keys!(Unsigned: u32 u64; Signed: i32 i64; Float: f32 f64;);

/// Queues the sorting of the keys, from the least.
pub fn sort<K: Key>(gpu: &Device, keys: &mut Buffer<K>) -> Result<(), Error> {
    sort_units::<K, u32>(gpu, keys, None)
}

/// Queues the sorting of the keys, and moves each value along with its key. Equal keys keep their order.
pub fn sort_pairs<K: Key, V: DeviceCopy>(
    gpu: &Device,
    keys: &mut Buffer<K>,
    values: &mut Buffer<V>,
) -> Result<(), Error> {
    check_len("sort_pairs", "values", values.len(), (keys.len(), "one for each key"))?;
    if is_words::<V>() {
        sort_units(gpu, keys, Some(values.cast_mut::<u32>()))
    } else {
        sort_units(gpu, keys, Some(values.cast_mut::<u8>()))
    }
}

/// `values` has as many units for each key.
fn sort_units<K: Key, U: Copy + DeviceCopy>(
    gpu: &Device,
    keys: &mut Buffer<K>,
    values: Option<&mut Buffer<U>>,
) -> Result<(), Error>
where
    move_by_digit<U>: Instance,
    move_in_runs<U>: Instance,
{
    let (len, key_words) = (keys.len(), (size_of::<K>() / 4) as u32);
    let value_units = values.as_ref().map_or(0, |values| values.len() / len.max(1)) as u32;
    // Fewer runs would leave a CPU's lanes idle.
    let is_in_runs = gpu.info().kind == DeviceKind::Cpu && len >= 16 * RUN as usize;
    let tiles = len.div_ceil(if is_in_runs { RUN } else { TILE } as usize);
    let mut places = gpu.scratch(tiles * DIGITS as usize)?;
    let mut spare_keys = gpu.scratch(len * key_words as usize)?;
    let mut spare_values = values.as_ref().map(|values| gpu.scratch(values.len())).transpose()?;
    let (mut from, mut to) = ((keys.cast_mut::<u32>(), values), (&mut spare_keys, spare_values.as_mut()));
    // The passes are even in number, so the last one ends in the caller's buffers.
    for byte in 0..4 * key_words {
        let (grid, digit) = (tiles * LANES, Digit::of(K::__ENCODING, key_words, byte));
        match is_in_runs {
            true => count_in_runs::dispatch(gpu, tiles, key_words, digit, &*from.0, &mut places)?,
            false => count_digits::dispatch(gpu, grid, key_words, digit, &*from.0, &mut places)?,
        }
        exclusive_scan(gpu, &mut places)?;
        let (keys, values) = ((&*from.0, &mut *to.0), (from.1.as_deref(), to.1.as_deref_mut()));
        // SAFETY: the buffers are as long as the kernel asks. It checks each place that it reads from `places`.
        unsafe {
            match is_in_runs {
                true => move_in_runs::<U>::dispatch(gpu, tiles, key_words, value_units, digit, &places, keys, values)?,
                false => move_by_digit::<U>::dispatch(gpu, grid, key_words, value_units, digit, &places, keys, values)?,
            }
        }
        std::mem::swap(&mut from, &mut to);
    }
    Ok(())
}
