//! What a module that doesn't report does where Rust would panic.

use core::sync::atomic::{AtomicU32, Ordering};

use shader_runtime::prelude::*;
use shader_runtime::{Kernel, KernelArg};

use crate::{Outcome, count, panic_of, support};

#[shader]
fn touch(at: usize, input: &[u32], table: &[u32; 3], output: &mut [u32], read: &mut [u32]) {
    let mut local = [10, 20, 30];
    local[at] += 1;
    output[at] = 7;
    read[0] = input[at];
    read[1] = table[at];
    read[2] = local[at];
    read[3] = local[0] + local[1] + local[2];
}

/// The slices lie inside their buffers, so a stray access would show.
macro_rules! touched {
    ($at:expr, $($option:tt)*) => {{
        #[shader(compute, workgroup_size(1), $($option)*)]
        fn kernel(at: u32, input: &[u32], table: &[u32; 3], output: &mut [u32], read: &mut [u32]) {
            touch(at as usize, input, table, output, read);
        }
        validate!(kernel);
        let gpu = support::gpu();
        let (input, mut output, mut read) = (gpu.buffer(&[9, 1, 2, 3, 9])?, gpu.zeros(5)?, gpu.buffer(&[99; 4])?);
        kernel::dispatch(&gpu, 1, $at, input.slice(1..4), &[4, 5, 6], output.slice_mut(1..4), &mut read)?;
        (output.to_vec()?, read.to_vec()?)
    }};
}

#[test]
fn skipping_reads_zero_and_drops_writes() -> Outcome {
    for at in [3, 1 << 30, u32::MAX] {
        assert_eq!(touched!(at, report = false), (vec![0; 5], vec![0, 0, 0, 60]), "at {at}");
    }
    Ok(())
}

#[test]
fn clamping_takes_the_last_element() -> Outcome {
    for at in [2, 3, u32::MAX] {
        let got = touched!(at, report = false, bounds = "clamp");
        assert_eq!(got, (vec![0, 0, 0, 7, 0], vec![3, 6, 31, 61]), "at {at}");
    }
    Ok(())
}

#[shader(compute, workgroup_size(1), report = false, bounds = "clamp")]
fn clamped(output: &mut [u32]) {
    output[2] = 7;
}

#[test]
fn clamping_to_an_empty_slice_touches_no_neighbour() -> Outcome {
    let gpu = support::gpu();
    let mut output = gpu.zeros(5)?;
    clamped::dispatch(&gpu, 1, output.slice_mut(1..1))?;
    assert_eq!(output.to_vec()?, [0; 5]);
    Ok(())
}

#[shader(compute, workgroup_size(1), bounds = "clamp")]
fn clamped_and_reported(output: &mut [u32]) {
    output[2] = 7;
}

#[test]
fn clamping_still_reports() -> Outcome {
    let gpu = support::gpu();
    clamped_and_reported::dispatch(&gpu, 1, &mut gpu.zeros(2)?)?;
    assert_eq!(panic_of(gpu.finish()).message, "index out of bounds: the len is 2 but the index is 2");
    Ok(())
}

#[shader(compute, workgroup_size(4), unsafe(bounds = "unchecked"))]
fn unchecked(#[builtin(global_invocation_id)] id: UVec3, input: &[u32], output: &mut [u32]) {
    output[id.x as usize] = input[3 - id.x as usize];
}

#[test]
fn unchecked_bounds_cost_no_test() -> Outcome {
    validate!(unchecked);
    for opcode in ["OpArrayLength", "OpBranchConditional", "OpSelect"] {
        assert_eq!(count(unchecked::SPIRV, opcode), 0, "{opcode}");
    }
    let gpu = support::gpu();
    let (input, mut output) = (gpu.buffer(&[1, 2, 3, 4])?, gpu.zeros(4)?);
    // SAFETY: each of the four invocations has an element in both buffers.
    unsafe { unchecked::dispatch(&gpu, 4, &input, &mut output)? };
    assert_eq!(output.to_vec()?, [4, 3, 2, 1]);
    Ok(())
}

#[shader(compute, workgroup_size(1), report = false)]
fn carry_on(zero: u32, counters: &[AtomicU32], out: &mut [u32]) {
    assert!(zero > 0);
    out[0] = zero - 1;
    out[1] = zero.checked_sub(1).unwrap();
    out[2] = if zero == 0 { unreachable!() } else { 5 };
    out[3] = counters[1].fetch_add(1, Ordering::Relaxed);
    out[4] = 7 / zero;
    for value in &mut out[6..9 + zero as usize] {
        *value = 1;
    }
    out[5] = 1;
}

#[test]
fn a_silent_shader_wraps_and_goes_on_with_zero() -> Outcome {
    validate!(carry_on);
    let gpu = support::gpu();
    let (mut counters, mut out) = (gpu.buffer(&[5, 5])?, gpu.buffer(&[9; 9])?);
    carry_on::dispatch(&gpu, 1, 0, counters.slice_mut(..1), out.slice_mut(..7))?;
    let out = out.to_vec()?;
    assert_eq!(out[..4], [u32::MAX, 0, 0, 0]);
    assert_eq!((out[5], &out[7..]), (1, &[9, 9][..]));
    assert_eq!(counters.to_vec()?, [5, 5]);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn portable(at: u32, input: &[u32], table: &[u32; 3], output: &mut [u32], read: &mut [u32]) {
    touch(at as usize, input, table, output, read);
}

#[test]
fn the_portable_module_takes_lengths_from_its_bindings() -> Outcome {
    validate!(portable);
    let (gpu, kernel) = (support::gpu(), Kernel::from_bytes(&support::to_bytes(portable::SPIRV), "portable")?);
    for (at, want_output, want_read) in [(1u32, [0, 7, 0], [2, 5, 21, 61]), (3, [0; 3], [0, 0, 0, 60])] {
        let (input, mut output, mut read) = (gpu.buffer(&[1u32, 2, 3])?, gpu.zeros::<u32>(3)?, gpu.zeros::<u32>(4)?);
        let arguments = [
            KernelArg::read(&input),
            KernelArg::value(&[4u32, 5, 6, 0]),
            KernelArg::write(&mut output),
            KernelArg::write(&mut read),
            KernelArg::value(&at),
        ];
        // SAFETY: the module is valid, and checks its own indices.
        unsafe { kernel.dispatch(&gpu, 1, &arguments)? };
        assert_eq!((output.to_vec()?, read.to_vec()?), (want_output.into(), want_read.into()));
    }
    Ok(())
}
