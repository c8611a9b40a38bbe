//! Barriers in loops whose length is the same for all, though what leads to it is not.

use shader_runtime::prelude::*;

use crate::{Outcome, panic_of, support};

#[shader]
const LANES: usize = 32;
#[shader]
const WIDTH: usize = 5;

/// Each body adds up its lane's row. With too little data, the last lane alone panics.
macro_rules! sums_of_rows {
    ($($name:ident: |$lane:ident, $width:ident, $data:ident| $row:expr;)*) => {$(
        #[test]
        fn $name() -> Outcome {
            #[shader]
            #[allow(unused_variables)]
            fn row($lane: usize, $width: usize, $data: &[u32]) -> &[u32] {
                $row
            }
            #[shader(compute, workgroup_size(32))]
            fn kernel(
                #[builtin(local_invocation_index)] lane: u32,
                #[workgroup] tile: &mut [u32; LANES],
                width: u32,
                data: &[u32],
                sums: &mut [u32],
            ) {
                let lane = lane as usize;
                for value in row(lane, width as usize, data) {
                    tile[lane] = *value;
                    workgroup_barrier();
                    sums[LANES - 1 - lane] += tile[LANES - 1 - lane];
                    workgroup_barrier();
                }
            }
            validate!(kernel);
            let (gpu, data) = (support::gpu(), Vec::from_iter(0..(LANES * WIDTH) as u32));
            let mut sums = gpu.zeros(LANES)?;
            kernel::dispatch(&gpu, LANES, WIDTH as u32, &gpu.buffer(&data)?, &mut sums)?;
            let want = (0..LANES).map(|lane| row(lane, WIDTH, &data).iter().sum());
            assert_eq!(sums.to_vec()?, want.collect::<Vec<u32>>());
            kernel::dispatch(&gpu, LANES, WIDTH as u32, &gpu.buffer(&data[1..])?, &mut sums)?;
            let panic = panic_of(gpu.finish());
            assert_eq!((panic.invocation.x, panic.invocations), (31, 1));
            Ok(())
        }
    )*};
}

sums_of_rows! {
    of_a_constant_length: |lane, width, data| &data[lane * WIDTH..][..WIDTH];
    of_a_given_length: |lane, width, data| &data[lane * width..][..width];
    between_two_ends: |lane, width, data| &data[lane * width..lane * width + width];
    split_off: |lane, width, data| data[lane * width..].split_at(width).0;
    unwrapped: |lane, width, data| data[lane * width..].get(..width).unwrap();
    among_chunks: |lane, width, data| data.chunks_exact(width).nth(lane).unwrap();
    beside_a_panic: |lane, width, data| if data.len() >= (lane + 1) * width { &data[..width] } else { panic!("short") };
}

#[shader(compute, workgroup_size(8), report = false)]
fn overrun(#[builtin(local_invocation_index)] lane: u32, width: u32, data: &mut [u32]) {
    for value in &mut data[lane as usize * 2..][..width as usize] {
        *value += 1;
        workgroup_barrier();
    }
}

#[test]
fn a_row_that_does_not_fit_touches_no_memory() -> Outcome {
    let gpu = support::gpu();
    let mut data = gpu.zeros(16)?;
    overrun::dispatch(&gpu, 8, 2, data.slice_mut(..5))?;
    assert_eq!(data.to_vec()?, [&[1; 4][..], &[0; 12]].concat());
    Ok(())
}

#[shader(compute, workgroup_size(32))]
fn halve_twice(#[builtin(local_invocation_index)] lane: u32, #[workgroup] tile: &mut [u32; LANES], out: &mut [u32]) {
    tile[lane as usize] = lane;
    let mut half = out.len() as u32;
    while half > 0 {
        workgroup_barrier();
        if lane >= half {
            half /= 2;
            continue;
        }
        tile[lane as usize] += tile[(lane + half) as usize];
        half /= 2;
    }
    if lane == 0 {
        out[0] = tile[0];
    }
}

#[test]
fn a_step_may_be_computed_in_both_arms() -> Outcome {
    validate!(halve_twice);
    let gpu = support::gpu();
    let mut out = gpu.zeros(LANES / 2)?;
    halve_twice::dispatch(&gpu, LANES, &mut out)?;
    assert_eq!(out.to_vec()?[0], (0..32).sum::<u32>());
    Ok(())
}
