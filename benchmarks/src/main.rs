//! Measures the toolchain against its peers. Every figure is a ratio from one run, after a check that the outputs agree.
//!
//! Arguments choose suites, and workloads of the kernel suite, by name.

mod builds;
mod dispatch;
mod draws;
mod idioms;
mod kernels;
mod transfer;
mod wgsl;

use shader_runtime::Device;
use shader_workloads::{Result, timing};

type Suite = fn(&Device) -> Result;

fn main() -> Result {
    if cfg!(debug_assertions) {
        return Err("the figures are for release builds; run this with `--release`".into());
    }
    let suites: [(&str, Suite); 10] = [
        ("kernels", |gpu| kernels::run(gpu, &kernels::NAMES)),
        ("idioms", idioms::run),
        ("dispatch", dispatch::run),
        ("draws", draws::run),
        ("transfer", transfer::run),
        ("macro", builds::macro_time),
        ("growth", builds::growth::run),
        ("rebuild", builds::edits::rebuild),
        ("reload", builds::edits::reload),
        ("build", builds::cold),
    ];
    let (names, chosen): (_, Vec<_>) = (suites.map(|(name, _)| name), std::env::args().skip(1).collect());
    if let Some(unknown) = chosen.iter().find(|it| !names.iter().chain(&kernels::NAMES).any(|name| name == it)) {
        return Err(format!("`{unknown}` is none of {names:?} and {:?}", kernels::NAMES).into());
    }
    let gpu = Device::new()?;
    println!("{}, {}", gpu.name(), gpu.info().driver);
    let is_chosen = |name: &str| chosen.iter().any(|it| it == name);
    let workloads: Vec<_> = kernels::NAMES.into_iter().filter(|name| is_chosen(name)).collect();
    if !workloads.is_empty() {
        kernels::run(&gpu, &workloads)?;
    }
    suites.into_iter().filter(|(name, _)| chosen.is_empty() || is_chosen(name)).try_for_each(|(_, run)| run(&gpu))
}
