//! Many small dispatches, each of which reads what the last one wrote.

mod on_ash;
mod on_wgpu;

use std::time::Instant;

use shader_runtime::{Error, prelude::*};

use crate::Result;
use crate::timing::Table;

/// The runtime records the first number before it submits anything. With the second, the device works meanwhile.
const COUNTS: [u32; 2] = [500, 10_000];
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
    count: u32,
    dispatch: impl Fn(u32, &Buffer<u32>, &mut Buffer<u32>) -> std::result::Result<(), Error>,
) -> Result<Lap> {
    let (mut source, mut target) = (gpu.zeros(LEN)?, gpu.zeros(LEN)?);
    gpu.finish()?;
    let start = Instant::now();
    for turn in 0..count {
        dispatch(turn, &source, &mut target)?;
        std::mem::swap(&mut source, &mut target);
    }
    let recorded = start.elapsed();
    gpu.finish()?;
    Ok(Lap { seconds: [recorded, start.elapsed()].map(|it| it.as_secs_f64()), output: source.to_vec()? })
}

pub fn run(gpu: &Device) -> Result {
    let (ash, wgpu) = (on_ash::Peer::new(gpu)?, on_wgpu::Peer::new(gpu)?);
    COUNTS.into_iter().try_for_each(|count| compare(gpu, (&ash, &wgpu), count))
}

fn compare(gpu: &Device, (ash, wgpu): (&on_ash::Peer, &on_wgpu::Peer), count: u32) -> Result {
    let (mut want, mut next) = ([0; LEN], [0; LEN]);
    for turn in 0..count {
        advance::run_on_cpu(LEN, turn, &want, &mut next);
        want = next;
    }
    let mut best = [[f64::MAX; 2]; 4];
    // Each runs a few laps in a row, since the first pays for the memory that the version before it gave back.
    for version in (0..4).flat_map(|version| [version; 3]).cycle().take(4 * 15) {
        let lap = match version {
            0 => ours(gpu, count, |turn, source, target| advance::dispatch(gpu, LEN, turn, source, target)),
            1 => ours(gpu, count, |turn, source, target| advance_or_panic::dispatch(gpu, LEN, turn, source, target)),
            2 => ash.lap(gpu, count),
            _ => wgpu.lap(count),
        }?;
        if lap.output != want {
            return Err(format!("version {version} of the dispatches differs from the CPU").into());
        }
        best[version] = [0, 1].map(|at| best[version][at].min(lap.seconds[at]));
    }
    let [ours, reporting, ash, wgpu] = best;
    let mut table = Table::new(&format!("{count} dispatches"), ["Ours / ash", "Ours / wgpu", "With reports / ash"]);
    for (at, name) in ["to record", "to completion"].into_iter().enumerate() {
        table.row(name, [ours[at] / ash[at], ours[at] / wgpu[at], reporting[at] / ash[at]]);
    }
    println!("\nWe record a dispatch in {:.0} ns.", ours[0] * 1e9 / f64::from(count));
    Ok(())
}
