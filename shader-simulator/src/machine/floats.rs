//! The worst floats that Vulkan allows: denormals are zero, `mul_add` rounds twice, and each function is nearly as far off
//! as the table "Precision of GLSL.std.450 Instructions" lets it be. An `f64` is off by as many of its own units.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use shader_ir::{Arith, Math, Scalar};

use super::Machine;
use super::wave::Wave;
use crate::kernels::{Kernel, Operation, as_f64, from_f64};
use crate::program::Compute;

enum Error {
    /// Whole units in the last place, on top of the half that rounding adds.
    Units(f64),
    Absolute(f64),
}

impl Machine<'_, '_> {
    /// Computes a step's results again, as such a device would.
    pub(super) fn loosen(&self, wave: &mut Wave, compute: &Compute) {
        let Kernel { operation, from: float, .. } = compute.kernel;
        let is_exact = self.program.has_exact_floats
            && matches!(operation, Operation::Arith(Arith::Div) | Operation::Math(Math::Sqrt));
        if !float.is_float() || is_exact || !matches!(operation, Operation::Arith(_) | Operation::Math(_)) {
            return;
        }
        for lane in wave.active {
            let operands = compute.operands.map(|operand| flushed(float, self.get(wave, operand, lane)));
            let result = if operation == Operation::Math(Math::Fma) {
                let apply = |op, a, b| Kernel::new(Operation::Arith(op), float, float).apply([a, b, 0]);
                apply(Arith::Add, apply(Arith::Mul, operands[0], operands[1]), operands[2])
            } else {
                self.moved(compute.kernel, operands)
            };
            wave.slots[compute.result * self.width + lane] = flushed(float, result);
        }
    }

    /// As on a device, the same operands always give the same result.
    fn moved(&self, kernel: Kernel, operands: [u64; 3]) -> u64 {
        let float = kernel.from;
        let bits = kernel.apply(operands);
        let result = as_f64(float, bits);
        let mut hasher = FxHasher::default();
        (self.settings.seed, operands).hash(&mut hasher);
        let goes_up = hasher.finish() >> 63 == 1;
        let moved = match error(kernel.operation, operands.map(|bits| as_f64(float, bits))) {
            _ if !result.is_finite() => bits,
            Error::Absolute(most) => from_f64(float, if goes_up { result + most } else { result - most }),
            Error::Units(_) if result == 0.0 => bits,
            Error::Units(units) if goes_up => bits + units as u64,
            Error::Units(units) => bits.saturating_sub(units as u64),
        };
        if as_f64(float, moved).is_finite() { moved } else { bits }
    }
}

fn error(operation: Operation, [a, b, _]: [f64; 3]) -> Error {
    // A little of an absolute error is left for the rounding.
    let absolute = |power: i32| Error::Absolute(0.87 * 2f64.powi(power));
    let of_exponential = |exponent: f64| Error::Units((2.0 + 2.0 * exponent.abs()).min(300.0));
    match operation {
        Operation::Arith(Arith::Div) | Operation::Math(Math::Sqrt) => Error::Units(2.0),
        Operation::Math(Math::InverseSqrt) => Error::Units(1.0),
        Operation::Math(Math::Exp | Math::Exp2 | Math::Sinh | Math::Cosh | Math::Tanh) => of_exponential(a),
        Operation::Math(Math::Pow) => of_exponential(b * a.log2()),
        Operation::Math(Math::Ln | Math::Log2) if (0.5..=2.0).contains(&a) => absolute(-21),
        Operation::Math(Math::Ln | Math::Log2) => Error::Units(2.0),
        Operation::Math(Math::Sin | Math::Cos) => absolute(-11),
        Operation::Math(Math::Tan | Math::Asin | Math::Acos | Math::Atan | Math::Atan2) => Error::Units(4095.0),
        _ => Error::Units(0.0),
    }
}

/// A denormal becomes a zero of its sign.
fn flushed(float: Scalar, bits: u64) -> u64 {
    let least = if float == Scalar::F32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    if as_f64(float, bits).abs() < least { bits & 1 << (float.bits() - 1) } else { bits }
}
