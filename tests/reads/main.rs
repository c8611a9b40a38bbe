//! Reads that wait only for what they need, scratch memory, and the profile.

#[path = "../support/mod.rs"]
mod support;

use std::pin::pin;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Wake};

use shader_runtime::prelude::*;
use shader_runtime::testing::{self, Options};
use shader_runtime::{Error, Readback, Simulator};

type Outcome = Result<(), Error>;

#[shader(compute, workgroup_size(64))]
fn churn(rounds: u32, #[each] value: &mut u32) {
    for round in 0..rounds {
        *value = (*value ^ round).wrapping_mul(0x9E37_79B9).rotate_left(5);
    }
}

#[shader(compute, workgroup_size(4))]
fn divide(by: u32, #[each] value: &mut u32) {
    *value /= by;
}

/// Queues ever more work, until `call` returns while that is still running. One that waits for it never does.
fn assert_overtakes(gpu: &Device, mut call: impl FnMut(&mut dyn FnMut() -> Outcome) -> Outcome) -> Outcome {
    for len in [1 << 10, 1 << 13, 1 << 16, 1 << 19] {
        let (mut busy, mut end) = (gpu.zeros::<u32>(len)?, None);
        call(&mut || {
            churn::dispatch(gpu, len, 20_000, &mut busy)?;
            end = Some(busy.slice(..1).read_later()?);
            Ok(())
        })?;
        if !end.expect("the work has been queued").is_ready() {
            return gpu.finish();
        }
    }
    panic!("the call waited for work that it doesn't need");
}

#[test]
fn a_read_overtakes_later_work_on_any_thread() -> Outcome {
    let gpu = support::gpu();
    assert_overtakes(&gpu, |queue_slow_work| {
        let mut quick = gpu.buffer(&[10; 4])?;
        divide::dispatch(&gpu, 4, 2, &mut quick)?;
        gpu.flush()?;
        queue_slow_work()?;
        assert_eq!(std::thread::scope(|scope| scope.spawn(|| quick.to_vec()).join().unwrap())?, [5; 4]);
        assert_eq!(quick.to_vec()?, [5; 4]);
        Ok(())
    })
}

#[test]
fn a_timestamp_overtakes_later_work() -> Outcome {
    let gpu = support::gpu();
    assert_overtakes(&gpu, |queue_slow_work| {
        let start = gpu.timestamp()?;
        churn::dispatch(&gpu, 64, 1000, &mut gpu.zeros(64)?)?;
        let end = gpu.timestamp()?;
        gpu.flush()?;
        queue_slow_work()?;
        assert!(!end.since(&start)?.is_zero());
        Ok(())
    })
}

fn devices() -> [Device; 4] {
    let [plain, staging] = testing::devices();
    [plain, staging, Options::default().always_aside().open(), Simulator::new().device().unwrap()]
}

#[test]
fn a_later_read_has_the_contents_of_its_moment() -> Outcome {
    for gpu in devices() {
        let mut numbers = gpu.buffer(&[64, 128, 256])?;
        let mut image = gpu.image_from::<R32Uint>([2, 1], &[1, 2])?;
        divide::dispatch(&gpu, 3, 2, &mut numbers)?;
        let (part, empty, texels) =
            (numbers.slice(1..).read_later()?, numbers.slice(3..).read_later()?, image.read_later()?);
        divide::dispatch(&gpu, 3, 2, &mut numbers)?;
        image.write(&[3, 4])?;
        gpu.flush()?;
        churn::dispatch(&gpu, 64, 1000, &mut gpu.zeros(64)?)?;
        assert_eq!(numbers.to_vec()?, [16, 32, 64]);
        drop((numbers, image));
        assert_eq!((part.wait()?, empty.wait()?, texels.wait()?), (vec![64, 128], vec![], vec![1, 2]));
        assert!(part.is_ready());
    }
    Ok(())
}

/// It is polled again only when it has been woken.
fn block_on<T: shader_runtime::DeviceCopy>(read: Readback<T>) -> Result<Vec<T>, Error> {
    struct Bell(mpsc::Sender<()>);
    impl Wake for Bell {
        fn wake(self: Arc<Self>) {
            _ = self.0.send(());
        }
    }
    let (bell, rings) = mpsc::channel();
    let (waker, mut read) = (Arc::new(Bell(bell)).into(), pin!(read));
    loop {
        match read.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(result) => return result,
            Poll::Pending => rings.recv().unwrap(),
        }
    }
}

#[test]
fn a_later_read_is_a_future() -> Outcome {
    let (gpu, mut want) = (support::gpu(), vec![1; 512]);
    let mut numbers = gpu.buffer(&want)?;
    churn::dispatch(&gpu, 512, 20_000, &mut numbers)?;
    let got = block_on(numbers.read_later()?)?;
    churn::run_on_cpu(512, 20_000, &mut want);
    assert_eq!(got, want);
    Ok(())
}

#[test]
fn a_later_read_returns_the_panic_on_any_thread() -> Outcome {
    for gpu in devices() {
        let mut numbers = gpu.buffer(&[1; 4])?;
        divide::dispatch(&gpu, 4, 0, &mut numbers)?;
        let read = numbers.read_later()?;
        drop(numbers);
        let error = std::thread::spawn(|| block_on(read)).join().unwrap().expect_err("the shader has panicked");
        assert!(error.to_string().contains("attempt to divide by zero"), "{error}");
        gpu.finish()?;
    }
    Ok(())
}

#[test]
fn scratch_memory_is_taken_over_in_order() -> Outcome {
    let gpu = support::gpu();
    let (mut results, mut allocated) = (gpu.zeros(8)?, Vec::new());
    for round in 0..8 {
        let mut scratch = gpu.scratch::<u32>(100_000)?;
        scratch.fill(round as u32 * 2)?;
        divide::dispatch(&gpu, scratch.len(), 2, &mut scratch)?;
        results.slice_mut(round..=round).copy_from(scratch.slice(99_999..))?;
        allocated.push(testing::allocated_bytes(&gpu));
    }
    assert_eq!(results.to_vec()?, Vec::from_iter(0..8));
    assert_eq!(allocated, [allocated[0]; 8]);
    Ok(())
}

#[test]
#[ignore = "the next test runs it, in a process of its own"]
fn profiled() -> Outcome {
    let gpu = support::gpu();
    let mut numbers = gpu.buffer(&[8; 64])?;
    (0..3).try_for_each(|_| divide::dispatch(&gpu, 64, 2, &mut numbers))?;
    assert_eq!(numbers.to_vec()?, [1; 64]);
    churn::dispatch(&gpu, 64, 1000, &mut numbers)
}

#[test]
fn the_profile_has_each_shaders_calls_and_time() {
    let run = |setting| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let output =
            command.args(["--ignored", "--exact", "profiled"]).env("SHADER_PROFILE", setting).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    let table = run("1");
    for (shader, calls) in [("divide", "3"), ("churn", "1")] {
        let row = table.lines().find(|row| row.starts_with(shader)).unwrap_or_else(|| panic!("no {shader} in {table}"));
        let cells: Vec<_> = row.split_whitespace().collect();
        assert!(cells[1] == calls && cells[3].parse::<f64>().unwrap() > 0.0, "{table}");
    }
    assert!(!run("0").contains("divide"));
}

#[test]
fn a_panic_fails_the_readback_that_it_spoiled() -> Outcome {
    for gpu in [support::gpu(), Simulator::new().device()?] {
        let mut numbers = gpu.buffer(&[1, 2, 3])?;
        let before = numbers.read_later()?;
        divide::dispatch(&gpu, 3, 0, &mut numbers)?;
        let after = numbers.read_later()?;
        while !after.is_ready() {}
        assert_eq!(before.wait()?, [1, 2, 3]);
        assert!(matches!(after.wait(), Err(Error::Panic(_))));
    }
    Ok(())
}
