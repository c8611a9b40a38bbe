//! Data races, and how they are told.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shader_runtime::prelude::*;

use crate::{finds, simulator, simulators};

const PUT: u32 = line!() + 2;
fn put(tile: &mut [u32; 64], at: usize, value: u32) {
    tile[at] = value;
}

#[shader(compute, workgroup_size(64))]
fn reverse(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] tile: &mut [u32; 64],
    wait: u32,
    data: &mut [u32],
) {
    put(tile, lane as usize, data[lane as usize]);
    match wait {
        1 => workgroup_barrier(),
        2 => storage_barrier(),
        _ => {}
    }
    data[lane as usize] = tile[63 - lane as usize];
}

#[test]
fn a_race_names_the_element_both_accesses_and_the_remedy() {
    let gpu = shader_runtime::Simulator::new().subgroup_size(64).device().unwrap();
    let _label = gpu.label("flip");
    reverse::dispatch(&gpu, 64, 0, &mut gpu.zeros(64).unwrap()).unwrap();
    let file = file!();
    let (write, call, read) = (PUT, PUT + 10, PUT + 16);
    let want = format!(
        "shader reverse panicked at {file}:{read}:27, invocation (0, 0, 0): data race on `tile[63]`
  invocation (63, 0, 0) wrote it at {file}:{write}:5
    in `put`, called at {file}:{call}:5
  invocation (0, 0, 0) reads it at {file}:{read}:27
  nothing orders them; put `workgroup_barrier()` between them, or make it an atomic
  under the label \"flip\""
    );
    assert_eq!(finds(&gpu, &[]), want);
}

#[test]
fn only_its_own_barrier_orders_workgroup_memory() {
    for gpu in simulators() {
        let mut data = gpu.buffer(&Vec::from_iter(0..64)).unwrap();
        reverse::dispatch(&gpu, 64, 1, &mut data).unwrap();
        assert_eq!(data.to_vec().unwrap(), Vec::from_iter((0..64).rev()));
        for wait in [0, 2] {
            reverse::dispatch(&gpu, 64, wait, &mut data).unwrap();
            finds(&gpu, &["data race on `tile[", "`workgroup_barrier()`"]);
        }
    }
}

#[shader(compute, workgroup_size(64))]
fn rotate(#[builtin(global_invocation_id)] id: UVec3, wait: u32, data: &mut [u32]) {
    let next = data[(id.x as usize + 1) % data.len()];
    match wait {
        1 => workgroup_barrier(),
        2 => storage_barrier(),
        _ => {}
    }
    data[id.x as usize] = next;
}

#[test]
fn a_storage_barrier_orders_a_buffer_within_one_workgroup() {
    for gpu in simulators() {
        let mut data = gpu.buffer(&Vec::from_iter(0..128)).unwrap();
        rotate::dispatch(&gpu, 64, 2, data.slice_mut(64..)).unwrap();
        assert_eq!(data.slice(64..).to_vec().unwrap(), Vec::from_iter((65..128).chain([64])));
        rotate::dispatch(&gpu, 64, 1, data.slice_mut(..64)).unwrap();
        finds(&gpu, &["data race on `data[", "put `storage_barrier()`"]);
        rotate::dispatch(&gpu, 128, 2, &mut data).unwrap();
        finds(&gpu, &["data race on `data[", "no barrier orders two workgroups"]);
    }
}

#[shader]
#[derive(Clone, Copy)]
struct Body {
    flags: [u8; 4],
    position: Vec3,
}

#[shader(compute, workgroup_size(4))]
fn touch(#[builtin(local_invocation_index)] lane: u32, clashes: bool, bodies: &mut [Body]) {
    bodies[1].flags[lane as usize] = 1;
    if lane == 0 {
        bodies[1].position.x = 1.0;
    } else if lane == 1 || clashes {
        bodies[1].position.y += 1.0;
    }
}

#[test]
fn neighbouring_bytes_and_fields_do_not_race() {
    let gpu = simulator();
    let mut bodies = gpu.zeros::<Body>(2).unwrap();
    touch::dispatch(&gpu, 4, false, &mut bodies).unwrap();
    let body = bodies.to_vec().unwrap()[1];
    assert_eq!((body.flags, body.position), ([1; 4], Vec3::new(1.0, 1.0, 0.0)));
    touch::dispatch(&gpu, 4, true, &mut bodies).unwrap();
    finds(&gpu, &["data race on `bodies[1].position.y`"]);
}

#[shader(compute, workgroup_size(8, 8))]
fn paint(#[builtin(global_invocation_id)] id: UVec3, shrink: u32, canvas: &mut StorageImage2d<R32Uint>) {
    let at = id.truncate() / shrink;
    canvas.store(at, canvas.load(at) + 1);
}

#[test]
fn texels_race() {
    let gpu = simulator();
    let mut canvas = gpu.image::<R32Uint>([16, 16]).unwrap();
    paint::dispatch(&gpu, [16, 16], 1, &mut canvas).unwrap();
    assert_eq!(canvas.to_vec().unwrap(), [1; 256]);
    paint::dispatch(&gpu, [16, 16], 2, &mut canvas).unwrap();
    finds(&gpu, &["data race on `canvas["]);
}

#[shader(compute, workgroup_size(64))]
fn count(#[builtin(global_invocation_id)] id: UVec3, writer: u32, total: &[AtomicU32], shared: &mut [u32]) {
    total[0].fetch_add(shared[0], Relaxed);
    if id.x == writer {
        shared[0] = 1;
    }
}

#[test]
fn reads_and_atomics_do_not_race_but_one_write_among_them_does() {
    for gpu in simulators() {
        let (mut total, mut shared) = (gpu.zeros(1).unwrap(), gpu.buffer(&[1]).unwrap());
        count::dispatch(&gpu, 640, u32::MAX, &mut total, &mut shared).unwrap();
        assert_eq!(total.to_vec().unwrap(), [640]);
        for writer in [0, 70, 639] {
            count::dispatch(&gpu, 640, writer, &mut total, &mut shared).unwrap();
            finds(&gpu, &["data race on `shared[0]`"]);
        }
    }
}
