//! References that see plain data as other plain data, in variables and in buffers.

use std::num::Wrapping;
use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_mut, cast_ref, cast_slice, cast_slice_mut};
use shader_runtime::glam::{Mat3, Mat4, Quat, UVec2, UVec3, Vec3A, Vec4};
use shader_runtime::{DeviceCopy, shader};

use crate::support::{gpu, validate};
use crate::{digest, spread};

fn fold(numbers: &[u32]) -> u32 {
    numbers.iter().fold(1, |hash, number| hash.rotate_left(7) ^ number)
}

fn chunks(n: u32) -> u32 {
    let mut words: [u32; 11] = std::array::from_fn(|i| n.rotate_left(i as u32));
    let (triples, rest) = words[n as usize % 4..].as_chunks_mut::<3>();
    triples[n as usize % 2][n as usize % 3] ^= rest.len() as u32 + 9;
    triples.swap(0, 1);
    let (front, pairs) = words.as_rchunks::<2>();
    let (fours, _) = pairs.as_chunks::<2>();
    let [[a, b], [c, _]] = fours[n as usize % 2];
    fold(&words) ^ fold(front) ^ fold(fours.as_flattened().as_flattened()) ^ fold(&[a, b, c])
}

fn flattened(n: u32) -> u32 {
    let mut cube = [[[1, 2, 3], [4, n, 6]], [[7, 8, 9], [n / 2, 11, 12]]];
    let flat = cube.as_flattened_mut().as_flattened_mut();
    flat[n as usize % 12] ^= 0xF0;
    flat[2..9].reverse();
    let (fives, _) = flat.as_chunks::<5>();
    fold(&fives[n as usize % 2]) ^ fold(&cube[1][n as usize % 2]) ^ [[0u32; 0]; 3].as_flattened().len() as u32
}

/// None of these has a fixed layout.
fn elements_of_any_type(n: u32) -> u32 {
    let mut pairs = [[(n, Some(1u8)), (2, None), (3, Some(7))], [(4, None), (n / 3, Some(2)), (6, None)]];
    let (twos, _) = pairs.as_flattened_mut().as_chunks_mut::<2>();
    twos[n as usize % 3][n as usize % 2].1 = Some(n as u8);
    let references = [[&n, &5], [&6, &7]];
    let number = |(a, b): (u32, Option<u8>)| a ^ b.map_or(300, u32::from);
    fold(&pairs[0].map(number)) ^ fold(&pairs[1].map(number)) ^ references.as_flattened()[n as usize % 4]
}

fn glam_as_arrays(n: u32) -> u32 {
    let (mut vector, mut matrix) = (UVec3::new(n, 2, 3), Mat4::from_diagonal(Vec4::new(1.0, 2.0, 3.0, n as f32)));
    vector.as_mut()[n as usize % 3] ^= 8;
    vector.as_mut().rotate_left(1);
    matrix.as_mut()[n as usize % 16] += 5.0;
    let floats = [
        matrix.as_ref().iter().sum::<f32>(),
        matrix.col(n as usize % 4).y,
        Mat3::from_mat4(matrix).as_ref()[n as usize % 9],
        Quat::from_xyzw(1.0, 2.0, 3.0, 4.0).as_ref()[n as usize % 4],
        Vec3A::new(5.0, 6.0, 7.0).as_ref()[n as usize % 3],
    ];
    fold(vector.as_ref()) ^ fold(&floats.map(f32::to_bits))
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, DeviceCopy)]
#[repr(C)]
struct Record {
    tag: [u8; 2],
    length: u16,
    weight: f32,
    stamp: u64,
}

fn record(n: u32) -> Record {
    Record { tag: [n as u8, 7], length: (n >> 5) as u16, weight: n as f32, stamp: spread(n) }
}

fn casts_of_references(n: u32) -> u32 {
    let mut records = [record(n), record(n / 7), record(!n)];
    cast_slice_mut::<_, u8>(&mut records)[n as usize % 48] ^= 0x21;
    cast_slice_mut::<_, [u16; 3]>(&mut records)[n as usize % 8] = [1, 2, n as u16];
    bytes_of_mut(&mut records[1]).swap(3, 9);
    cast_mut::<_, [i32; 4]>(&mut records[2])[n as usize % 4] ^= -0x100;
    let (words, halves): (&[u32], &[u64; 2]) = (cast_slice(&records), cast_ref(&records[n as usize % 3]));
    fold(words) ^ digest(*halves) ^ u32::from(bytes_of(&spread(n))[n as usize % 8])
}

fn casts_of_pointers(n: u32) -> u32 {
    #[repr(transparent)]
    struct Wrapper((u32, u8));
    let (pair, words, vector) = ((n, 3u8), [n, !n, n / 3, 4], UVec2::new(n, 9));
    // SAFETY: each pointer stays inside what it was made from, and a transparent type has its field's layout.
    unsafe {
        let wrapper = &*(&raw const pair).cast::<()>().cast::<Wrapper>();
        let wrapping: &[Wrapping<u32>] = std::mem::transmute::<&[u32], _>(&words[1..]);
        let across = (&words as *const [u32] as *const u8).add(n as usize % 9).cast::<u64>().read_unaligned();
        let lanes = std::slice::from_raw_parts(&vector as *const _ as *const u32, 2);
        wrapper.0.0 ^ wrapping[n as usize % 3].0 ^ digest([across]) ^ fold(lanes) ^ fold(std::slice::from_ref(&n))
    }
}

cases!(chunks, flattened, elements_of_any_type, glam_as_arrays, casts_of_references, casts_of_pointers);

#[shader(compute, workgroup_size(8))]
fn in_buffers(
    #[builtin(global_invocation_id)] id: UVec3,
    records: &[Record],
    rows: &mut [[u32; 3]],
    bytes: &mut [u8],
    counters: &[AtomicU32],
) {
    let i = id.x as usize;
    let (word, byte) = (cast_slice::<_, u32>(records)[i], cast_slice::<_, u8>(records)[i * 3]);
    rows.as_flattened_mut().as_chunks_mut::<2>().0[i] = [word, byte.into()];
    bytes.as_chunks_mut::<4>().0[i] = cast_slice::<_, [u8; 4]>(records)[i + 1];
    counters.as_chunks::<2>().0[i % 2][i % 3 % 2].fetch_add(word & 0xFF, Ordering::Relaxed);
}

#[test]
fn views_of_buffers_give_the_cpus_answer() -> Result<(), shader_runtime::Error> {
    validate(in_buffers::SPIRV);
    let records: Vec<_> = (0..7).map(|i| record(0x9E37_79B9 >> i)).collect();
    let (mut rows, mut bytes, counters) = ([[0; 3]; 16], [0; 96], [0; 4].map(AtomicU32::new));
    in_buffers::run_on_cpu(24, &records, &mut rows, &mut bytes, &counters);

    let gpu = gpu();
    let (mut gpu_rows, mut gpu_bytes, mut gpu_counters) = (gpu.zeros(16)?, gpu.zeros(96)?, gpu.zeros::<u32>(4)?);
    in_buffers::dispatch(&gpu, 24, &gpu.buffer(&records)?, &mut gpu_rows, &mut gpu_bytes, &mut gpu_counters)?;
    assert_eq!(gpu_rows.to_vec()?, rows);
    assert_eq!(gpu_bytes.to_vec()?, bytes);
    assert_eq!(gpu_counters.to_vec()?, counters.map(AtomicU32::into_inner));
    Ok(())
}
