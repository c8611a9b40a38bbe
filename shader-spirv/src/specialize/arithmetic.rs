//! The scalar operations that `OpSpecConstantOp` can name.
//!
//! SPIR-V leaves some results undefined, and they cannot be errors, since an `OpSelect` may discard them. Here a
//! division by zero gives zero, and a shift by the width or more shifts every bit out.

use super::value::Scalar;
use crate::scalar::ScalarType;
use crate::{Op, float16};

/// The result, of type `ty`, of `op` over `arguments`. `None` if there is no such operation.
pub(super) fn apply(op: Op, ty: ScalarType, arguments: &[Scalar]) -> Option<Scalar> {
    match (op, arguments) {
        (_, &[a]) => unary(op, ty, a),
        (_, &[a, b]) => match (a.float(), b.float()) {
            (Some(a), Some(b)) => Scalar::from_float(ty, float_binary(op, a, b)?),
            _ => Some(Scalar::new(ty, integer_binary(op, a, b)?)),
        },
        (Op::Select, &[condition, a, b]) => Some(Scalar::new(ty, if condition.bits != 0 { a.bits } else { b.bits })),
        _ => None,
    }
}

fn unary(op: Op, ty: ScalarType, a: Scalar) -> Option<Scalar> {
    let bits = match op {
        Op::UConvert => a.bits,
        Op::Bitcast if ty.width() == a.ty.width() => a.bits,
        Op::SConvert => a.signed().cast_unsigned(),
        Op::SNegate => a.bits.wrapping_neg(),
        Op::Not | Op::LogicalNot => !a.bits,
        Op::ConvertFToS | Op::ConvertFToU => {
            a.cast(ScalarType::Int { width: ty.width(), signed: op == Op::ConvertFToS })?.bits
        }
        Op::ConvertSToF => return Scalar::from_integer(ty, a.signed().into()),
        Op::ConvertUToF => return Scalar::from_integer(ty, a.bits.into()),
        Op::FConvert => return Scalar::from_float(ty, a.float()?),
        Op::FNegate => return Scalar::from_float(ty, -a.float()?),
        Op::QuantizeToF16 => {
            let rounded = float16::to_f64(float16::from_f64(a.float()?));
            let denormal = rounded.abs() < float16::MIN_POSITIVE;
            return Scalar::from_float(ty, if denormal { 0f64.copysign(rounded) } else { rounded });
        }
        _ => return None,
    };
    Some(Scalar::new(ty, bits))
}

/// `f64` is wide enough that rounding its result to a narrower float gives that float's own result.
fn float_binary(op: Op, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Op::FAdd => a + b,
        Op::FSub => a - b,
        Op::FMul => a * b,
        Op::FDiv => a / b,
        Op::FMod if a % b != 0.0 && (a < 0.0) != (b < 0.0) => a % b + b,
        Op::FRem | Op::FMod => a % b,
        _ => return None,
    })
}

fn integer_binary(op: Op, left: Scalar, right: Scalar) -> Option<u64> {
    let (a, b) = (left.bits, right.bits);
    // In 128 bits no signed operation overflows.
    let (signed_a, signed_b) = (i128::from(left.signed()), i128::from(right.signed()));
    let shift = b.min(64) as u32;
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod if b == 0 => 0,
        Op::UDiv => a / b,
        Op::UMod => a % b,
        Op::SDiv => (signed_a / signed_b) as u64,
        Op::SRem => (signed_a % signed_b) as u64,
        Op::SMod => ((signed_a % signed_b + signed_b) % signed_b) as u64,
        Op::ShiftLeftLogical => a.unbounded_shl(shift),
        Op::ShiftRightLogical => a.unbounded_shr(shift),
        Op::ShiftRightArithmetic => (signed_a >> shift) as u64,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
