//! Checks that the versions of a compute shader agree, and times them.

use shader_runtime::{Buffer, Device, Error, KernelArg};
use shader_workloads::compare::{Element, agree, noise};
use shader_workloads::glsl;

use crate::Result;
use crate::timing::{ROUNDS, best_of, seconds};

type Dispatch<T> = fn(&Device, [u32; 2], u32, &Buffer<T>, &mut Buffer<T>) -> std::result::Result<(), Error>;

/// A shader that takes a number, a source and a target.
pub struct Workload {
    pub name: &'static str,
    pub n: u32,
    pub grid: [u32; 2],
    /// Those of the source and of the target. They cover every index that the shader reaches.
    pub lens: [usize; 2],
}

impl Workload {
    /// The seconds from submission to completion of each module, and then of each twin.
    pub fn measure<T: Element, const N: usize>(
        &self,
        gpu: &Device,
        modules: &[(impl AsRef<[u32]>, &str)],
        twins: &[Dispatch<T>],
    ) -> Result<[f64; N]> {
        let kernels: Vec<_> =
            modules.iter().map(|(words, entry)| glsl::kernel(words.as_ref(), entry)).collect::<Result<_>>()?;
        let source = gpu.buffer(&noise::<T>(self.lens[0]))?;
        let run = |version: usize, target: &mut Buffer<T>| -> Result {
            match kernels.get(version) {
                Some(kernel) => {
                    // A kernel takes only the bindings that it uses.
                    let read = (!source.is_empty()).then(|| KernelArg::read(&source));
                    let rest = [KernelArg::write(target), KernelArg::value(&self.n)];
                    // SAFETY: the modules are valid, and stay inside these buffers.
                    unsafe { kernel.dispatch(gpu, self.grid, &read.into_iter().chain(rest).collect::<Vec<_>>()) }
                }
                None => twins[version - kernels.len()](gpu, self.grid, self.n, &source, target),
            }?;
            Ok(gpu.finish()?)
        };
        let output = |version| {
            let mut target = gpu.zeros(self.lens[1])?;
            run(version, &mut target)?;
            Ok(target.to_vec()?)
        };
        agree(self.name, &(0..N).map(output).collect::<Result<Vec<_>>>()?)?;
        let mut target = gpu.zeros(self.lens[1])?;
        best_of(ROUNDS, |version| seconds(|| run(version, &mut target)))
    }
}
