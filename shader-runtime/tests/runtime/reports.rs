use shader_runtime::__private::{Arg, Proof, SliceUsage};
use shader_runtime::Error;
use shader_runtime::prelude::*;
use shader_runtime::testing::{self, Event, Options};

use crate::support::*;

fn double(gpu: &Device, grid: u32, data: &mut Buffer<u32>) -> Test {
    run(gpu, *DOUBLE, grid, &[Arg::slice_mut(data)])
}

#[test]
fn a_panic_is_returned_once() -> Test {
    for gpu in testing::devices() {
        let mut data = gpu.buffer(&[1; 1000])?;
        double(&gpu, 1000, &mut data)?;
        let message = gpu.finish().expect_err("one invocation is past the end").to_string();
        assert_eq!(message, "shader double panicked at src/main.rs:12:9, invocation (1000, 0, 0): bad value 1000");
        double(&gpu, 7, &mut data)?;
        assert_eq!(data.to_vec()?[6..8], [4, 2]);
    }
    Ok(())
}

#[test]
fn many_panics_are_one_error_with_counts() -> Test {
    let gpu = testing::device();
    let mut first = gpu.zeros(4)?;
    double(&gpu, 700_000, &mut first)?;
    for _ in 0..1500 {
        double(&gpu, 7, &mut gpu.zeros(1)?)?;
    }
    let Err(Error::Panic(panic)) = gpu.finish() else { panic!("`finish` waits for everything") };
    assert_eq!((&*panic.message, panic.invocations, panic.later_failures), ("bad value 4", 699_996, 1500));
    assert!(panic.to_string().ends_with("(699996 invocations panicked) (1500 later dispatches or draws failed too)"));
    gpu.finish()
}

#[test]
fn another_threads_panic_fails_only_the_buffer_that_it_wrote() -> Test {
    for gpu in testing::devices() {
        let [healthy, mut first, mut second] = [6, 5, 4].map(|len| gpu.buffer(&vec![1; len]).unwrap());
        let work = || double(&gpu, 7, &mut first).and(double(&gpu, 7, &mut second));
        std::thread::scope(|scope| scope.spawn(work).join().unwrap())?;
        assert_eq!(healthy.to_vec()?, [1; 6]);
        gpu.finish()?;
        assert_fails(second.to_vec(), &["bad value 4"]);
        assert_fails(first.slice(..1).to_vec(), &["bad value 5"]);
        assert_eq!(first.to_vec()?, [2; 5]);
    }
    Ok(())
}

twins! {
    CHATTY = Shader::compute("chatty", [64, 1, 1])
        .value("uint number", 4)
        .reporting(true)
        .main("if (id.x == 0 || number == 0) say(number == 9 ? 2 : 1, number);");
    LONG_LOOP = Shader::compute("long_loop", [1; 3])
        .slice("uint", "rounds", SliceUsage::Write)
        .reporting(false)
        .change(|twin| {
            twin.report.as_mut().unwrap().loops = true;
            twin.proof = Some(Proof { inputs: &[], steps: &[], goals: &[], is_complete: true, polls: false });
        })
        .declare("layout(constant_id = 1000) const bool detect = false;")
        .main("uint i = 0; while (i < rounds(0)) i += rounds(1); if (detect && i < rounds(0)) fail(~0u, 0); rounds(1) = i;");
}

fn say(gpu: &Device, number: u32) -> Test {
    run(gpu, *CHATTY, 1, &[Arg::value(&number)])
}

#[test]
fn reports_take_no_extra_round_trip() -> Test {
    let gpu = Options::default().always_stage().trace().open();
    let mut data = gpu.buffer(&[1; 7])?;
    double(&gpu, 7, &mut data)?;
    testing::take_events(&gpu);
    say(&gpu, 1)?;
    gpu.finish()?;
    gpu.finish()?;
    assert_eq!(testing::take_events(&gpu), [Event::Dispatch, Event::Submit]);
    Ok(())
}

#[test]
fn a_loop_is_finished_or_reported() -> Test {
    let gpu = testing::device();
    let mut rounds = gpu.buffer(&[100_000u32, 1])?;
    run(&gpu, *LONG_LOOP, 1, &[Arg::slice_mut(&mut rounds)])?;
    match rounds.to_vec() {
        Ok(rounds) => assert_eq!(rounds, [100_000; 2]),
        Err(error) => {
            assert!(testing::cuts_loops(&gpu) && matches!(error, Error::LoopCutShort { shader: "long_loop", .. }))
        }
    }
    Ok(())
}

#[test]
#[ignore = "run by text_is_printed_in_order_when_its_own_thread_waits"]
fn prints() -> Test {
    let gpu = testing::device();
    say(&gpu, 1)?;
    std::thread::scope(|scope| scope.spawn(|| say(&gpu, 2).and(gpu.finish())).join().unwrap())?;
    [3, 9, 4].into_iter().try_for_each(|number| say(&gpu, number))?;
    println!("waiting");
    gpu.finish()?;
    say(&gpu, 5)?;
    double(&gpu, 7, &mut gpu.zeros(6)?)
}

#[test]
fn text_is_printed_in_order_when_its_own_thread_waits() {
    let (stdout, stderr) = run_alone("reports::prints", &["--nocapture"], &[]);
    assert!(stdout.contains("said 2\nwaiting\nsaid 1\nsaid 3\nsaid 4\nsaid 5\n"), "{stdout}");
    assert!(stderr.contains("warned 9\nnobody waited for this error: shader double panicked"), "{stderr}");
    let (stdout, stderr) = run_alone("reports::prints", &[], &[]);
    assert!(!stdout.contains("said") && !stderr.contains("warned"), "the test harness captures it");
}

#[test]
#[ignore = "run by too_much_text_is_cut_with_a_notice"]
fn floods() -> Test {
    let gpu = testing::device();
    run(&gpu, *CHATTY, 128_000, &[Arg::value(&0u32)])?;
    gpu.finish()?;
    say(&gpu, 1)?;
    gpu.finish()
}

#[test]
fn too_much_text_is_cut_with_a_notice() {
    let (stdout, stderr) = run_alone("reports::floods", &["--nocapture"], &[]);
    let fit = (1 << 20) / 12;
    assert_eq!([stdout.matches("said 0\n").count(), stdout.matches("said 1\n").count()], [fit, 1]);
    assert_eq!(stderr.matches(&format!("cut: {} more messages", 128_000 - fit)).count(), 1, "{stderr}");
}
