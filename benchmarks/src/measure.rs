//! Checks that the versions of a workload agree, and times them in turns.

use std::process::Command;
use std::time::Instant;

use shader_runtime::{Buffer, Device, DeviceCopy, Error, Kernel, KernelArg};

use crate::Result;

const ROUNDS: usize = 15;

/// The columns of the table.
pub type Ratios = [f64; 5];

type Dispatch<T> = fn(&Device, [u32; 2], u32, &Buffer<T>, &mut Buffer<T>) -> std::result::Result<(), Error>;

pub trait Element: DeviceCopy + Copy {
    /// The share of results that may differ. Rounding moves a few pixels across an edge.
    const OUTLIERS: f64 = 0.002;

    fn from_noise(noise: &mut impl FnMut() -> u32) -> Self;
    fn is_near(self, other: Self) -> bool;
}

pub struct Workload<T> {
    pub name: &'static str,
    /// The fast `SPIRV`, and the default one.
    pub modules: [&'static [u32]; 2],
    pub twin: Dispatch<T>,
    pub n: u32,
    pub grid: [u32; 2],
    /// Those of the source and of the target.
    pub lens: [usize; 2],
}

impl<T: Element> Workload<T> {
    fn glsl(&self) -> Result<Vec<u8>> {
        let path = format!("{}/glsl/{}.comp", env!("CARGO_MANIFEST_DIR"), self.name);
        let output = Command::new("glslc").args(["-O", "--target-env=vulkan1.1", &path, "-o", "-"]).output();
        let output = output.map_err(|error| format!("glslc must be installed: {error}"))?;
        if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }

    pub fn measure(&self, gpu: &Device) -> Result<Ratios> {
        let [fast, default] =
            self.modules.map(|words| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        let glsl = self.glsl()?;
        let kernels = [
            Kernel::from_bytes(&glsl, "main")?,
            Kernel::from_bytes(&fast, self.name)?,
            Kernel::from_bytes(&default, self.name)?,
        ];
        let mut state = 1u32;
        let mut noise = || {
            state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            state ^ state >> 15
        };
        let source = gpu.buffer(&(0..self.lens[0]).map(|_| T::from_noise(&mut noise)).collect::<Vec<_>>())?;
        let run = |version: usize, target: &mut Buffer<T>| {
            let Some(kernel) = kernels.get(version) else {
                return (self.twin)(gpu, self.grid, self.n, &source, target);
            };
            // A kernel takes only the bindings that it uses.
            let read = (self.lens[0] > 1).then(|| KernelArg::read(&source));
            let args: Vec<_> = read.into_iter().chain([KernelArg::write(target), KernelArg::value(&self.n)]).collect();
            // SAFETY: the modules are valid, and `lens` covers every index that they reach for this `n` and this grid.
            unsafe { kernel.dispatch(gpu, self.grid, &args) }
        };

        let mut want = Vec::new();
        for version in 0..4 {
            let mut target = gpu.zeros(self.lens[1])?;
            run(version, &mut target)?;
            let got = target.to_vec()?;
            let differing = got.iter().zip(&want).filter(|(got, want)| !got.is_near(**want)).count();
            if differing as f64 > T::OUTLIERS * got.len() as f64 {
                return Err(
                    format!("{differing} results of version {version} of {} differ from GLSL's", self.name).into()
                );
            }
            if version == 0 {
                want = got;
            }
        }

        let (mut target, mut best) = (gpu.zeros(self.lens[1])?, [f64::MAX; 4]);
        for version in (0..4).cycle().take(4 * ROUNDS) {
            gpu.finish()?;
            let start = Instant::now();
            run(version, &mut target)?;
            gpu.finish()?;
            best[version] = best[version].min(start.elapsed().as_secs_f64());
        }
        let size = |module: &[u8]| module.len() as f64 / glsl.len() as f64;
        Ok([best[1] / best[0], best[2] / best[0], best[3] / best[2], size(&fast), size(&default)])
    }
}
