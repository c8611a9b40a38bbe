//! Swaps and assignments through `slice_mut`.

use std::mem::{replace, swap};

use shader_runtime::__private::Arg;
use shader_runtime::prelude::*;
use shader_runtime::testing::{self, Options};

use crate::support::*;

#[test]
fn a_part_takes_turns_with_a_spare_buffer() -> Test {
    for gpu in testing::devices() {
        for rounds in 0..4 {
            let (mut data, mut spare) = (gpu.buffer(&[7, 1, 2, 7])?, gpu.zeros(2)?);
            let part = data.slice_mut(1..3);
            for _ in 0..rounds {
                spare.fill(0)?;
                saxpy(&gpu, 10, &*part, &mut spare)?;
                swap(part, &mut spare);
            }
            spare.fill(99)?;
            let scale = 10u32.pow(rounds);
            assert_eq!(data.to_vec()?, [7, scale, 2 * scale, 7]);
            data.fill(5)?;
            assert_eq!(spare.to_vec()?, [99; 2]);
        }
    }
    Ok(())
}

#[test]
fn an_assignment_replaces_the_elements_in_place() -> Test {
    let gpu = testing::device();
    let mut data = gpu.buffer(&[1u8, 2, 3, 4])?;
    let handle = data.raw().buffer;
    *data.slice_mut(1..3) = gpu.buffer(&[8, 9])?;
    assert_eq!(data.slice(2..).to_vec()?, [9, 4]);
    assert_eq!(data.raw().buffer, handle);
    Ok(())
}

#[test]
fn a_part_that_is_taken_is_a_buffer_of_its_own() -> Test {
    let gpu = testing::device();
    let mut whole = gpu.buffer(&[1, 2, 3, 4])?;
    let mut taken = replace(whole.slice_mut(2..), gpu.buffer(&[50, 60])?);
    saxpy(&gpu, 1, whole.slice(2..), &mut taken)?;
    assert_eq!(whole.to_vec()?, [1, 2, 50, 60]);
    drop(whole);
    assert_eq!(taken.to_vec()?, [53, 64]);
    Ok(())
}

/// Picks `len` elements through one `slice_mut` or more, and the same ones of the model.
fn pick<'a>(
    (mut buffer, mut model): (&'a mut Buffer<u8>, &'a mut [u8]),
    len: usize,
    below: &mut impl FnMut(usize) -> usize,
) -> (&'a mut Buffer<u8>, &'a mut [u8]) {
    while model.len() > len || below(2) == 0 {
        let kept = len + below(model.len() - len + 1);
        let start = below(model.len() - kept + 1);
        (buffer, model) = (buffer.slice_mut(start..start + kept), &mut model[start..start + kept]);
    }
    (buffer, model)
}

#[test]
fn random_swaps_of_nested_parts_do_what_those_of_slices_do() -> Test {
    let mut seed = 1u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for gpu in testing::devices() {
        let mut models = [9, 7, 4, 4, 2].map(|len| vec![len as u8; len]);
        let mut buffers = models.each_ref().map(|model| gpu.buffer(model).unwrap());
        for round in 0..600 {
            let pair = [below(5), below(5)];
            let (Ok([a, b]), Ok([a_model, b_model])) = (buffers.get_disjoint_mut(pair), models.get_disjoint_mut(pair))
            else {
                assert_eq!(buffers[pair[0]].to_vec()?, models[pair[0]], "in round {round}");
                continue;
            };
            let len = below(a.len().min(b.len()) + 1);
            let ((a, a_model), (b, b_model)) =
                (pick((a, a_model), len, &mut below), pick((b, b_model), len, &mut below));
            let fresh: Vec<_> = (0..len).map(|_| below(256) as u8).collect();
            swap(a, b);
            a_model.swap_with_slice(b_model);
            match below(3) {
                0 => a.write(&fresh)?,
                1 => *a = gpu.buffer(&fresh)?,
                _ => continue,
            }
            a_model.copy_from_slice(&fresh);
        }
        for (buffer, model) in buffers.into_iter().zip(models) {
            assert_eq!(buffer.to_vec()?, model);
        }
    }
    Ok(())
}

#[test]
fn parts_nest_deeper_than_the_stack() -> Test {
    let gpu = testing::device();
    let mut data = gpu.zeros::<u8>(100_001)?;
    (0..100_000).fold(&mut data, |rest, _| rest.slice_mut(1..)).fill(3)?;
    assert_eq!(data.slice(99_999..).to_vec()?, [0, 3]);
    Ok(())
}

#[test]
fn a_replacement_that_does_not_fit_fails_every_use() -> Test {
    let (gpu, other) = (Options::default().memory_budget(1 << 20).open(), testing::device());
    let cases =
        [(gpu.zeros(1)?, 4, "by 1"), (other.zeros(2)?, 4, "another `Device`"), (gpu.zeros(2)?, 150_000, "memory")];
    for (replacement, len, cause) in cases {
        let (mut whole, mut healthy) = (gpu.zeros::<u32>(len)?, gpu.zeros(2)?);
        whole.slice_mut(1..3).write(&[5, 6])?;
        let taken = replace(whole.slice_mut(1..).slice_mut(..2), replacement);
        let results = [
            whole.to_vec().map(drop),
            whole.slice(..1).read(&mut [0]),
            whole.fill(1),
            whole.slice_mut(..2).write(&[1, 2]),
            whole.slice_mut(..2).copy_from(&healthy),
            healthy.copy_from(whole.slice(..2)),
            saxpy(&gpu, 1, &whole, &mut healthy),
            saxpy(&gpu, 1, &healthy, &mut whole),
            gpu.dispatch_indirect(&whole, call(*DOUBLE, &[Arg::slice_mut(&mut healthy)])),
        ];
        results.into_iter().for_each(|result| assert_fails(result, &["`slice_mut`", cause]));
        assert_eq!(taken.to_vec()?, [5, 6]);
    }
    Ok(())
}

#[test]
fn another_threads_panic_follows_the_elements() -> Test {
    let gpu = testing::device();
    let (mut data, mut spare) = (gpu.zeros::<u32>(8)?, gpu.zeros(4)?);
    let work = || run(&gpu, *DOUBLE, 7, &[Arg::slice_mut(&mut spare)]);
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())?;
    swap(data.slice_mut(..4), &mut spare);
    assert_fails(data.to_vec(), &["bad value 4"]);
    Ok(())
}
