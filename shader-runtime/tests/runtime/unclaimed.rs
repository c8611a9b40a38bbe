//! Panics that the thread which caused them never waits for.

use shader_runtime::__private::Arg;
use shader_runtime::prelude::*;
use shader_runtime::{Error, testing};

use crate::allocations::held_by;
use crate::support::*;

/// The message has the buffer's length, which must be no multiple of 7.
fn fail(gpu: &Device, data: &mut Buffer<u32>) {
    run(gpu, *DOUBLE, data.len(), &[Arg::slice_mut(data)]).unwrap();
}

fn on_another_thread(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap());
}

#[test]
fn those_of_exited_threads_are_counted_and_not_kept() -> Test {
    let gpu = testing::device();
    let mut shared = gpu.zeros(3)?;
    // Each wait retires a batch, so this thread allocates and frees the errors.
    let mut rounds = |count| {
        for _ in 0..count {
            on_another_thread(|| {
                fail(&gpu, &mut shared);
                fail(&gpu, &mut gpu.zeros(1).unwrap());
            });
            gpu.finish().unwrap();
        }
    };
    rounds(100);
    let (held, _) = held_by(|| rounds(1000));
    assert!(held < 10_000, "{held} more bytes are held");
    let Err(Error::Panic(panic)) = shared.to_vec() else { panic!("the read must fail") };
    assert_eq!((&*panic.message, panic.later_failures), ("bad value 3", 1099));
    shared.to_vec().map(drop)
}

#[test]
fn each_buffer_fails_with_its_own_however_many_there_are() -> Test {
    let gpu = testing::device();
    let mut buffers: Vec<_> = (0..200).map(|index| gpu.zeros(7 * index + 1).unwrap()).collect();
    let (first, rest) = buffers.split_at_mut(100);
    on_another_thread(|| first.iter_mut().for_each(|buffer| fail(&gpu, buffer)));
    rest.iter_mut().for_each(|buffer| on_another_thread(|| fail(&gpu, buffer)));
    for buffer in buffers.iter().rev() {
        assert_fails(buffer.to_vec(), &[&format!("bad value {}", buffer.len())]);
    }
    gpu.finish()
}

#[test]
fn they_do_not_crowd_out_a_running_threads() -> Test {
    let gpu = testing::device();
    (0..200).for_each(|_| on_another_thread(|| fail(&gpu, &mut gpu.zeros(1).unwrap())));
    fail(&gpu, &mut gpu.zeros(5)?);
    on_another_thread(|| gpu.finish().unwrap());
    assert_fails(gpu.finish(), &["bad value 5"]);
    Ok(())
}
