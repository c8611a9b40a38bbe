use std::cmp::Ordering;

use shader_algorithms::{self as algorithms, Key};
use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Simulator};

use crate::support::gpu;
use crate::{Outcome, assert_refused, everywhere, random};

fn check<K: Key + Copy, V: DeviceCopy + Copy + PartialEq>(
    gpu: &Device,
    keys: impl IntoIterator<Item = K>,
    compare: fn(&K, &K) -> Ordering,
    value: fn(usize) -> V,
) -> Outcome {
    let mut pairs: Vec<_> = keys.into_iter().enumerate().map(|(index, key)| (key, value(index))).collect();
    let (keys, values): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let (mut keys, mut values) = (gpu.buffer(&keys)?, gpu.buffer(&values)?);
    algorithms::sort_pairs(gpu, &mut keys, &mut values)?;
    pairs.sort_by(|a, b| compare(&a.0, &b.0));
    let mut got = keys.to_vec()?.into_iter().zip(values.to_vec()?).zip(&pairs);
    let wrong = got.position(|((key, value), want)| compare(&key, &want.0).is_ne() || value != want.1);
    assert_eq!(wrong, None, "among {} of `{}`", pairs.len(), std::any::type_name::<(K, V)>());
    Ok(())
}

#[test]
fn equal_keys_keep_their_order() -> Outcome {
    // Few bits differ, and those in every byte.
    everywhere(|gpu, len| {
        check(gpu, random(len).into_iter().map(|bits| bits as u32 & 0x8118_4281), u32::cmp, |at| at as u32)
    })
}

#[test]
fn every_key_has_its_order_and_any_value_follows() -> Outcome {
    let specials = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -f64::NAN, 1e-42, -1e-320];
    // A device that is a CPU takes other kernels for so many keys.
    for (gpu, len) in [(gpu(), 2500), (gpu(), 34_001), (Simulator::new().device()?, 2500)] {
        let bits = || random(len).into_iter();
        check(&gpu, bits().map(|bits| bits as u32), u32::cmp, |at| at as u8)?;
        check(&gpu, bits().map(|bits| bits as i32), i32::cmp, |at| [at as u16; 3])?;
        check(
            &gpu,
            bits().map(|bits| f32::from_bits(bits as u32)).chain(specials.map(|it| it as f32)),
            f32::total_cmp,
            |at| at as u64,
        )?;
        check(&gpu, bits(), u64::cmp, |at| Vec3::splat(at as f32))?;
        check(&gpu, bits().map(|bits| bits as i64 >> (bits & 63)), i64::cmp, |at| at as u32)?;
        check(&gpu, bits().map(f64::from_bits).chain(specials), f64::total_cmp, |at| at % 3 == 0)?;
        for same in [0, u32::MAX] {
            check(&gpu, [same; 4000], u32::cmp, |at| at as u32)?;
        }
    }
    Ok(())
}

#[test]
fn a_part_is_sorted_and_lengths_must_match() -> Outcome {
    let gpu = gpu();
    let mut keys = gpu.buffer(&[9i64, 3, -4, 1, -8])?;
    assert_refused(
        algorithms::sort_pairs(&gpu, &mut keys, &mut gpu.zeros::<u8>(4)?),
        "has 4 elements, and must have 5",
    );
    algorithms::sort(&gpu, keys.slice_mut(1..4))?;
    assert_eq!(keys.to_vec()?, [9, -4, 1, 3, -8]);
    Ok(())
}

#[test]
fn long_runs_have_no_race() -> Outcome {
    check(&Simulator::new().device()?, random(32_001).into_iter().map(|bits| bits as i32), i32::cmp, |at| at as u32)
}
