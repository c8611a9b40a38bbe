//! Times each workload as GLSL, as `SPIRV` with and without GLSL's freedoms, and as the twin that `dispatch` runs.
//! Arguments choose workloads by name.

mod kernels;
mod measure;

use kernels::{checked, fast};
use measure::{Element, Ratios, Workload};
use shader_runtime::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let (gpu, chosen): (_, Vec<_>) = (Device::new()?, std::env::args().skip(1).collect());
    println!("{}\n", gpu.name());
    println!("| Workload | Fast / GLSL | Default / GLSL | Twin / default | Fast size / GLSL | Default size / GLSL |");
    println!("|---|---|---|---|---|---|");
    let mut all = Vec::new();
    macro_rules! workloads {
        ($($name:ident: $element:ty, n = $n:expr, grid = $grid:expr, lens = $lens:expr;)*) => {$(
            if chosen.is_empty() || chosen.iter().any(|name| name == stringify!($name)) {
                let workload = Workload::<$element> {
                    name: stringify!($name),
                    modules: [fast::$name::SPIRV, checked::$name::SPIRV],
                    twin: |gpu, grid, n, source, target| checked::$name::dispatch(gpu, grid, n, source, target),
                    n: $n,
                    grid: $grid,
                    lens: $lens,
                };
                all.push(workload.measure(&gpu)?);
                row(workload.name, &all[all.len() - 1]);
            }
        )*};
    }
    workloads! {
        saxpy: f32, n = 1 << 21, grid = [1 << 21, 1], lens = [1 << 21; 2];
        reduction: u32, n = 1 << 19, grid = [1 << 19, 1], lens = [1 << 19, 1 << 12];
        prefix_sum: u32, n = 1 << 18, grid = [1 << 18, 1], lens = [1 << 18; 2];
        histogram: u32, n = 1 << 21, grid = [1 << 21, 1], lens = [1 << 21, 256];
        matmul: f32, n = 128, grid = [128; 2], lens = [2 << 14, 1 << 14];
        nbody: Vec4, n = 2048, grid = [2048, 1], lens = [2048; 2];
        mandelbrot: f32, n = 768, grid = [768; 2], lens = [1, 768 * 768];
        sha256: u32, n = 1 << 15, grid = [1 << 15, 1], lens = [16 << 15, 8 << 15];
        blur: Vec4, n = 384, grid = [384; 2], lens = [384 * 384; 2];
        raymarch: f32, n = 384, grid = [384; 2], lens = [1, 384 * 384];
    }
    let mean = |column: usize| (all.iter().map(|ratios| ratios[column].ln()).sum::<f64>() / all.len() as f64).exp();
    row("**Geometric mean**", &std::array::from_fn(mean));
    Ok(())
}

fn row(name: &str, ratios: &Ratios) {
    println!("| {name} | {} |", ratios.map(|ratio| format!("{ratio:.2}")).join(" | "));
}

impl Element for u32 {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        noise()
    }

    fn is_near(self, other: Self) -> bool {
        self == other
    }

    const OUTLIERS: f64 = 0.0;
}

impl Element for f32 {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        noise() as f32 / u32::MAX as f32
    }

    fn is_near(self, other: Self) -> bool {
        (self - other).abs() <= 1e-3 * self.abs().max(1.0)
    }
}

impl Element for Vec4 {
    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self {
        Self::from_array([(); 4].map(|()| f32::from_noise(noise)))
    }

    fn is_near(self, other: Self) -> bool {
        self.distance(other) <= 1e-3 * self.length().max(1.0)
    }
}
