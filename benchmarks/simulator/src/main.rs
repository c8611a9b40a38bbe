//! Times the simulator against Oclgrind, both with race checks, after a check that their outputs agree.

mod oclgrind;

use std::time::{Duration, Instant};

use oclgrind::Job;
use peak_alloc::PeakAlloc;
use shader_runtime::prelude::*;
use shader_runtime::{Error, Simulator};

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const ITEMS: usize = 1 << 18;
const SIDE: usize = 128;
const TILE: usize = 16;

#[shader(compute, workgroup_size(64))]
fn saxpy(#[builtin(global_invocation_id)] id: UVec3, a: f32, x: &[f32], y: &mut [f32]) {
    y[id.x as usize] += a * x[id.x as usize];
}

#[shader(compute, workgroup_size(TILE, TILE))]
fn product(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_id)] local: UVec3,
    #[workgroup] tiles: &mut [[[f32; TILE]; TILE]; 2],
    side: u32,
    a: &[f32],
    b: &[f32],
    c: &mut [f32],
) {
    let [column, row, x, y, side] = [id.x, id.y, local.x, local.y, side].map(|it| it as usize);
    let [a_tile, b_tile] = tiles;
    let mut sum = 0.0;
    for start in (0..side).step_by(TILE) {
        a_tile[y][x] = a[row * side + start + x];
        b_tile[y][x] = b[(start + y) * side + column];
        workgroup_barrier();
        for k in 0..TILE {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        workgroup_barrier();
    }
    c[row * side + column] = sum;
}

fn main() -> Result {
    let gpu = Simulator::new().device()?;
    let numbers = |count: usize, modulus: usize| Vec::from_iter((0..count).map(|index| (index % modulus) as f32));
    println!("kernel: the simulator's time, Oclgrind's, their ratio, and extra memory over the data");

    let (x, y) = (numbers(ITEMS, 7), numbers(ITEMS, 5));
    let job = Job { kernel: "saxpy", workgroup_size: [64, 1], scalar: ("float", 2), buffers: &[&x, &y] };
    let x = gpu.buffer(&x)?;
    compare(&gpu, &job, [ITEMS, 1], |y| saxpy::dispatch(&gpu, ITEMS, 2.0, &x, y))?;

    let [a, b, c] = [7, 5, 1].map(|modulus| numbers(SIDE * SIDE, modulus));
    let job = Job { kernel: "product", workgroup_size: [TILE; 2], scalar: ("uint", SIDE), buffers: &[&a, &b, &c] };
    let (a, b) = (gpu.buffer(&a)?, gpu.buffer(&b)?);
    compare(&gpu, &job, [SIDE; 2], |c| product::dispatch(&gpu, [SIDE as u32; 2], SIDE as u32, &a, &b, c))
}

fn compare(
    gpu: &Device,
    job: &Job,
    grid: [usize; 2],
    dispatch: impl Fn(&mut Buffer<f32>) -> Result<(), Error>,
) -> Result {
    let want = job.result(grid)?;
    let (mut ours, mut extra_bytes) = (Duration::MAX, 0);
    for _ in 0..3 {
        let mut result = gpu.buffer(job.buffers[job.buffers.len() - 1])?;
        HEAP.reset_peak_usage();
        let (before, start) = (HEAP.current_usage(), Instant::now());
        dispatch(&mut result)?;
        gpu.finish()?;
        ours = ours.min(start.elapsed());
        extra_bytes = extra_bytes.max(HEAP.peak_usage() - before);
        if result.to_vec()? != want {
            return Err(format!("the outputs of {} differ", job.kernel).into());
        }
    }
    let theirs = job.time(grid)?;
    let memory = extra_bytes as f64 / job.buffers.iter().map(|it| size_of_val(*it)).sum::<usize>() as f64;
    println!("{}: {ours:.1?}, {theirs:.1?}, {:.1}, {memory:.1}", job.kernel, theirs.div_duration_f64(ours));
    Ok(())
}
