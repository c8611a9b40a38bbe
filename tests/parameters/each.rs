use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shader_runtime::prelude::*;
use shader_runtime::{Grid, GridError, Kernel, KernelArg, testing};

use crate::support::{self, gpu};
use crate::{Outcome, assert_panics, assert_refused};

#[shader(compute, workgroup_size(64))]
fn saxpy(a: f32, #[each] x: &f32, #[each] y: &mut f32) {
    *y += a * x;
}

#[test]
fn invocations_past_the_grid_do_nothing() -> Outcome {
    validate!(saxpy);
    let (gpu, x) = (gpu(), Vec::from_iter((0..200u8).map(f32::from)));
    for len in [0, 1, 63, 64, 65, 150] {
        let (mut y, mut want) = (gpu.buffer(&[0.5; 200])?, [0.5; 200]);
        let given = gpu.buffer(&x)?;
        saxpy::dispatch(&gpu, len, 2.0, given.slice(7..), y.slice_mut(3..))?;
        gpu.dispatch(len, saxpy::with(1.0, &given, &mut y))?;
        saxpy::run_on_cpu(len, 2.0, &x[7..], &mut want[3..]);
        saxpy::run_on_cpu(len, 1.0, &x, &mut want);
        assert_eq!(y.to_vec()?, want);
        assert_eq!(want[len + 3], 0.5);
    }
    assert!(saxpy::__TWIN.report.is_none(), "nothing is left to check");
    Ok(())
}

#[test]
fn a_buffer_must_have_an_element_for_each() -> Outcome {
    let gpu = gpu();
    let (x, mut y) = (gpu.buffer(&[1.0; 10])?, gpu.buffer(&[1.0; 9])?);
    let phrase = "`y` of shader saxpy has 9 elements, and each of 10 invocations needs its own";
    assert_refused(saxpy::dispatch(&gpu, 10, 2.0, &x, &mut y), phrase);
    assert_refused(gpu.dispatch([5, 2], saxpy::with(2.0, &x, &mut y)), phrase);
    assert_refused(saxpy::dispatch(&gpu, [1u32 << 16, 1 << 16], 2.0, &x, &mut y), "each of 4294967296 invocations");
    assert_refused(saxpy::dispatch(&gpu, Workgroups([1; 3]), 2.0, &x, &mut y), "each of 64 invocations");
    assert_refused(gpu.dispatch_indirect(&gpu.buffer(&[1; 3])?, saxpy::with(2.0, &x, &mut y)), "can't be checked");
    assert_panics(|| saxpy::run_on_cpu(10, 2.0, &[1.0; 10], &mut [1.0; 9]), phrase);
    assert_eq!(y.to_vec()?, [1.0; 9]);

    struct Own;
    impl Grid for Own {
        fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
            3.workgroups(size)
        }
    }
    assert_refused(saxpy::dispatch(&gpu, Own, 2.0, &x, &mut y), "needs its invocations counted");
    Ok(())
}

#[shader(compute, workgroup_size(4, 2, 2))]
fn ids_in_blocks(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[each] out: &mut UVec4,
) {
    *out = id.extend(lane + 1);
}

#[shader(compute, workgroup_size(8))]
fn ids_in_rows(
    #[each] out: &mut UVec4,
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(global_invocation_id)] id: UVec3,
) {
    *out = id.extend(group.element_sum() + 1);
}

#[test]
fn elements_go_row_by_row() -> Outcome {
    validate!(ids_in_blocks, ids_in_rows);
    let split = testing::Options::default().limits(|limits| limits.max_compute_work_group_count = [2; 3]);
    let gpu = gpu();
    for gpu in if testing::is_simulator(&gpu) { vec![gpu] } else { vec![gpu, split.open()] } {
        for grid @ [width, height, depth] in [[19, 1, 1], [5, 3, 1], [1, 7, 1], [19, 5, 3], [1, 1, 5]] {
            let len = (width * height * depth) as usize;
            let [mut blocks, mut rows] = [(); 2].map(|()| vec![UVec4::ZERO; len + 1]);
            let mut out = gpu.buffer(&blocks)?;
            ids_in_blocks::run_on_cpu(grid, &mut blocks);
            ids_in_blocks::dispatch(&gpu, grid, &mut out)?;
            assert_eq!(out.to_vec()?, blocks);
            ids_in_rows::run_on_cpu(grid, &mut rows);
            ids_in_rows::dispatch(&gpu, grid, &mut out)?;
            assert_eq!(out.to_vec()?, rows);
            let number = |id: &UVec4| ((id.z * height + id.y) * width + id.x) as usize;
            assert!(blocks[..len].iter().map(number).eq(0..len) && blocks[len] == UVec4::ZERO);
        }
    }
    Ok(())
}

const TRIPLE: usize = 3;

#[shader(compute, workgroup_size(8))]
fn spread(
    #[each] row: &[u32],
    #[each(chunks(TRIPLE))] out: &mut [u32],
    #[each] ends: &mut [u32; 2],
    total: &AtomicU32,
) {
    let sum: u32 = row.iter().sum();
    out.fill(sum + out.len() as u32);
    *ends = [row[0], row[row.len() - 1]];
    total.fetch_add(sum, Relaxed);
}

#[test]
fn an_invocation_can_have_a_chunk() -> Outcome {
    validate!(spread);
    let (gpu, rows) = (gpu(), Vec::from_iter(0..11 * 5));
    let (mut want, mut want_ends, want_total) = ([0; 31], [[0; 2]; 11], AtomicU32::new(0));
    spread::run_on_cpu(11, &rows, &mut want, &mut want_ends, &want_total);
    assert_eq!((want[0], want[30], want_ends[10]), (13, 261, [50, 54]));

    let (given, mut out, mut ends, mut total) =
        (gpu.buffer(&rows)?, gpu.zeros(31)?, gpu.zeros::<u32>(22)?, gpu.zeros(1)?);
    spread::dispatch(&gpu, 11, &given, &mut out, ends.cast_mut(), &mut total)?;
    assert_eq!((out.to_vec()?, total.to_vec()?), (want.to_vec(), vec![want_total.into_inner()]));
    assert_eq!(ends.to_vec()?, want_ends.concat());

    assert_refused(
        spread::dispatch(&gpu, 10, &given, &mut out, ends.cast_mut(), &mut total),
        "can't share them equally",
    );
    assert_refused(
        spread::dispatch(&gpu, 11, &given, out.slice_mut(1..), ends.cast_mut(), &mut total),
        "use a grid of 10",
    );
    Ok(())
}

#[shader(compute, workgroup_size(8))]
fn reverse_groups(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [u32; 8],
    #[each] value: &mut u32,
) {
    shared[lane as usize] = *value;
    workgroup_barrier();
    *value = shared[7 - lane as usize];
}

#[test]
fn a_barrier_needs_whole_workgroups() -> Outcome {
    validate!(reverse_groups);
    let (gpu, mut want) = (gpu(), Vec::from_iter(0..16));
    let mut values = gpu.buffer(&want)?;
    assert_refused(reverse_groups::dispatch(&gpu, 12, &mut values), "ends inside a workgroup");
    assert_panics(|| reverse_groups::run_on_cpu(12, &mut want), "ends inside a workgroup");
    reverse_groups::dispatch(&gpu, 16, &mut values)?;
    reverse_groups::run_on_cpu(16, &mut want);
    assert_eq!((values.to_vec()?, want[8]), (want, 15));
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn meet(arrived: &AtomicU32, #[each] others: &mut u32) {
    arrived.fetch_add(1, Relaxed);
    *others = (0..u32::MAX).map(|_| arrived.load(Relaxed) - 1).find(|count| *count > 0).unwrap_or(0);
}

#[shader(compute, workgroup_size(4))]
fn look_up(table: &[u32], #[each] value: &mut u32) {
    *value = table[*value as usize];
}

#[test]
fn the_cpu_uses_its_cores_and_passes_a_panic_on() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut others = [0; 2];
    meet::run_on_cpu(2, &AtomicU32::new(u32::from(cores == 1)), &mut others);
    assert!(others.iter().all(|count| *count > 0), "the first invocation never saw the second");
    assert_panics(
        || look_up::run_on_cpu(1000, &[0; 999], &mut Vec::from_iter(0..1000)),
        "the len is 999 but the index is 999",
    );
}

#[test]
fn an_engine_passes_the_grid_and_cannot_overrun() -> Outcome {
    let values: Vec<_> = saxpy::LAYOUT.values.iter().map(|value| (value.name, value.offset, value.size)).collect();
    assert_eq!(values, [("a", 0, 4), ("grid", 4, 12)]);
    let gpu = gpu();
    if testing::is_simulator(&gpu) {
        return Ok(());
    }
    let kernel = Kernel::from_bytes(&support::to_bytes(saxpy::SPIRV), "saxpy")?;
    let (x, mut y) = (gpu.buffer(&[1.0f32; 64])?, gpu.buffer(&[1.0f32; 64])?);
    for (width, len) in [(5, 64), (64, 8)] {
        let values = [2.0f32.to_bits(), width, 1, 1];
        let args = [KernelArg::read(&x), KernelArg::write(y.slice_mut(..len)), KernelArg::value(&values)];
        // SAFETY: the module is valid, and guards its loads and stores.
        unsafe { kernel.dispatch(&gpu, 64, &args) }?;
    }
    assert_eq!(y.to_vec()?[4..9], [5.0, 3.0, 3.0, 3.0, 1.0]);
    Ok(())
}
