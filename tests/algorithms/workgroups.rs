use shader_algorithms::workgroup;
use shader_runtime::prelude::*;
use shader_runtime::{Instance, Simulator};

use crate::support::{self, gpu};
use crate::{Outcome, assert_refused, random};

/// It depends on the order of its operands: each is `x * .x + .y`.
fn compose(first: UVec2, then: UVec2) -> UVec2 {
    uvec2(first.x.wrapping_mul(then.x), first.y.wrapping_mul(then.x).wrapping_add(then.y))
}

#[shader(compute, workgroup_size(W), instances(<1, 1>, <2, 2>, <37, 37>, <128, 128>, <4, 8>))]
fn all_of_them<const W: usize, const N: usize>(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [UVec2; N],
    #[workgroup] words: &mut [u32; N],
    #[each] value: &UVec2,
    #[each] out: &mut [UVec2; 6],
) {
    out[0] = workgroup::reduce(shared, lane, *value, compose);
    out[1] = workgroup::inclusive_scan(shared, lane, *value, compose);
    (out[2], out[3]) = workgroup::exclusive_scan(shared, lane, *value, UVec2::X, compose);
    out[4] = workgroup::sort_by(shared, lane, *value, |a, b| (a.y % 8).cmp(&(b.y % 8)));
    out[5] = UVec2::splat(workgroup::sort(words, lane, value.y));
}

fn check<const N: usize>(gpu: &Device) -> Outcome
where
    all_of_them<N, N>: Instance,
{
    let values: Vec<_> = random(2 * N).into_iter().map(|bits| uvec2(bits as u32 | 1, (bits >> 32) as u32)).collect();
    let mut out = gpu.zeros(2 * N)?;
    all_of_them::<N, N>::dispatch(gpu, 2 * N, &gpu.buffer(&values)?, &mut out)?;
    for (group, got) in values.chunks(N).zip(out.to_vec()?.chunks(N)) {
        let first = |count: usize| group[..count].iter().copied().fold(UVec2::X, compose);
        let (mut by_remainder, mut words) = (group.to_vec(), Vec::from_iter(group.iter().map(|value| value.y)));
        by_remainder.sort_by_key(|value| value.y % 8);
        words.sort();
        let want = |at| [first(N), first(at + 1), first(at), first(N), by_remainder[at], UVec2::splat(words[at])];
        assert_eq!(got, Vec::from_iter((0..N).map(want)));
    }
    Ok(())
}

#[test]
fn a_workgroup_of_any_size_reduces_scans_and_sorts() -> Outcome {
    support::validate(all_of_them::<37, 37>::SPIRV);
    let simulators = [4, 8, 16, 32, 64, 128].map(|size| Simulator::new().subgroup_size(size).device().unwrap());
    for gpu in simulators.into_iter().chain([gpu()]) {
        [check::<1>, check::<2>, check::<37>, check::<128>].into_iter().try_for_each(|check| check(&gpu))?;
    }
    Ok(())
}

#[test]
fn the_array_must_be_as_long_as_the_workgroup() -> Outcome {
    let gpu = gpu();
    all_of_them::<4, 8>::dispatch(&gpu, 4, &gpu.zeros(4)?, &mut gpu.zeros(4)?)?;
    assert_refused(gpu.finish(), "the workgroup has 4 invocations, and its array 8 elements");
    Ok(())
}
