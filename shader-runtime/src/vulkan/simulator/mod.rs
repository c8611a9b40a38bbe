//! A device that runs compute shaders on `shader-simulator`.

mod device;
mod images;
mod limits;
pub mod on_cpu;
mod run;

use std::num::ParseIntError;

use shader_simulator::Settings;

pub(super) use self::device::Simulated;
pub(super) use self::images::Codec;
use crate::{Device, Error};

const VARIABLE: &str = "SHADER_SIMULATOR";

/// Makes a [`Device`] that needs no driver, and that reports mistakes for which a GPU gives a wrong answer.
///
/// It runs every compute shader, and can't draw. The next wait returns what it finds as an [`Error::Panic`]: a data
/// race, a read of uninitialized workgroup memory, a bad index under `unchecked`, a false `assume_uniform`, the use of
/// a shuffle from an inactive lane, or a kernel that can't end.
///
/// ```
/// use shader_runtime::{Simulator, prelude::*};
///
/// #[shader(compute, workgroup_size(64))]
/// fn count(total: &mut [u32]) {
///     total[0] += 1;
/// }
///
/// let gpu = Simulator::new().device()?;
/// count::dispatch(&gpu, 64, &mut gpu.zeros(1)?)?;
/// assert!(gpu.finish().unwrap_err().to_string().contains("data race on `total[0]`"));
/// # Ok::<(), shader_runtime::Error>(())
/// ```
///
/// With `SHADER_DEVICE=simulator`, [`Device::new`] gives one too. The variable `SHADER_SIMULATOR` sets whatever the
/// program doesn't, by the methods' names: `SHADER_SIMULATOR=subgroup_size=64,seed=3,worst_floats`.
#[derive(Clone, Debug, Default)]
#[must_use = "this does nothing until `device` is called"]
pub struct Simulator {
    subgroup_size: Option<u32>,
    seed: Option<u64>,
    budget: Option<u64>,
    no_forward_progress: bool,
    smallest_limits: bool,
    worst_floats: bool,
    trap_non_finite: bool,
}

impl Simulator {
    /// A simulator of a large desktop GPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the invocations in a subgroup: a power of two from 4 to 128. It is 32 otherwise.
    pub fn subgroup_size(self, size: u32) -> Self {
        Self { subgroup_size: Some(size), ..self }
    }

    /// Sets what decides the order in which subgroups take turns. Runs with one seed are alike. It is 0 otherwise.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets how many iterations of loops all subgroups may make, with no workgroup ending, before a kernel counts as
    /// one that can't end. Each `Release` counts as one too. It is 10,000,000 otherwise.
    pub fn budget(self, iterations: u64) -> Self {
        Self { budget: Some(iterations), ..self }
    }

    /// Runs one workgroup at a time, and not in their order, as Vulkan allows. One that waits for another can't end.
    pub fn no_forward_progress(self) -> Self {
        Self { no_forward_progress: true, ..self }
    }

    /// Gives the device the smallest limits that Vulkan 1.2 allows.
    pub fn smallest_limits(self) -> Self {
        Self { smallest_limits: true, ..self }
    }

    /// Makes each float operation as wrong as Vulkan allows, in a direction that the seed decides.
    pub fn worst_floats(self) -> Self {
        Self { worst_floats: true, ..self }
    }

    /// Fails at the first operation that makes a NaN or an infinity, with its operands.
    pub fn trap_non_finite(self) -> Self {
        Self { trap_non_finite: true, ..self }
    }

    /// Opens the device. It fails if an option, or `SHADER_SIMULATOR`, is not valid.
    pub fn device(self) -> Result<Device, Error> {
        let all = self.with_variable()?;
        let limits = if all.smallest_limits { limits::smallest() } else { limits::usual() };
        Ok(Device::simulated(Simulated::new(all.settings()?, limits)))
    }

    fn with_variable(self) -> Result<Self, Error> {
        let list = std::env::var_os(VARIABLE).unwrap_or_default();
        list.to_string_lossy().split(',').map(str::trim).try_fold(self, Self::with_option)
    }

    fn with_option(mut self, option: &str) -> Result<Self, Error> {
        let wrong_number = |error: ParseIntError| Error::argument(format_args!("{VARIABLE} has `{option}`: {error}"));
        match option.split_once('=').map_or((option, None), |(name, value)| (name.trim(), Some(value.trim()))) {
            ("", None) => {}
            ("subgroup_size", Some(size)) => _ = self.subgroup_size.get_or_insert(size.parse().map_err(wrong_number)?),
            ("seed", Some(seed)) => _ = self.seed.get_or_insert(seed.parse().map_err(wrong_number)?),
            ("budget", Some(budget)) => _ = self.budget.get_or_insert(budget.parse().map_err(wrong_number)?),
            ("no_forward_progress", None) => self.no_forward_progress = true,
            ("smallest_limits", None) => self.smallest_limits = true,
            ("worst_floats", None) => self.worst_floats = true,
            ("trap_non_finite", None) => self.trap_non_finite = true,
            _ => {
                return Err(Error::argument(format_args!(
                    "{VARIABLE} has `{option}`, which is no option; with commas between, it takes `subgroup_size=N`, \
                     `seed=N`, `budget=N`, `no_forward_progress`, `smallest_limits`, `worst_floats` and `trap_non_finite`"
                )));
            }
        }
        Ok(self)
    }

    fn settings(&self) -> Result<Settings, Error> {
        let usual = Settings::default();
        let size = self.subgroup_size.unwrap_or(usual.subgroup_size);
        if !size.is_power_of_two() || !(4..=128).contains(&size) {
            let sizes = "give the simulator 4, 8, 16, 32, 64 or 128";
            return Err(Error::argument(format_args!("a subgroup can't have the size {size}; {sizes}")));
        }
        Ok(Settings {
            subgroup_size: size,
            seed: self.seed.unwrap_or(usual.seed),
            has_forward_progress: !self.no_forward_progress,
            has_worst_floats: self.worst_floats,
            traps_non_finite: self.trap_non_finite,
            budget: self.budget.unwrap_or(usual.budget),
        })
    }
}
