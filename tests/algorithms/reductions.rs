use std::fmt::Debug;

use shader_algorithms::{self as algorithms, CompiledOperation, Max, Min, Operation, Sum};
use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Simulator, testing};

use crate::support::gpu;
use crate::{Outcome, assert_refused, everywhere, random};

/// `x * .0 + .1`. Composing two depends on their order.
#[shader]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Map(u32, u32);

#[derive(Clone, Copy)]
struct Compose;

impl Operation<Map> for Compose {
    const IDENTITY: Map = Map(1, 0);

    fn combine(first: Map, then: Map) -> Map {
        Map(first.0.wrapping_mul(then.0), first.1.wrapping_mul(then.0).wrapping_add(then.1))
    }
}

algorithms::compile_operation!(Compose, Map);

fn check<T, O>(gpu: &Device, operation: O, values: &[T]) -> Outcome
where
    T: Copy + DeviceCopy + PartialEq + Debug,
    O: Copy + CompiledOperation<T>,
{
    let mut prefixes = vec![O::IDENTITY];
    values.iter().for_each(|value| prefixes.push(O::combine(prefixes[prefixes.len() - 1], *value)));
    // One element on each side shows that a part is all that changes.
    let (padded, part) = ([&[O::IDENTITY], values, &[O::IDENTITY]].concat(), 1..values.len() + 1);
    let mut buffer = gpu.buffer(&padded)?;
    assert_eq!(algorithms::reduce(gpu, operation, buffer.slice(part.clone()))?, prefixes[values.len()]);
    algorithms::inclusive_scan_by(gpu, operation, buffer.slice_mut(part.clone()))?;
    assert!(buffer.to_vec()? == [&prefixes[..], &[O::IDENTITY]].concat(), "an inclusive scan of {}", values.len());
    buffer.write(&padded)?;
    algorithms::exclusive_scan_by(gpu, operation, buffer.slice_mut(part.clone()))?;
    assert!(buffer.slice(part).to_vec()? == prefixes[..values.len()], "an exclusive scan of {}", values.len());
    Ok(())
}

fn check_all<T: Copy + DeviceCopy + PartialEq + Debug>(gpu: &Device, len: usize, make: fn(u64) -> T) -> Outcome
where
    Sum: CompiledOperation<T>,
    Min: CompiledOperation<T>,
    Max: CompiledOperation<T>,
{
    let values: Vec<_> = random(len).into_iter().map(make).collect();
    check(gpu, Sum, &values)?;
    check(gpu, Min, &values)?;
    check(gpu, Max, &values)
}

#[test]
fn words_are_reduced_and_scanned() -> Outcome {
    everywhere(|gpu, len| check_all(gpu, len, |bits| bits as u32))
}

#[test]
fn an_operation_of_the_users_keeps_its_order() -> Outcome {
    let maps = |len| Vec::from_iter(random(len).into_iter().map(|bits| Map(bits as u32 | 1, (bits >> 32) as u32)));
    everywhere(|gpu, len| check(gpu, Compose, &maps(len)))?;
    // Here a workgroup takes several tiles.
    check(&gpu(), Compose, &maps((1 << 21) + 5))
}

#[test]
fn every_number_is_reduced_and_scanned() -> Outcome {
    for gpu in [gpu(), Simulator::new().smallest_limits().device()?] {
        check_all(&gpu, 3000, |bits| bits as i32)?;
        check_all(&gpu, 3000, |bits| bits)?;
        check_all(&gpu, 3000, |bits| bits as i64)?;
        // Sums of these are exact.
        check_all(&gpu, 3000, |bits| f32::from(bits as i8))?;
        crate::support::ran(&gpu, check_all(&gpu, 3000, |bits| f64::from(bits as i32)));
    }
    Ok(())
}

#[test]
fn the_plain_functions_and_their_errors() -> Outcome {
    let gpu = gpu();
    let (mut values, empty) = (gpu.buffer(&[2.0, f32::NAN, -1.0, 5.0])?, gpu.zeros::<i32>(0)?);
    assert_eq!((algorithms::min(&gpu, &values)?, algorithms::max(&gpu, &values)?), (Some(-1.0), Some(5.0)));
    assert_eq!((algorithms::sum(&gpu, &empty)?, algorithms::min(&gpu, &empty)?), (0, None));
    let nans = gpu.buffer(&[f32::NAN; 3000])?;
    assert!([algorithms::min(&gpu, &nans)?, algorithms::max(&gpu, &nans)?].iter().all(|it| it.unwrap().is_nan()));
    assert_eq!(algorithms::reduce(&gpu, Min, nans.slice(..0))?, f32::INFINITY);
    let mut least = gpu.buffer(&[f32::NAN; 3000])?;
    algorithms::inclusive_scan_by(&gpu, Min, &mut least)?;
    assert!(least.to_vec()?.iter().all(|it| it.is_nan()));
    let (first, rest) = values.split_at_mut(2);
    assert_refused(
        algorithms::reduce_into(&gpu, Sum, &rest, first),
        "`result` of `reduce_into` has 2 elements, and must have 1",
    );
    algorithms::reduce_into(&gpu, Sum, &rest, first.slice_mut(1..))?;
    algorithms::exclusive_scan(&gpu, &mut values)?;
    assert_eq!(values.to_vec()?, [0.0, 2.0, 6.0, 5.0]);
    Ok(())
}

#[test]
fn scratch_memory_is_reused() -> Outcome {
    let gpu = testing::Options::default().open();
    let [mut keys, mut values] = [(); 2].map(|()| gpu.zeros::<u32>(1 << 17).unwrap());
    algorithms::sort_pairs(&gpu, &mut keys, &mut values)?;
    let after_one = testing::allocated_bytes(&gpu);
    // Each needs 1 MiB, and none is waited for.
    (0..4).try_for_each(|_| algorithms::sort_pairs(&gpu, &mut keys, &mut values))?;
    assert!(testing::allocated_bytes(&gpu) < after_one + (1 << 20));
    gpu.finish()
}
