//! Many small dispatches, each of which reads what the last one wrote.

mod on_ash;
mod on_wgpu;

use std::time::Instant;

use shader_runtime::prelude::*;

use crate::Result;
use crate::timing::Table;

const DISPATCHES: u32 = 10_000;
const LEN: usize = 64;

#[shader(compute, workgroup_size(64))]
fn advance(#[builtin(global_invocation_id)] id: UVec3, turn: u32, source: &[u32], target: &mut [u32]) {
    target[id.x as usize] = source[id.x as usize ^ 1].wrapping_mul(3).wrapping_add(turn ^ id.x);
}

/// One run through all the dispatches, from zeros.
struct Lap {
    /// The seconds until the last was recorded, and until it was done.
    seconds: [f64; 2],
    output: Vec<u32>,
}

fn ours(gpu: &Device) -> Result<Lap> {
    let (mut source, mut target) = (gpu.zeros(LEN)?, gpu.zeros(LEN)?);
    gpu.finish()?;
    let start = Instant::now();
    for turn in 0..DISPATCHES {
        advance::dispatch(gpu, LEN, turn, &source, &mut target)?;
        std::mem::swap(&mut source, &mut target);
    }
    let recorded = start.elapsed();
    gpu.finish()?;
    Ok(Lap { seconds: [recorded, start.elapsed()].map(|it| it.as_secs_f64()), output: source.to_vec()? })
}

pub fn run(gpu: &Device) -> Result {
    let (mut want, mut next) = ([0; LEN], [0; LEN]);
    for turn in 0..DISPATCHES {
        advance::run_on_cpu(LEN, turn, &want, &mut next);
        want = next;
    }
    let (ash, wgpu) = (on_ash::Peer::new(gpu)?, on_wgpu::Peer::new(gpu)?);
    let mut best = [[f64::MAX; 2]; 3];
    for version in (0..3).cycle().take(3 * 15) {
        let lap = match version {
            0 => ours(gpu),
            1 => ash.lap(gpu),
            _ => wgpu.lap(),
        }?;
        if lap.output != want {
            return Err(format!("version {version} of the dispatches differs from the CPU").into());
        }
        best[version] = [0, 1].map(|at| best[version][at].min(lap.seconds[at]));
    }
    let (mut table, [ours, ash, wgpu]) = (Table::new("10,000 dispatches", ["Ours / ash", "Ours / wgpu"]), best);
    for (at, name) in ["to record", "to completion"].into_iter().enumerate() {
        table.row(name, [ours[at] / ash[at], ours[at] / wgpu[at]]);
    }
    println!("\nWe record a dispatch in {:.0} ns.", ours[0] * 1e9 / f64::from(DISPATCHES));
    Ok(())
}
