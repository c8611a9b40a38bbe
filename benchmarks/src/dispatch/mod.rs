//! Many small dispatches, each of which reads what the last one wrote.

mod on_ash;
mod on_wgpu;

use std::time::Instant;

use shader_runtime::{Error, prelude::*};

use crate::Result;
use crate::timing::Table;

const DISPATCHES: u32 = 10_000;
const LEN: usize = 64;

/// It can't panic, so the runtime binds what the peers do.
#[shader(compute, workgroup_size(64))]
fn advance(#[builtin(global_invocation_id)] id: UVec3, turn: u32, source: &[u32], target: &mut [u32]) {
    if let (Some(from), Some(to)) = (source.get(id.x as usize ^ 1), target.get_mut(id.x as usize)) {
        *to = from.wrapping_mul(3).wrapping_add(turn ^ id.x);
    }
}

/// This one can, so each dispatch also gets a place for its report, and a descriptor for that.
#[shader(compute, workgroup_size(64))]
fn advance_or_panic(#[builtin(global_invocation_id)] id: UVec3, turn: u32, source: &[u32], target: &mut [u32]) {
    target[id.x as usize] = source[id.x as usize ^ 1].wrapping_mul(3).wrapping_add(turn ^ id.x);
}

/// One run through all the dispatches, from zeros.
struct Lap {
    /// The seconds until the last was recorded, and until it was done.
    seconds: [f64; 2],
    output: Vec<u32>,
}

fn ours(
    gpu: &Device,
    dispatch: impl Fn(u32, &Buffer<u32>, &mut Buffer<u32>) -> std::result::Result<(), Error>,
) -> Result<Lap> {
    let (mut source, mut target) = (gpu.zeros(LEN)?, gpu.zeros(LEN)?);
    gpu.finish()?;
    let start = Instant::now();
    for turn in 0..DISPATCHES {
        dispatch(turn, &source, &mut target)?;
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
    let mut best = [[f64::MAX; 2]; 4];
    for version in (0..4).cycle().take(4 * 15) {
        let lap = match version {
            0 => ours(gpu, |turn, source, target| advance::dispatch(gpu, LEN, turn, source, target)),
            1 => ours(gpu, |turn, source, target| advance_or_panic::dispatch(gpu, LEN, turn, source, target)),
            2 => ash.lap(gpu),
            _ => wgpu.lap(),
        }?;
        if lap.output != want {
            return Err(format!("version {version} of the dispatches differs from the CPU").into());
        }
        best[version] = [0, 1].map(|at| best[version][at].min(lap.seconds[at]));
    }
    let [ours, reporting, ash, wgpu] = best;
    let mut table = Table::new("10,000 dispatches", ["Ours / ash", "Ours / wgpu", "With reports / ash"]);
    for (at, name) in ["to record", "to completion"].into_iter().enumerate() {
        table.row(name, [ours[at] / ash[at], ours[at] / wgpu[at], reporting[at] / ash[at]]);
    }
    println!("\nWe record a dispatch in {:.0} ns.", ours[0] * 1e9 / f64::from(DISPATCHES));
    Ok(())
}
