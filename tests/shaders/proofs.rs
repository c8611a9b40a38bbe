//! A dispatch whose checks the host has proved runs without them, and every other one still panics as the CPU does.

use std::panic::{AssertUnwindSafe, catch_unwind};

use shader_runtime::prelude::*;
use shader_runtime::{Error, testing};

use crate::dice::Dice;
use crate::{Outcome, panic_of, support};

/// Each body is run on small random grids, lengths and parameters, among which are the edges of what fits.
macro_rules! proofs {
    ($($test:ident: |$x:ident, $y:ident, $n:ident, $k:ident, $data:ident| $body:expr,)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader(compute, workgroup_size(2, 1))]
            #[allow(unused_variables, reason = "each body uses some")]
            fn kernel(#[builtin(global_invocation_id)] id: UVec3, $n: u32, $k: i32, $data: &[u32], out: &mut [u32]) {
                let ($x, $y) = (id.x, id.y);
                out[(id.y * 4 + id.x) as usize] = $body;
            }
            validate!(kernel);
            let (gpu, dice) = (support::gpu(), Dice::new(7));
            let mut outcomes = [0; 2];
            for _ in 0..120 {
                let grid = [dice.pick(&[2u32, 4]), dice.pick(&[1, 2, 3])];
                let n = dice.pick(&[0, 1, 2, 2, 3, 3, 4, 5, 1 << 31, u32::MAX]);
                let k = dice.pick(&[-2, -1, 0, 0, 1, 1, 2, 3, i32::MIN, i32::MAX]);
                let data: Vec<_> = (0..dice.below(20) as u32).map(|at| at * 7 % 5).collect();
                let mut want = [0; 12];
                let ends = catch_unwind(AssertUnwindSafe(|| kernel::run_on_cpu(grid, n, k, &data, &mut want))).is_ok();
                let mut out = gpu.zeros(12)?;
                kernel::dispatch(&gpu, grid, n, k, &gpu.buffer(&data)?, &mut out)?;
                match out.to_vec() {
                    Ok(got) if ends && got == want => {}
                    Err(Error::Panic(_)) if !ends => {}
                    other => panic!("{other:?} on the grid {grid:?}, with {n}, {k} and {} words", data.len()),
                }
                outcomes[usize::from(ends)] += 1;
            }
            assert!(outcomes.iter().all(|count| *count > 5), "{outcomes:?} panicked and ended");
            Ok(())
        }
    )*};
}

proofs! {
    rows: |x, y, n, k, data| data[(y * n + x) as usize],
    guarded: |x, y, n, k, data| if x < n { data[(x * 4 + y) as usize] } else { 0 },
    signed: |x, y, n, k, data| data[(x as i32 + k) as u32 as usize],
    wrapped: |x, y, n, k, data| data[x.wrapping_mul(n).wrapping_add(k as u32) as usize],
    clamped: |x, y, n, k, data| data[(x as i32).saturating_add(k).clamp(0, n.min(9) as i32 + 3) as usize],
    divided: |x, y, n, k, data| data[((x + y * 7) / n + x % (k as u32)) as usize],
    shifted: |x, y, n, k, data| data[(x << n >> 1 | y & 1) as usize],
    looped: |x, y, n, k, data| (0..n.min(6)).map(|at| data[(x * 3 + at) as usize]).sum(),
    backwards: |x, y, n, k, data| (1..=n.min(6)).rev().step_by(2).map(|at| data[(at + y - x / 2) as usize]).sum(),
    sliced: |x, y, n, k, data| data[x as usize * 2..][..n as usize].iter().zip(data).map(|(a, b)| a * b).sum(),
    gathered: |x, y, n, k, data| data[data[x as usize] as usize + n as usize % 16],
    asserted: |x, y, n, k, data| { assert!(x + y != n && k != 3); x },
}

#[shader(compute, workgroup_size(1))]
fn pick(at: [u32; 5], data: &[u32], out: &mut [u32]) {
    out[0] = at.map(|at| data[at as usize]).into_iter().sum();
}

#[test]
fn a_shader_has_few_pipelines_however_its_checks_fare() -> Outcome {
    let gpu = support::gpu();
    let (data, mut out) = (gpu.buffer(&[1, 2])?, gpu.zeros(1)?);
    let before = testing::pipelines(&gpu);
    for at in [[0; 5], [1; 5], [0, 1, 0, 1, 0]] {
        pick::dispatch(&gpu, 1, at, &data, &mut out)?;
    }
    assert_eq!((out.to_vec()?, testing::pipelines(&gpu) - before), (vec![7], 1));
    for failures in 1..32 {
        pick::dispatch(&gpu, 1, [0, 1, 2, 3, 4].map(|bit| (failures >> bit & 1) * (bit + 2)), &data, &mut out)?;
        let first = u32::trailing_zeros(failures) + 2;
        assert_eq!(
            panic_of(gpu.finish()).message,
            format!("index out of bounds: the len is 2 but the index is {first}")
        );
    }
    assert_eq!(testing::pipelines(&gpu) - before, 9);
    Ok(())
}

#[shader(compute, workgroup_size(2))]
fn tangled(#[builtin(global_invocation_id)] id: UVec3, n: u32, data: &[u32], out: &mut [u32]) {
    let chunks = data.rchunks(3).rev().zip(n..n.saturating_add(6)).step_by(2);
    for (a, ((b, c), (d, e))) in data.iter().enumerate().zip(chunks).step_by(id.x as usize + 1).enumerate().rev() {
        out[id.x as usize] ^= a as u32 ^ b as u32 ^ c ^ d[0] ^ e;
    }
}

#[test]
fn a_proof_stays_small_however_its_loops_nest() {
    let steps = tangled::__TWIN.proof.as_ref().unwrap().steps.len();
    assert!(steps < 20_000, "{steps}");
}
