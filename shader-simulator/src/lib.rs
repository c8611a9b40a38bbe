//! Runs a compute shader's IR on the CPU, and finds what a GPU would do wrong in silence. It knows neither Vulkan nor
//! Rust's syntax.
//!
//! A [`Program`] is the IR as a list of steps on scalars. A *wave* is one subgroup, whose invocations take each step
//! together, as on a GPU. The `machine` gives the waves turns, and tells `races` of each access to shared memory.
#![allow(missing_docs, reason = "this crate serves `shader-runtime`, and its API is not stable")]

mod kernels;
mod machine;
mod program;
mod races;

use std::ops::Range;

pub use shader_ir::MemoryId;

pub use self::program::{Parameter, Place, Program};

/// The device to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// A power of two, up to 128.
    pub subgroup_size: u32,
    pub seed: u64,
    /// Whether other workgroups go on while one waits.
    pub has_forward_progress: bool,
    pub has_worst_floats: bool,
    pub traps_non_finite: bool,
    /// How often subgroups may go round a loop, or invocations release, before some workgroup ends.
    pub budget: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            subgroup_size: 32,
            seed: 0,
            has_forward_progress: true,
            has_worst_floats: false,
            traps_non_finite: false,
            budget: 10_000_000,
        }
    }
}

/// What one run works on.
pub struct Dispatch<'d> {
    pub workgroups: [u32; 3],
    pub buffers: Vec<&'d mut [u8]>,
    /// Each memory that the host supplies, with its index in `buffers` and its bytes there.
    pub bindings: Vec<(MemoryId, usize, Range<usize>)>,
    /// By their ids. Any other is zero.
    pub spec_constants: Vec<(u32, u64)>,
    pub images: &'d mut dyn Images,
    /// Without this, checks and prints do nothing, as in `SPIRV`.
    pub reports: bool,
    /// Takes a message's number and its values.
    pub print: &'d mut dyn FnMut(u32, &[u32]),
}

/// An image parameter, and an index if that is an array.
#[derive(Clone, Copy)]
pub struct ImageId {
    pub memory: MemoryId,
    pub index: u32,
}

/// A dispatch's images. A third coordinate is a depth, a layer or a sample, and a colour is the bits of four channels.
/// Levels and texels are in range.
pub trait Images {
    /// The length of a slice of textures.
    fn count(&self, textures: MemoryId) -> u32;
    fn extent(&self, image: ImageId, level: u32) -> [u32; 3];
    fn levels(&self, image: ImageId) -> u32;
    fn load(&mut self, image: ImageId, at: [u32; 3], level: u32) -> [u32; 4];
    fn store(&mut self, image: ImageId, at: [u32; 3], color: [u32; 4]);
    fn sample(&mut self, image: ImageId, sampler: ImageId, at: [f32; 4], how: Sampling) -> [f32; 4];
    /// Takes the scalars that follow the guard of the IR's `trace`, and gives its words.
    fn trace(&self, scene: MemoryId, ray: [u32; 9]) -> [u32; 7];
}

#[derive(Clone, Copy)]
pub enum Sampling {
    Level(f32),
    Gradients([[f32; 3]; 2]),
    /// With this depth.
    Compare(f32),
    /// This channel.
    Gather(u32),
}

/// Why a run failed.
#[derive(Debug)]
pub struct Failure<'p> {
    pub place: Place<'p>,
    /// Its `global_invocation_id`.
    pub invocation: [u32; 3],
    pub cause: Cause<'p>,
}

#[derive(Debug)]
pub enum Cause<'p> {
    Panic {
        message: u32,
        values: Vec<u32>,
        /// The parameter that a failed index or range is into.
        parameter: Option<&'p str>,
        /// Each callee and where it is called, from the last to the entry point's own.
        calls: Vec<(&'p str, Place<'p>)>,
        /// How many invocations panicked.
        invocations: u32,
    },
    /// What only the simulator sees, in words.
    Finding(String),
}

impl Program {
    pub fn run<'p>(&'p self, settings: &Settings, dispatch: Dispatch<'_>) -> Result<(), Box<Failure<'p>>> {
        machine::run(self, settings, dispatch)
    }
}
