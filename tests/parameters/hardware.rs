use std::hint::spin_loop;
use std::sync::atomic::{AtomicU32, Ordering, compiler_fence, fence};

use shader_runtime::gpu::{Accumulates, Accumulator, MatrixA, MatrixB};
use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Instance, Simulator, testing};

use crate::support::{self, gpu};
use crate::{Outcome, assert_refused};

#[shader(compute, workgroup_size(32))]
fn dots(#[each] pair: &[u32; 2], #[each] out: &mut [i32; 2]) {
    *out = [dot4_u8_packed(pair[0], pair[1]) as i32, dot4_i8_packed(pair[0], pair[1])];
}

#[shader(compute, workgroup_size(1), capabilities(DotProduct, DotProductInput4x8BitPacked))]
fn native_dot(a: u32, out: &mut u32) {
    *out = dot4_u8_packed(a, *out);
}

#[test]
fn packed_dot_products_with_and_without_the_instruction() -> Outcome {
    validate!(dots, native_dot);
    let has_instruction = |words| support::disassemble(words).contains("OpUDot");
    assert_eq!(
        [dots::SPIRV, dots::__TWIN.variants[0].words, native_dot::SPIRV].map(has_instruction),
        [false, true, true]
    );
    let words = [support::inputs(), vec![0x8080_8080, 0x7F80_FF01]].concat();
    let pairs: Vec<_> = words.iter().flat_map(|a| words.iter().rev().step_by(23).map(|b| [*a, *b])).collect();
    let mut want = vec![[0; 2]; pairs.len()];
    dots::run_on_cpu(pairs.len(), &pairs, &mut want);
    assert_eq!((dot4_u8_packed(!0, !0), dot4_i8_packed(0x8001, 0x7FFF)), (4 * 255 * 255, -128 * 127 - 1));
    let gpu = gpu();
    let poorer = (!testing::is_simulator(&gpu)).then(|| testing::Options::default().no_features().open());
    for gpu in poorer.into_iter().chain([gpu]) {
        let mut out = gpu.zeros(pairs.len())?;
        dots::dispatch(&gpu, pairs.len(), &gpu.buffer(&pairs)?, &mut out)?;
        assert_eq!(out.to_vec()?, want);
    }
    Ok(())
}

#[shader(compute, workgroup_size(128), subgroup_size(N), instances(4, 8, 32, 128))]
fn count_lanes<const N: u32>(#[builtin(subgroup_size)] size: u32, #[each] out: &mut [u32; 2]) {
    *out = [size, subgroup_add(1)];
}

#[test]
fn a_subgroup_has_the_required_size_or_the_dispatch_fails() -> Outcome {
    fn check<const N: u32>(gpu: &Device) -> Result<bool, shader_runtime::Error>
    where
        count_lanes<N>: Instance,
    {
        assert_eq!(count_lanes::<N>::LAYOUT.subgroup_size, Some(N));
        let mut out = gpu.zeros(128)?;
        let result = count_lanes::<N>::dispatch(gpu, 128, &mut out);
        if !gpu.has_subgroup_size(N) {
            assert_refused(result, &format!("subgroups of {N}"));
            return Ok(false);
        }
        result.and_then(|()| out.to_vec()).map(|out| assert_eq!(out, [[N; 2]; 128])).map(|()| true)
    }
    let gpu = gpu();
    assert!([check::<4>(&gpu)?, check::<8>(&gpu)?, check::<32>(&gpu)?, check::<128>(&gpu)?].contains(&true));
    Ok(())
}

/// Each workgroup leaves a number, and the last to finish adds them up.
#[shader(compute, workgroup_size(1))]
fn last_one_sums(#[builtin(workgroup_id)] group: UVec3, fences: [bool; 2], done: &AtomicU32, numbers: &mut [u32]) {
    numbers[group.x as usize + 1] = group.x + 1;
    if fences[0] {
        fence(Ordering::Release);
    }
    compiler_fence(Ordering::SeqCst);
    spin_loop();
    if done.fetch_add(1, Ordering::Relaxed) as usize == numbers.len() - 2 {
        if fences[1] {
            fence(Ordering::Acquire);
        }
        numbers[0] = numbers[1..].iter().sum();
    }
}

#[test]
fn fences_order_relaxed_atomics() -> Outcome {
    validate!(last_one_sums);
    assert!(support::disassemble(last_one_sums::SPIRV).contains("OpMemoryBarrier"));
    let total = |gpu: &Device, fences| {
        let mut numbers = gpu.zeros(41)?;
        last_one_sums::dispatch(gpu, 40, fences, &mut gpu.zeros(1)?, &mut numbers)?;
        numbers.to_vec().map(|numbers| numbers[0])
    };
    let (simulator, mut want) = (Simulator::new().device()?, [0; 41]);
    last_one_sums::run_on_cpu(40, [true; 2], &AtomicU32::new(0), &mut want);
    assert_eq!([total(&gpu(), [true; 2])?, total(&simulator, [true; 2])?], [want[0]; 2]);
    for fences in [[true, false], [false, true]] {
        assert_refused(total(&simulator, fences), "data race on `numbers[");
    }
    Ok(())
}

type Square<T> = [T; 8 * 16];

/// `sum + a * b` so many times, with `b` transposed, from the right halves of three matrices of 8 by 16 to the left
/// half of `sum`.
fn repeat_product<F: Copy, S: Accumulates<F>>(times: u32, start: usize, [a, b]: [&[F]; 2], sum: &mut [S]) {
    let mut total = Accumulator::<S, 8, 8>::load(sum, 8, 16);
    let b = MatrixB::<F, 8, 8>::load_transposed(b, 8, 16);
    for _ in 0..times {
        total = total.add_product(MatrixA::<F, 8, 8>::load(a, start, 16), b);
    }
    let chosen = if times > 100 { Accumulator::splat(sum[8]) } else { total };
    chosen.store(sum, 0, 16);
}

#[shader(compute, workgroup_size(8), subgroup_size(8), instances(<f16, f32>, <u8, u32>, <i8, i32>))]
fn product<F: Copy, S: Accumulates<F>>(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] a: &mut Square<F>,
    #[workgroup] b: &mut Square<F>,
    #[workgroup] sum: &mut Square<S>,
    (times, start, skew): (u32, usize, usize),
    #[each] factors: &[[F; 2]; 16],
    #[each] row: &mut [S; 16],
) {
    let own = lane as usize * 16;
    for column in 0..16 {
        [a[own + column], b[own + column]] = factors[column];
        sum[own + column] = row[column];
    }
    workgroup_barrier();
    repeat_product(times, start - lane as usize % 2 * skew, [a, b], sum);
    workgroup_barrier();
    row.copy_from_slice(&sum[own..][..16]);
}

fn check_product<F, S>(gpu: &Device, factor: fn(i8) -> F, sum: fn(i8) -> S) -> Outcome
where
    F: Copy + DeviceCopy,
    S: Accumulates<F> + DeviceCopy + PartialEq + std::fmt::Debug,
    product<F, S>: Instance,
{
    let number = |at: usize| (at * 37 % 23) as i8 - 11;
    let factors: Vec<_> = (0..128).map(|at| [factor(number(at)), factor(number(at * at))]).collect();
    let mut want: Vec<_> = (0..128).map(|at| sum(number(at + 5))).collect();
    let (given, mut sums) = (gpu.buffer(&factors)?, gpu.buffer(&want)?);
    let mut run = |settings| {
        product::<F, S>::dispatch(gpu, 8, settings, given.cast(), sums.cast_mut()).and_then(|()| sums.to_vec())
    };
    if !(gpu.has_cooperative_matrices::<F, S>([8; 3]) && gpu.has_subgroup_size(8)) {
        assert!(matches!(run((3, 8, 0)), Err(shader_runtime::Error::Unsupported { .. })));
        return Ok(());
    }
    let [a, b] = [0, 1].map(|side| Vec::from_iter(factors.iter().map(|pair| pair[side])));
    repeat_product(3, 8, [&a, &b], &mut want);
    assert_eq!(run((3, 8, 0))?, want);
    assert_refused(run((1, 4, 0)), "start 4 and stride 16 must be multiples of 8");
    assert_refused(run((1, 16, 0)), "overlap or leave an array of 128");
    if testing::is_simulator(gpu) {
        assert_refused(run((1, 8, 8)), "its lane 1 has other operands");
    }
    Ok(())
}

#[test]
fn cooperative_matrices_multiply_as_on_the_cpu() -> Outcome {
    for gpu in [gpu(), Simulator::new().device()?] {
        check_product(&gpu, f16::from, f32::from)?;
        check_product(&gpu, |number| number as u8, |number| number as u32)?;
        check_product(&gpu, |number| number, i32::from)?;
    }
    if std::env::var_os("SHADER_TEST_HAS_MATRICES").is_some() {
        assert!(gpu().has_cooperative_matrices::<f16, f32>([8; 3]));
        validate!(product<f16, f32>, product<u8, u32>, product<i8, i32>);
    }
    Ok(())
}
