//! Has a driver compile the kernels of `shader-algorithms`, and fails if any spills.

use std::path::PathBuf;

use shader_algorithms::{self as algorithms, Product, Sum};
use shader_runtime::Error;
use shader_runtime::prelude::*;
use shader_workloads::Result;

use crate::{Driver, capture};

const LEN: usize = 1 << 16;

type Work = fn(&Device) -> std::result::Result<(), Error>;

const FUNCTIONS: [(&str, Work); 10] = [
    ("sum", |gpu| algorithms::reduce_into(gpu, Sum, &gpu.zeros::<f32>(LEN)?, &mut gpu.zeros(1)?)),
    ("scan", |gpu| algorithms::inclusive_scan(gpu, &mut gpu.zeros::<u32>(LEN)?)),
    ("scan_u64", |gpu| algorithms::exclusive_scan(gpu, &mut gpu.zeros::<u64>(LEN)?)),
    ("compact", |gpu| {
        let (values, flags) = (gpu.zeros::<u32>(LEN)?, gpu.zeros(LEN)?);
        algorithms::compact_into(gpu, &values, &flags, &mut gpu.zeros(LEN)?, &mut gpu.zeros(1)?)
    }),
    ("histogram", |gpu| algorithms::histogram(gpu, &gpu.zeros::<u32>(LEN)?, &mut gpu.zeros(256)?)),
    ("sort_f64", |gpu| algorithms::sort(gpu, &mut gpu.zeros::<f64>(LEN)?)),
    ("sort_pairs", |gpu| algorithms::sort_pairs(gpu, &mut gpu.zeros::<u32>(LEN)?, &mut gpu.zeros::<u32>(LEN)?)),
    ("matmul", |gpu| {
        algorithms::matmul::<f32>(gpu, [256; 3], &gpu.zeros(LEN)?, &gpu.zeros(LEN)?, &mut gpu.zeros(LEN)?)
    }),
    ("matmul_transposed", |gpu| {
        let product = Product::new([256; 3]).transpose_a().transpose_b();
        algorithms::matmul::<f32>(gpu, product, &gpu.zeros(LEN)?, &gpu.zeros(LEN)?, &mut gpu.zeros(LEN)?)
    }),
    ("matmul_f16", |gpu| {
        algorithms::matmul::<f16>(gpu, [256; 3], &gpu.zeros(LEN)?, &gpu.zeros(LEN)?, &mut gpu.zeros(LEN)?)
    }),
];

/// Whether a statistic counts what a shader keeps in memory for want of registers. Each driver has its own words. NVIDIA's
/// also counts the conditions that it keeps in ordinary registers, which never reach memory.
fn is_a_spill(statistic: &str) -> bool {
    let statistic = statistic.to_lowercase();
    statistic != "spills to reg"
        && ["spill", "scratch", "stp count", "slm size"].iter().any(|word| statistic.contains(word))
}

pub fn check(driver: &Driver, assembly: Option<PathBuf>) -> Result {
    println!("\n| {} | Each kernel's instructions |\n|---|---|", driver.name);
    let mut spills = Vec::new();
    for (name, work) in FUNCTIONS {
        // After a timestamp the runtime keeps all in one batch, and so doesn't find that a shim has run nothing.
        let reports = capture::pipelines(|gpu| Ok(gpu.timestamp().and_then(|_start| work(gpu))?))?;
        let counts: Vec<_> = reports.iter().map(|report| report.statistics[driver.statistics[0]].to_string()).collect();
        println!("| {name} | {} |", counts.join(", "));
        for (index, report) in reports.iter().enumerate() {
            if let Some(folder) = &assembly {
                std::fs::create_dir_all(folder)?;
                std::fs::write(folder.join(format!("{}.{name}.{index}.txt", driver.name)), &report.assembly)?;
            }
            let counted: Vec<_> = report.statistics.iter().filter(|(statistic, _)| is_a_spill(statistic)).collect();
            if counted.is_empty() {
                return Err("the driver has no statistic of spills".into());
            }
            spills.extend(
                counted.iter().filter(|(_, count)| **count > 0.0).map(|found| format!("{name} {index}: {found:?}")),
            );
        }
    }
    if spills.is_empty() { Ok(()) } else { Err(format!("these kernels spill:\n{}", spills.join("\n")).into()) }
}
