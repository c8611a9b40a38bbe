//! Each invocation knows its place, however the grid is given or split.

use shader_runtime::prelude::*;
use shader_runtime::testing;

use crate::{Outcome, panic_of, support};

#[shader]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Place {
    global: UVec3,
    local: UVec3,
    index: u32,
    group: UVec3,
    groups: UVec3,
}

#[shader(compute, workgroup_size(4, 3, 2))]
fn locate(
    #[builtin(global_invocation_id)] global: UVec3,
    #[builtin(local_invocation_id)] local: UVec3,
    #[builtin(local_invocation_index)] index: u32,
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(num_workgroups)] groups: UVec3,
    places: &mut [Place],
) {
    let size = groups * uvec3(4, 3, 2);
    places[((global.z * size.y + global.y) * size.x + global.x) as usize] =
        Place { global, local, index, group, groups };
}

const INVOCATIONS: usize = 12 * 15 * 6;

fn on_cpu() -> Vec<Place> {
    let mut places = vec![Place::default(); INVOCATIONS];
    locate::run_on_cpu(Workgroups([3, 5, 3]), &mut places);
    let (global, local, group) = (uvec3(11, 14, 5), uvec3(3, 2, 1), uvec3(2, 4, 2));
    assert_eq!(places.last(), Some(&Place { global, local, index: 23, group, groups: uvec3(3, 5, 3) }));
    places
}

#[test]
fn a_grid_is_rounded_up_and_split_unseen() -> Outcome {
    validate!(locate);
    let narrow = testing::Options::default().limits(|limits| limits.max_compute_work_group_count = [2; 3]);
    for gpu in [support::gpu(), narrow.open()] {
        let mut places = gpu.zeros(INVOCATIONS)?;
        locate::dispatch(&gpu, [9, 15, 5], &mut places)?;
        assert_eq!(places.to_vec()?, on_cpu());
    }
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn plan(groups: UVec3, counts: &mut [u32]) {
    counts.copy_from_slice(&groups.to_array());
}

#[test]
fn one_shader_sizes_the_grid_of_the_next() -> Outcome {
    validate!(plan);
    let gpu = support::gpu();
    let (mut counts, mut places) = (gpu.zeros(4)?, gpu.zeros(INVOCATIONS)?);
    plan::dispatch(&gpu, 1, uvec3(3, 5, 3), counts.slice_mut(1..))?;
    gpu.dispatch_indirect(counts.slice(1..), locate::with(&mut places))?;
    assert_eq!(places.to_vec()?, on_cpu());
    Ok(())
}

#[test]
fn indirect_counts_of_zero_or_past_the_limit_run_nothing() -> Outcome {
    let gpu = support::gpu();
    let mut places = gpu.zeros(INVOCATIONS)?;
    gpu.dispatch_indirect(&gpu.buffer(&[3, 0, 3])?, locate::with(&mut places))?;
    gpu.finish()?;
    gpu.dispatch_indirect(&gpu.buffer(&[1, u32::MAX, 1])?, locate::with(&mut places))?;
    let panic = panic_of(gpu.finish());
    assert!(panic.to_string().contains("locate") && panic.message.contains("4294967295"), "{panic}");
    assert_eq!(places.to_vec()?, [Place::default(); INVOCATIONS]);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn measure(first: &[u8], second: &[Vec3], lengths: &mut [u32]) {
    (lengths[0], lengths[1]) = (first.len() as u32, second.len() as u32);
}

#[test]
fn a_slice_has_its_own_length_even_when_empty() -> Outcome {
    validate!(measure);
    let gpu = support::gpu();
    let (bytes, vectors, mut lengths) = (gpu.zeros(7)?, gpu.zeros(5)?, gpu.buffer(&[9; 6])?);
    measure::dispatch(&gpu, 1, &bytes, &vectors, lengths.slice_mut(0..2))?;
    measure::dispatch(&gpu, 1, bytes.slice(1..4), vectors.slice(5..), lengths.slice_mut(2..4))?;
    measure::dispatch(&gpu, 1, &gpu.zeros(0)?, vectors.slice(1..3), lengths.slice_mut(4..6))?;
    assert_eq!(lengths.to_vec()?, [7, 5, 3, 0, 0, 2]);
    Ok(())
}
