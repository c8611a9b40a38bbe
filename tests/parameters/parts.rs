use std::ops::{Range, RangeFrom, RangeInclusive};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shader_runtime::prelude::*;

use crate::support::gpu;
use crate::{Outcome, assert_refused};

#[shader]
struct Window {
    span: Range<usize>,
    step: Option<usize>,
    gain: u32,
}

#[shader(compute, workgroup_size(1))]
fn describe(
    (count, (shift, tint)): (usize, (isize, UVec3)),
    maybe: Option<(u8, [usize; 2])>,
    inclusive: RangeInclusive<i32>,
    from: RangeFrom<u32>,
    window: Window,
    out: &mut [i32; 8],
) {
    out[0] = (count / 2) as i32;
    out[1] = shift as i32 + tint.z as i32;
    out[2] = maybe.map_or(-1, |(byte, [a, b])| i32::from(byte) + (a * b) as i32);
    out[3] = inclusive.sum();
    out[4] = from.take(2).sum::<u32>() as i32;
    out[5] = window.span.step_by(window.step.unwrap_or(1)).map(|at| at as u32 * window.gain).sum::<u32>() as i32;
}

#[test]
fn values_without_a_layout_cross_in_parts() -> Outcome {
    validate!(describe);
    let gpu = gpu();
    let mut exhausted = 4..=4;
    exhausted.next();
    let cases = [(Some((200, [3, 5])), -2..=5, Some(3)), (None, exhausted, None)];
    for (maybe, inclusive, step) in cases {
        let (first, window) = ((u32::MAX as usize, (-7, uvec3(1, 2, 3))), || Window { span: 2..9, step, gain: 10 });
        let (mut out, mut want) = (gpu.zeros(1)?, [0; 8]);
        describe::dispatch(&gpu, 1, first, maybe, inclusive.clone(), 20.., window(), &mut out)?;
        describe::run_on_cpu(1, first, maybe, inclusive, 20.., window(), &mut want);
        assert_eq!((out.to_vec()?, want[0]), (vec![want], i32::MAX));
    }
    let names: Vec<_> = describe::LAYOUT.values.iter().map(|value| value.name).collect();
    assert_eq!(names[3..7], ["maybe.is_some", "maybe.0", "maybe.1[0]", "maybe.1[1]"]);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn area(width: usize, height: usize, shift: isize, #[spec] divisor: usize, out: &mut [u32; 2]) {
    *out = [(width * height / divisor) as u32, (shift >> 40) as u32];
}

#[test]
fn a_usize_is_the_hosts_or_is_refused() -> Outcome {
    validate!(area);
    let gpu = gpu();
    let (mut out, mut want) = (gpu.zeros(1)?, [0; 2]);
    area::dispatch(&gpu, 1, 3 << 20, 5 << 20, -1, 1 << 30, &mut out)?;
    area::run_on_cpu(1, 3 << 20, 5 << 20, -1, 1 << 30, &mut want);
    assert_eq!((out.to_vec()?[0], want), ([15 << 10, u32::MAX], want));
    let phrase = "`height` of shader area is 4294967296, which doesn't fit in 32 bits";
    assert_refused(area::dispatch(&gpu, 1, 1, 1 << 32, 0, 1, &mut out), phrase);
    assert_refused(
        gpu.dispatch(1, area::with(1, 1, -(1 << 31) - 1, 1, &mut out)),
        "`shift` of shader area is -2147483649",
    );
    assert_refused(area::dispatch(&gpu, 1, 1, 1, 0, 1 << 33, &mut out), "`divisor`");
    Ok(())
}

#[shader]
#[derive(Clone, Copy)]
struct Matrix<'a, T> {
    data: &'a [T],
    shape: [usize; 2],
}

#[shader]
struct Target<'a, 'b> {
    cells: &'a mut [f32],
    writes: &'b [AtomicU32],
    bias: Option<&'a [f32]>,
    other_bias: Option<&'b [f32]>,
}

impl<T: Copy> Matrix<'_, T> {
    fn at(self, row: usize, column: usize) -> T {
        self.data[row * self.shape[1] + column]
    }
}

#[shader(compute, workgroup_size(4, 4))]
fn transpose(#[builtin(global_invocation_id)] id: UVec3, from: Matrix<f32>, to: Target, copy: Option<&mut [f32]>) {
    let (row, column) = (id.y as usize, id.x as usize);
    if row < from.shape[0] && column < from.shape[1] {
        let bias = to.bias.or(to.other_bias).map_or(0.0, |bias| bias[column]);
        to.cells[column * from.shape[0] + row] = from.at(row, column) + bias;
        to.writes[0].fetch_add(1, Relaxed);
        if let Some(copy) = copy {
            copy[row * from.shape[1] + column] = from.at(row, column);
        }
    }
}

#[test]
fn a_struct_of_slices_is_a_tuple_of_buffers() -> Outcome {
    validate!(transpose);
    let (gpu, data, bias) = (gpu(), [9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [10.0, 20.0, 30.0]);
    let (mut want, count) = ([0.0; 6], [AtomicU32::new(0)]);
    let target = Target { cells: &mut want, writes: &count, bias: None, other_bias: Some(&bias) };
    transpose::run_on_cpu([3, 2], Matrix { data: &data[1..], shape: [2, 3] }, target, None);

    let (data, bias) = (gpu.buffer(&data)?, gpu.buffer(&bias)?);
    let (mut cells, mut writes, mut copy) = (gpu.zeros(6)?, gpu.zeros(1)?, gpu.zeros(6)?);
    transpose::dispatch(&gpu, [3, 2], (data.slice(1..), [2, 3]), (&mut cells, &mut writes, None, Some(&bias)), None)?;
    assert_eq!((cells.to_vec()?, want[5]), (want.to_vec(), 36.0));
    gpu.dispatch([3, 2], transpose::with((&data, [2, 3]), (&mut cells, &mut writes, None, None), Some(&mut copy)))?;
    assert_eq!((copy.to_vec()?, writes.to_vec()?), (data.slice(..6).to_vec()?, vec![12]));

    transpose::dispatch(&gpu, [3, 3], (&data, [3, 3]), (&mut gpu.zeros(9)?, &mut writes, None, None), None)?;
    assert_refused(gpu.finish(), "`from.data`");
    Ok(())
}

#[shader(compute, workgroup_size(4))]
fn rotate(
    #[builtin(local_invocation_index)] lane: u32,
    by: usize,
    (from, to): (Option<&[u32]>, &mut [u32]),
    last: &mut u32,
) {
    to[lane as usize] = from.map_or(lane, |from| from[(lane as usize + by) % 4]);
    storage_barrier();
    if lane == 0 {
        *last = to[3];
    }
}

#[test]
fn the_simulator_takes_parts_from_the_cpu() {
    let (mut to, mut last) = ([0; 4], 0);
    rotate::run_on_cpu(4, 1, (Some(&[5, 6, 7, 8]), &mut to), &mut last);
    assert_eq!((to, last), ([6, 7, 8, 5], 5));
    rotate::run_on_cpu(4, 1, (None, &mut to), &mut last);
    assert_eq!((to, last), ([0, 1, 2, 3], 3));
}

#[shader]
#[derive(Default)]
struct Stats {
    count: AtomicU32,
    greatest: AtomicU32,
    by_parity: [AtomicU32; 2],
}

#[derive(Clone, Copy)]
enum Scale {
    Down = -1,
    Same,
    Up = 1000,
}

#[shader(compute, workgroup_size(8))]
fn gather(#[each] value: &u32, #[spec] scale: Scale, stats: &Stats) {
    let value = match scale {
        Scale::Down => value / 2,
        Scale::Same => *value,
        Scale::Up => value + scale as u32,
    };
    stats.count.fetch_add(1, Relaxed);
    stats.greatest.fetch_max(value, Relaxed);
    stats.by_parity[value as usize % 2].fetch_add(1, Relaxed);
}

#[test]
fn a_struct_of_atomics_and_an_enum_that_specializes() -> Outcome {
    validate!(gather);
    let (gpu, values) = (gpu(), [3, 14, 15, 9, 26]);
    let numbers = |stats: &Stats| [&stats.count, &stats.greatest, &stats.by_parity[1]].map(|it| it.load(Relaxed));
    for (scale, greatest) in [(Scale::Down, 13), (Scale::Same, 26), (Scale::Up, 1026)] {
        let (stats, want) = (gpu.zeros::<Stats>(1)?, Stats::default());
        gather::dispatch(&gpu, 5, &gpu.buffer(&values)?, scale, &stats)?;
        gather::run_on_cpu(5, &values, scale, &want);
        assert_eq!((numbers(&stats.to_vec()?[0]), numbers(&want)[1]), (numbers(&want), greatest));
    }
    let two = gpu.zeros::<Stats>(2)?;
    assert_refused(gather::dispatch(&gpu, 5, &gpu.buffer(&values)?, Scale::Same, &two), "the shader refers to one");
    Ok(())
}

#[shader(compute, workgroup_size(8))]
fn add_rows(#[each] from: &Vec4, #[each] to: &mut Vec4, wide: &[[f32; 64]]) {
    *to += *from + wide.first().map_or(0.0, |row| row[63]);
}

#[test]
fn buffers_split_and_cast() -> Outcome {
    let gpu = gpu();
    let mut floats = gpu.buffer(&Vec::from_iter((0..16u8).map(f32::from)))?;
    let (empty, (low, high)) = (gpu.zeros::<f32>(0)?, floats.split_at_mut(8));
    add_rows::dispatch(&gpu, 2, low.cast::<Vec4>(), high.cast_mut::<Vec4>(), empty.cast())?;
    std::mem::swap(low, high);
    assert_eq!(floats.to_vec()?[6..10], [20.0, 22.0, 0.0, 1.0]);
    assert_eq!(floats.slice(1..2).cast::<u32>().to_vec()?, [10.0f32.to_bits()]);

    *floats.slice_mut(4..8).cast_mut::<Vec2>() = gpu.buffer(&[Vec2::X, Vec2::Y])?;
    assert_eq!(floats.to_vec()?[3..9], [14.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    assert_refused(floats.cast::<bool>().to_vec(), "`bool`");
    crate::assert_panics(|| _ = floats.slice(1..5).cast::<Vec4>(), "starts at byte 4 can't be cast");
    crate::assert_panics(|| _ = floats.cast::<Vec3>(), "bytes 0..64");
    Ok(())
}
