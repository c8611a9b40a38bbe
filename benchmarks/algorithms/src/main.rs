//! Times `shader-algorithms` against its peers, from submission to completion, after a check of each one's output.
//!
//! Arguments choose among `sort`, `matmul` and `sums`.

mod ggml;
mod on_wgpu;

use shader_algorithms::{self as algorithms, Product, Sum};
use shader_runtime::prelude::*;
use shader_workloads::Result;
use shader_workloads::compare::noise;
use shader_workloads::timing::{Table, best_of, seconds};

const ROUNDS: usize = 7;

fn ensure(is_right: bool, whose: &str) -> Result {
    if is_right { Ok(()) } else { Err(format!("the output of {whose} is wrong").into()) }
}

fn sort(gpu: &Device, table: &mut Table<3>) -> Result {
    let (keys, values) = (noise::<u32>(1 << 20), Vec::from_iter(0..1 << 20));
    let mut want = values.clone();
    want.sort_by_key(|index| keys[*index as usize]);
    let peer = on_wgpu::Sorter::new(gpu, keys.len())?;
    let times = best_of(ROUNDS, |version| {
        if version == 1 {
            let (time, got) = peer.sort(&keys, &values)?;
            return ensure(got == want, "wgpu_sort").map(|()| time);
        }
        let (mut keys, mut values) = (gpu.buffer(&keys)?, gpu.buffer(&values)?);
        let time = time_on(gpu, || algorithms::sort_pairs(gpu, &mut keys, &mut values))?;
        ensure(values.to_vec()? == want, "`sort_pairs`").map(|()| time)
    })?;
    row(table, "2²⁰ pairs sorted, against wgpu_sort", times);
    Ok(())
}

/// ggml takes its second factor transposed. Sums of small whole numbers are exact in any order.
fn matmul(gpu: &Device, table: &mut Table<3>) -> Result {
    const SIDE: usize = 512;
    let numbers: Vec<_> = noise::<u32>(2 * SIDE * SIDE).into_iter().map(|bits| (bits >> 29) as f32 - 3.0).collect();
    let (a, b) = numbers.split_at(SIDE * SIDE);
    let dot = |row: &[f32], column: &[f32]| row.iter().zip(column).map(|(a, b)| a * b).sum::<f32>();
    let want: Vec<_> = a.chunks(SIDE).flat_map(|row| b.chunks(SIDE).map(move |column| dot(row, column))).collect();
    let peer = ggml::Product::new(SIDE, a, b)?;
    let (a, b, mut c) = (gpu.buffer(a)?, gpu.buffer(b)?, gpu.zeros(SIDE * SIDE)?);
    let product = Product::new([SIDE; 3]).transpose_b();
    let times = best_of(ROUNDS, |version| match version {
        0 => time_on(gpu, || algorithms::matmul(gpu, product, &a, &b, &mut c)),
        _ => seconds(|| peer.compute()),
    })?;
    ensure(c.to_vec()? == want, "`matmul`").and(ensure(peer.result()? == want, "ggml"))?;
    row(table, "A 512³ product of `f32`s, against ggml", times);
    Ok(())
}

#[shader(compute, workgroup_size(128))]
fn copy(#[each] from: &UVec4, #[each] to: &mut UVec4) {
    *to = *from;
}

fn sums(gpu: &Device, table: &mut Table<3>) -> Result {
    let words = noise::<u32>(1 << 24);
    let mut want = words.clone();
    (1..want.len()).for_each(|at| want[at] = want[at].wrapping_add(want[at - 1]));
    let (source, mut target, mut total) = (gpu.buffer(&words)?, gpu.zeros(words.len())?, gpu.zeros(1)?);
    let [by_kernel, by_transfer, scan, sum] = best_of(ROUNDS, |version| {
        time_on(gpu, || match version {
            0 => copy::dispatch(gpu, words.len() / 4, source.cast(), target.cast_mut()),
            1 => target.copy_from(&source),
            2 => algorithms::inclusive_scan(gpu, &mut target),
            _ => algorithms::reduce_into(gpu, Sum, &source, &mut total),
        })
    })?;
    ensure(target.to_vec()? == want, "the scan").and(ensure(total.to_vec()?[0] == want[want.len() - 1], "the sum"))?;
    for (name, time) in [("sum", sum), ("scan", scan)] {
        row(table, &format!("A {name} of 2²⁴ words, against a kernel that copies them"), [time, by_kernel]);
        row(table, "The same, against `copy_from`", [time, by_transfer]);
    }
    Ok(())
}

fn time_on(gpu: &Device, queue: impl FnOnce() -> std::result::Result<(), shader_runtime::Error>) -> Result<f64> {
    gpu.finish()?;
    seconds(|| Ok(queue().and_then(|()| gpu.finish())?))
}

fn row(table: &mut Table<3>, name: &str, [ours, theirs]: [f64; 2]) {
    table.row(name, [ours / theirs, ours * 1e3, theirs * 1e3]);
}

fn main() -> Result {
    if cfg!(debug_assertions) {
        return Err("the figures are for release builds; run this with `--release`".into());
    }
    let suites = [("sort", sort as fn(&_, &mut _) -> _), ("matmul", matmul), ("sums", sums)];
    let chosen: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen.iter().find(|it| !suites.iter().any(|(name, _)| name == it)) {
        return Err(format!("`{unknown}` is none of `sort`, `matmul` and `sums`").into());
    }
    let gpu = Device::new()?;
    println!("{}", gpu.info());
    let mut table = Table::new("Benchmark", ["Ours / theirs", "Ours in ms", "Theirs in ms"]);
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|it| it == name);
    suites.into_iter().filter(|(name, _)| is_chosen(name)).try_for_each(|(_, run)| run(&gpu, &mut table))
}
