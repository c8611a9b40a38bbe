//! Runs a list of expressions on the CPU and on the GPU, and names those whose values differ.

use std::fmt::Debug;

use crate::record::slots::Slot;

/// How far a float may be from the CPU's. Integers must be equal, and all NaNs are alike.
#[derive(Clone, Copy, Debug)]
pub enum Tolerance {
    /// A share of the value. A zero must have the right sign.
    Relative(f64),
    /// A share of the value, or of 1 if that is more.
    Absolute(f64),
}

/// The tolerance of each kind of expression, for one type of float.
pub struct Precision {
    pub exact: Tolerance,
    /// Ends in a few divisions or roots.
    pub rounded: Tolerance,
    /// Exponentials, logarithms, and inverse circular functions.
    pub elementary: Tolerance,
    /// Adds rounded terms, which may cancel.
    pub composite: Tolerance,
    /// Uses up to six sines and cosines. Vulkan allows each of an `f32` an error of 2^-11.
    pub circular: Tolerance,
    /// A device may flush anything smaller to zero.
    pub least_normal: f64,
}

pub const SINGLE: Precision = Precision {
    exact: Tolerance::Relative(0.0),
    rounded: Tolerance::Relative(1e-6),
    elementary: Tolerance::Relative(1e-4),
    composite: Tolerance::Absolute(1e-4),
    circular: Tolerance::Absolute(4e-3),
    least_normal: f32::MIN_POSITIVE as f64,
};

pub const DOUBLE: Precision = Precision {
    exact: Tolerance::Relative(0.0),
    rounded: Tolerance::Relative(1e-15),
    elementary: Tolerance::Relative(4e-15),
    composite: Tolerance::Absolute(1e-12),
    circular: Tolerance::Absolute(1e-11),
    least_normal: f64::MIN_POSITIVE,
};

/// The expressions of one kernel.
pub struct Expressions {
    pub list: Vec<(&'static str, Tolerance)>,
    /// The number of slots that each one has.
    pub width: usize,
    pub least_normal: f64,
}

impl Expressions {
    pub fn slots_per_input(&self) -> usize {
        self.list.len() * self.width
    }

    /// Reports the first input on which each expression differs.
    #[track_caller]
    pub fn assert_agree<T: Debug>(&self, inputs: &[[T; 3]], cpu: &[Slot], gpu: &[Slot]) {
        assert_eq!(cpu.len(), gpu.len());
        assert!(cpu.iter().any(|slot| slot.float() != 0.0 || slot.integer != 0), "the kernel computes nothing");
        let mut report = String::new();
        for (position, &(text, tolerance)) in self.list.iter().enumerate() {
            let difference = inputs.iter().enumerate().find_map(|(row, input)| {
                let start = row * self.slots_per_input() + position * self.width;
                let at = (start..start + self.width).find(|&at| !self.agree(cpu[at], gpu[at], tolerance))?;
                let (part, want, got) = (at - start, cpu[at], gpu[at]);
                Some(format!("`{text}` on {input:?}, part {part}, {tolerance:?}:\n  CPU {want:?}\n  GPU {got:?}\n"))
            });
            report.extend(difference);
        }
        assert!(report.is_empty(), "the GPU differs from the CPU:\n{report}");
    }

    fn agree(&self, cpu: Slot, gpu: Slot, tolerance: Tolerance) -> bool {
        let (want, got) = (cpu.float(), gpu.float());
        let same = want.to_bits() == got.to_bits() || (want.is_nan() && got.is_nan());
        let flushed = want != 0.0 && want.abs() < self.least_normal && got.abs() < self.least_normal;
        let close = match tolerance {
            Tolerance::Relative(share) => want != 0.0 && (got - want).abs() <= share * want.abs(),
            Tolerance::Absolute(share) => (got - want).abs() <= share * want.abs().max(1.0),
        };
        cpu.integer == gpu.integer && (same || flushed || (want.is_finite() && close))
    }
}

/// Declares a module with one kernel and its test. The kernel binds each triple of inputs to the three names, runs
/// the block, and records every expression in `width` slots. Each list is named after a field of [`Precision`].
macro_rules! compare {
    (
        $name:ident($a:ident, $b:ident, $c:ident: $input:ident) in $inputs:expr, $precision:ident, width $width:tt;
        { $($setup:tt)* }
        $($kind:ident [$($expression:expr),* $(,)?])*
    ) => {
        // Each expression is there to call one method, even where a better one exists.
        #[allow(deprecated, unused_variables, clippy::all)]
        mod $name {
            use shader_runtime::prelude::*;

            #[allow(unused_imports)]
            use super::*;
            use crate::record::slots::{Slot, record};

            #[shader(compute, workgroup_size(8))]
            fn kernel(#[builtin(global_invocation_id)] id: UVec3, stride: u32, input: &[$input], output: &mut [Slot]) {
                let row = id.x as usize;
                if row * 3 >= input.len() {
                    return;
                }
                let ($a, $b, $c) = (input[row * 3], input[row * 3 + 1], input[row * 3 + 2]);
                $($setup)*
                let free_slot = row * stride as usize;
                $($(let free_slot = record($expression, output, free_slot, $width);)*)*
            }

            #[test]
            fn matches_the_cpu() -> Result<(), shader_runtime::Error> {
                let precision = crate::compare::$precision;
                let expressions = crate::compare::Expressions {
                    list: vec![$($((stringify!($expression), precision.$kind),)*)*],
                    width: $width,
                    least_normal: precision.least_normal,
                };
                let inputs: Vec<[$input; 3]> = $inputs;
                let (rows, stride) = (inputs.len(), expressions.slots_per_input());
                let mut want = vec![Slot::default(); rows * stride];
                kernel::run_on_cpu(rows, stride as u32, inputs.as_flattened(), &mut want);

                crate::support::validate(kernel::SPIRV);
                crate::support::validate_twin(kernel::__TWIN);
                let gpu = &crate::support::gpu();
                let (input, mut output) = (gpu.buffer(inputs.as_flattened())?, gpu.zeros::<Slot>(want.len())?);
                let result = kernel::dispatch(gpu, rows, stride as u32, &input, &mut output);
                if !crate::support::ran(gpu, result) {
                    return Ok(());
                }
                expressions.assert_agree(&inputs, &want, &output.to_vec()?);
                Ok(())
            }
        }
    };
}
