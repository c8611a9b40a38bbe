use shader_runtime::__private::{Arg, ParamKind, SliceUsage::*, Twin};
use shader_runtime::testing::{self, Domain, Event, Options};

use crate::support::*;

#[test]
fn dependent_dispatches_see_each_other() -> Test {
    for gpu in testing::devices() {
        let (mut a, mut b) = (gpu.buffer(&[1; 100])?, gpu.zeros(100)?);
        for _ in 0..10 {
            saxpy(&gpu, 1, &a, &mut b)?;
            saxpy(&gpu, 1, &b, &mut a)?;
        }
        drop(b);
        assert_eq!(a.to_vec()?, [10_946; 100]);
        assert_eq!(testing::pipelines(&gpu), 1);
    }
    Ok(())
}

fn barrier(from: Domain, to: Domain) -> Event {
    Event::Barrier { from: vec![from], to: vec![to] }
}

#[test]
fn barriers_come_only_at_hazards() -> Test {
    use Domain::{Compute, Transfer};
    use Event::Dispatch;
    let gpu = Options::default().trace().open();
    let [mut a, mut b, mut c, mut d] = [(); 4].map(|()| gpu.buffer(&[1]).unwrap());
    // On a GPU the buffers were filled by copies, which this settles.
    saxpy(&gpu, 0, &a, &mut d)?;
    saxpy(&gpu, 0, &c, &mut d)?;
    saxpy(&gpu, 0, &a, &mut d)?;
    let events = || testing::take_events(&gpu);
    events();

    saxpy(&gpu, 1, &a, &mut b)?;
    saxpy(&gpu, 1, &a, &mut c)?;
    assert_eq!(events(), [Dispatch, Dispatch], "reads share");
    saxpy(&gpu, 1, &b, &mut d)?;
    saxpy(&gpu, 1, &c, &mut a)?;
    assert_eq!(events(), [barrier(Compute, Compute), Dispatch, Dispatch], "one barrier settles all before it");
    saxpy(&gpu, 1, &c, &mut b)?;
    assert_eq!(events(), [barrier(Compute, Compute), Dispatch], "a write after a read");
    gpu.flush()?;
    saxpy(&gpu, 1, &c, &mut b)?;
    assert_eq!(events(), [Event::Submit, barrier(Compute, Compute), Dispatch], "a write after a write");
    c.copy_from(&d)?;
    assert_eq!(events(), [barrier(Compute, Transfer), Event::Transfer], "other domains need their own");
    saxpy(&gpu, 1, &c, &mut a)?;
    assert_eq!(events(), [barrier(Transfer, Compute), Dispatch]);
    assert_eq!(a.to_vec()?, [6]);
    Ok(())
}

#[test]
fn the_layers_notice_a_missing_barrier() -> Test {
    let is_noticed = |submit_between| -> Result<bool, shader_runtime::Error> {
        // SAFETY: the race is on numbers that nothing reads.
        let gpu = unsafe { Options::default().omit_barriers() }.open();
        let [x, mut y, mut z] = [(); 3].map(|()| gpu.buffer(&[1]).unwrap());
        saxpy(&gpu, 1, &x, &mut y)?;
        if submit_between {
            gpu.flush()?;
        }
        z.copy_from(&y)?;
        gpu.finish()?;
        let messages = testing::take_messages(&gpu).join("\n");
        Ok(messages.contains("READ_AFTER_WRITE") || messages.contains("READ-AFTER-WRITE"))
    };
    assert!(is_noticed(false)?);
    // There is no hazard if the runtime happens to see the first batch finish before it starts the second.
    assert!((0..20).any(|_| is_noticed(true).unwrap()));
    Ok(())
}

#[test]
fn empty_work_is_fine_and_a_foreign_buffer_is_not() -> Test {
    let [gpu, other] = testing::devices();
    let (x, mut y) = (gpu.zeros::<u32>(0)?, gpu.zeros::<u32>(0)?);
    for grid in [0, 64] {
        let args = [Arg::value(&1u32), Arg::slice((&x).into()), Arg::slice_mut(&mut y)];
        run(&gpu, *SAXPY, grid, &args)?;
        assert_fails(run(&other, *SAXPY, grid, &args), &["`x` of shader saxpy", "another `Device`"]);
        assert_fails(run(&gpu, *SAXPY, -1, &args), &["negative"]);
    }
    assert_fails(y.copy_from(&other.zeros(0)?), &["another `Device`"]);
    assert_eq!(y.to_vec()?, []);
    Ok(())
}

twins! {
    LOOK_UP = Shader::compute("look_up", [8, 1, 1])
        .spec("uint", "gain")
        .spec("bool", "negate")
        .resource("first", ") uniform first_block { uvec4 first[13]; }", ParamKind::Uniform)
        .value("uvec4 second[13]", 208)
        .slice("uint", "sums", Write)
        .main("uint i = id.x; if (i < sums_len) sums(i) = (gain * first[i / 4][i % 4] + second[12][i % 4]) * (negate ? -1 : 1);");
    TRIPLES = Shader::compute("triples", [1; 3]).slice("uint[3]", "rows", Write).main("if (id.x < rows_len) rows(id.x)[2] += id.x + 1;");
}

#[test]
fn specialization_uniforms_and_large_parameters() -> Test {
    let table: [u32; 52] = std::array::from_fn(|i| i as u32);
    for gpu in testing::devices() {
        let mut sums = gpu.zeros::<u32>(8)?;
        for (gain, negate, range) in [(10u32, false, 1..4), (100, true, 5..7), (10, false, 7..8)] {
            let part = sums.slice_mut(range);
            let args =
                [Arg::value(&gain), Arg::value(&negate), Arg::value(&table), Arg::value(&table), Arg::slice_mut(part)];
            gpu.dispatch(8, call(*LOOK_UP, &args))?;
        }
        assert_eq!(sums.to_vec()?, [0, 48, 59, 70, 0, -48, -149, 48].map(i32::cast_unsigned));
        assert_eq!(testing::pipelines(&gpu), 2);
    }
    Ok(())
}

#[test]
fn a_slice_of_a_buffer_past_the_range_limit_is_bound_alone() -> Test {
    let limits = |limits: &mut shader_runtime::ash::vk::PhysicalDeviceLimits| {
        (limits.max_storage_buffer_range, limits.min_storage_buffer_offset_alignment) = (1024, 256);
    };
    let gpu = Options::default().limits(limits).open();
    let (mut rows, mut want) = (gpu.zeros::<[u32; 3]>(1000)?, vec![[0; 3]; 1000]);
    for range in [0..85, 63..70, 333..350, 990..1000, 1000..1000] {
        run(&gpu, *TRIPLES, 90, &[Arg::slice_mut(rows.slice_mut(range.clone()))])?;
        want[range].iter_mut().zip(1..).for_each(|(row, number)| row[2] += number);
    }
    assert_fails(
        run(&gpu, *TRIPLES, 1, &[Arg::slice_mut(&mut rows)]),
        &["`rows`", "12000", "maxStorageBufferRange is 1024"],
    );
    assert_eq!(rows.to_vec()?, want);
    Ok(())
}

fn number(padding: u32) -> &'static Twin {
    Shader::compute("number", [2, 1, 1])
        .slice("uint", "cells", Write)
        .change(|twin| twin.block.size += padding)
        .main("uint i = (id.z * groups.y + id.y) * groups.x * 2 + id.x; if (i < cells_len) cells(i) += i + groups.z;")
}

#[test]
fn a_grid_past_the_limit_is_split() -> Test {
    let gpu = Options::default().limits(|limits| limits.max_compute_work_group_count = [4, 3, 2]).trace().open();
    for twin in [number(0), number(200)] {
        let mut cells = gpu.zeros::<u32>(18 * 7 * 3)?;
        run(&gpu, twin, [18, 7, 3], &[Arg::slice_mut(&mut cells)])?;
        assert_eq!(testing::take_events(&gpu).iter().filter(|event| **event == Event::Dispatch).count(), 3 * 3 * 2);
        assert_fails(
            run(&gpu, twin, [u32::MAX; 3], &[Arg::slice_mut(&mut cells)]),
            &["grid of shader number", "smaller"],
        );
        assert_eq!(cells.to_vec()?, (3..3 + 18 * 7 * 3).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn indirect_counts_are_read_on_the_device_and_checked() -> Test {
    let twin = number(0);
    for gpu in testing::devices() {
        let (mut counts, mut cells) = (gpu.zeros::<u32>(4)?, gpu.zeros::<u32>(10)?);
        saxpy(&gpu, 1, &gpu.buffer(&[9, 2, 1, 2])?, &mut counts)?;
        gpu.dispatch_indirect(counts.slice(1..), call(twin, &[Arg::slice_mut(&mut cells)]))?;
        assert_fails(
            gpu.dispatch_indirect(counts.slice(2..), call(twin, &[Arg::slice_mut(&mut cells)])),
            &["3 counts"],
        );

        counts.write(&[1, u32::MAX, 1, 0])?;
        let past = || gpu.dispatch_indirect(&counts, call(twin, &[Arg::slice_mut(&mut cells)]));
        std::thread::scope(|scope| scope.spawn(past).join().unwrap())?;
        assert_fails(cells.to_vec(), &["shader number", "[1, 4294967295, 1] workgroups", "limit"]);
        assert_eq!(cells.to_vec()?, [2, 3, 4, 5, 6, 7, 8, 9, 0, 0]);
    }
    Ok(())
}

#[test]
fn what_the_device_lacks_is_named_before_the_driver_sees_it() {
    let gpu =
        Options::default().no_features().limits(|limits| limits.max_per_stage_descriptor_storage_buffers = 1).open();
    let refuses = |shader: Shader, body, parts: &[&str]| assert_fails(run(&gpu, shader.main(body), 1, &[]), parts);
    let plain = || Shader::compute("needy", [1; 3]);
    refuses(plain().declare("shared double x;"), "x = 1.0lf;", &["shader needy needs `shaderFloat64`", gpu.name()]);
    refuses(Shader::compute("needy", [64, 64, 1]), "", &["4096", "maxComputeWorkGroupInvocations"]);
    refuses(plain().change(|twin| twin.workgroup_bytes = 1 << 30), "", &["maxComputeSharedMemorySize"]);
    refuses(plain().assembly(|text| format!("OpCapability Tessellation\n{text}")), "", &["`Tessellation`"]);

    let (x, mut y) = (gpu.zeros(1).unwrap(), gpu.zeros(1).unwrap());
    assert_fails(saxpy(&gpu, 1, &x, &mut y), &["takes 2", "maxPerStageDescriptorStorageBuffers is 1"]);
    assert_eq!(testing::pipelines(&gpu), 0);
}

#[test]
fn lavapipe_is_not_given_branches_that_it_would_ignore() -> Test {
    let gpu = testing::device();
    let nested =
        |depth| run(&gpu, Shader::compute("deep", [1; 3]).change(|twin| twin.nesting = depth).main(""), 1, &[]);
    nested(80)?;
    assert_eq!(nested(81).is_err_and(|error| error.to_string().contains("flatten")), gpu.name().contains("llvmpipe"));
    Ok(())
}

#[test]
fn float_preservation_is_removed_where_the_device_lacks_it() -> Test {
    let preserving = |text: String| {
        let capability =
            "OpCapability SignedZeroInfNanPreserve\nOpExtension \"SPV_KHR_float_controls\"\n%1 = OpExtInstImport";
        let mode = "OpExecutionMode %main SignedZeroInfNanPreserve 32\nOpExecutionMode";
        text.replacen("%1 = OpExtInstImport", capability, 1).replacen("OpExecutionMode", mode, 1)
    };
    let twin = Shader::compute("halve", [1; 3]).slice("float", "x", Write).assembly(preserving).main("x(0) /= 2;");
    for gpu in [testing::device(), Options::default().no_features().open()] {
        let mut x = gpu.buffer(&[3.0f32])?;
        run(&gpu, twin, 1, &[Arg::slice_mut(&mut x)])?;
        assert_eq!(x.to_vec()?, [1.5]);
    }
    Ok(())
}

#[test]
fn threads_share_a_device() -> Test {
    for gpu in testing::devices() {
        let ones = gpu.buffer(&[1; 2])?;
        let work = |a| -> Test {
            let mut sum = gpu.zeros(2)?;
            for round in 1..=5 {
                (0..150).try_for_each(|_| saxpy(&gpu, a, &ones, &mut sum))?;
                assert_eq!(sum.to_vec()?, [a * 150 * round; 2]);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            [1, 2, 3, 4].map(|a| scope.spawn(move || work(a))).into_iter().try_for_each(|thread| thread.join().unwrap())
        })?;
    }
    Ok(())
}

#[test]
fn many_dispatches_with_no_wait_hold_memory_flat() -> Test {
    let twin = Shader::compute("count", [1; 3])
        .slice("uint", "n", Write)
        .reporting(false)
        .change(|twin| twin.block.size = 200);
    let (twin, gpu) = (twin.main("n(0) += 1;"), testing::device());
    let mut count = gpu.zeros::<u32>(1)?;
    for _ in 0..100_000 {
        run(&gpu, twin, 1, &[Arg::slice_mut(&mut count)])?;
    }
    assert!(testing::allocated_bytes(&gpu) < 6 << 20, "the parameters alone took 20 million bytes");
    assert_eq!(count.to_vec()?, [100_000]);
    Ok(())
}
