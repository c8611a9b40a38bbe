//! Ten workloads: as GLSL, as WGSL, as `SPIRV` with and without GLSL's freedoms, and as the twin that `dispatch` runs.

mod compute;
mod fragment;

use shader_runtime::prelude::*;
use shader_workloads::glsl::{self, Floats};
use shader_workloads::kernels::{ordered, unchecked};

pub use self::compute::Workload;
use crate::timing::Table;
use crate::{Result, wgsl};

/// The versions of a workload that are plain modules, each with its entry point: GLSL, WGSL, fast and default.
type Modules = [(Vec<u32>, &'static str); 4];

fn modules(name: &'static str, stage: &str, [fast, default]: [&[u32]; 2]) -> Result<Modules> {
    let (glsl, wgsl) = (glsl::compile(&format!("{name}.{stage}"), Floats::Free)?, wgsl::compile(name)?);
    Ok([(glsl, "main"), (wgsl, "main"), (fast.to_vec(), name), (default.to_vec(), name)])
}

macro_rules! workloads {
    ($($name:ident: $element:ty, n = $n:expr, grid = $grid:expr, lens = $lens:expr;)*) => {
        pub const NAMES: [&str; 10] = [$(stringify!($name),)* "raymarch"];

        /// The modules, and the seconds that each of them takes, and then the twin.
        fn measure(gpu: &Device, name: &'static str) -> Result<(Modules, [f64; 5])> {
            $(if name == stringify!($name) {
                let modules = modules(name, "comp", [unchecked::$name::SPIRV, ordered::$name::SPIRV])?;
                let seconds = Workload { name, n: $n, grid: $grid, lens: $lens }.measure::<$element, 5>(
                    gpu,
                    &modules,
                    &[|gpu, grid, n, source, target| ordered::$name::dispatch(gpu, grid, n, source, target)],
                )?;
                return Ok((modules, seconds));
            })*
            let modules = modules(name, "frag", fragment::MODULES)?;
            fragment::measure(gpu, &modules).map(|seconds| (modules, seconds))
        }
    };
}

workloads! {
    saxpy: f32, n = 1 << 21, grid = [1 << 21, 1], lens = [1 << 21; 2];
    reduction: u32, n = 1 << 19, grid = [1 << 19, 1], lens = [1 << 19, 1 << 12];
    prefix_sum: u32, n = 1 << 18, grid = [1 << 18, 1], lens = [1 << 18; 2];
    histogram: u32, n = 1 << 21, grid = [1 << 21, 1], lens = [1 << 21, 256];
    matmul: f32, n = 128, grid = [128; 2], lens = [2 << 14, 1 << 14];
    nbody: Vec4, n = 1024, grid = [1024, 1], lens = [1024; 2];
    mandelbrot: f32, n = 512, grid = [512; 2], lens = [0, 512 * 512];
    sha256: u32, n = 1 << 14, grid = [1 << 14, 1], lens = [16 << 14, 8 << 14];
    blur: Vec4, n = 256, grid = [256; 2], lens = [256 * 256; 2];
}

pub fn run(gpu: &Device, names: &[&'static str]) -> Result {
    let columns = ["Fast / GLSL", "Default / GLSL", "Default / WGSL", "Twin / default", "Fast size", "Default size"];
    let mut table = Table::new("Workload", columns);
    for name in names {
        let (modules, [glsl, wgsl, fast, default, twin]) = measure(gpu, name)?;
        let size = |version: usize| modules[version].0.len() as f64 / modules[0].0.len() as f64;
        table.row(name, [fast / glsl, default / glsl, default / wgsl, twin / default, size(2), size(3)]);
    }
    table.end_with_mean();
    Ok(())
}
