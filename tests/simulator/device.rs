//! What it does as any device does, and what it refuses.

use shader_runtime::prelude::*;
use shader_runtime::{Error, Kernel};

use crate::{finds, simulator};

#[shader(compute, workgroup_size(2))]
fn number(#[builtin(global_invocation_id)] id: UVec3, out: &mut [u32]) {
    out[id.x as usize] = id.x + 1;
}

#[test]
fn buffers_copy_fill_and_lend_their_parts() -> Result<(), Error> {
    let gpu = simulator();
    let start = gpu.timestamp()?;
    let mut data = gpu.buffer(&[1u16, 2, 3, 4, 5])?;
    data.slice_mut(3..).fill(9)?;
    data.slice_mut(..1).copy_from(&gpu.buffer(&[7])?)?;
    let mut spare = gpu.zeros(2)?;
    std::mem::swap(data.slice_mut(1..3), &mut spare);
    data.set_name("data");
    gpu.flush()?;
    assert_eq!((data.to_vec()?, spare.to_vec()?), (vec![7, 0, 0, 9, 9], vec![2, 3]));
    assert!(!gpu.timestamp()?.since(&start)?.is_zero());
    assert!(matches!(number::dispatch(&gpu, 2, &mut simulator().zeros(2)?), Err(Error::WrongDevice { .. })));
    Ok(())
}

#[test]
fn an_indirect_dispatch_takes_its_counts_from_a_buffer() -> Result<(), Error> {
    let gpu = simulator();
    let mut out = gpu.zeros(6)?;
    gpu.dispatch_indirect(gpu.buffer(&[9, 2, 1, 1])?.slice(1..), number::with(&mut out))?;
    assert_eq!(out.to_vec()?, [1, 2, 3, 4, 0, 0]);
    gpu.dispatch_indirect(&gpu.buffer(&[1, 1 << 20, 1])?, number::with(&mut out))?;
    finds(&gpu, &["shader number panicked", "its indirect dispatch was skipped"]);
    Ok(())
}

#[test]
fn a_panic_is_returned_once_to_any_thread_that_reads_what_it_wrote() -> Result<(), Error> {
    let gpu = simulator();
    let mut out = gpu.zeros(3)?;
    std::thread::scope(|scope| scope.spawn(|| number::dispatch(&gpu, 4, &mut out)).join().unwrap())?;
    let message = out.to_vec().unwrap_err().to_string();
    assert!(message.contains("invocation (3, 0, 0): index out of bounds") && message.contains("`out`"), "{message}");
    assert_eq!(out.to_vec()?, [1, 2, 3]);
    Ok(())
}

#[shader(fragment)]
fn white() -> Vec4 {
    Vec4::ONE
}

#[test]
fn what_needs_a_driver_is_an_error() -> Result<(), Error> {
    let gpu = simulator();
    let mut target = gpu.image::<Rgba8Unorm>([2, 2])?;
    let bytes: Vec<_> = number::SPIRV.iter().flat_map(|word| word.to_le_bytes()).collect();
    // SAFETY: nothing runs.
    let foreign = unsafe { Kernel::from_bytes(&bytes, "number")?.dispatch(&gpu, 2, &[]) };
    for result in [white::draw(&gpu, &mut target), gpu.render(&mut target).clear(Vec4::ONE).end(), foreign] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains("needs a Vulkan driver, which the simulator lacks"), "{message}");
    }
    Ok(())
}
