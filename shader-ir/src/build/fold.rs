//! Operations on constant scalars, with Rust's results.

use crate::Scalar;
use crate::{Arith, Math, Op, Value};

pub fn float(scalar: Scalar, value: f64) -> Option<Value> {
    match scalar {
        Scalar::F32 => Some(Value::Const(scalar, (value as f32).to_bits().into())),
        Scalar::F64 => Some(Value::Const(scalar, value.to_bits())),
        _ => None,
    }
}

pub fn as_float(value: Value) -> Option<f64> {
    match value {
        Value::Const(Scalar::F32, bits) => Some(f32::from_bits(bits as u32).into()),
        Value::Const(Scalar::F64, bits) => Some(f64::from_bits(bits)),
        Value::Const(Scalar::F16, bits) => {
            let exponent = (bits >> 10 & 31) as i32;
            let fraction = (bits & 1023) as f64;
            let magnitude = match exponent {
                0 => fraction * 2f64.powi(-24),
                31 if fraction == 0.0 => f64::INFINITY,
                31 => f64::NAN,
                _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
            };
            Some(if bits >> 15 == 0 { magnitude } else { -magnitude })
        }
        _ => None,
    }
}

fn flag(holds: bool) -> Option<Value> {
    Some(Value::Const(Scalar::Bool, holds.into()))
}

pub fn scalar(op: &Op, args: &[Value], result: Scalar) -> Option<Value> {
    let Value::Const(lane, bits) = *args.first()? else { return None };
    match op {
        Op::Select => Some(args[if bits == 0 { 2 } else { 1 }]),
        Op::Bitcast => Some(Value::Const(result, bits)),
        Op::Neg if lane.is_float() => Some(Value::Const(lane, bits ^ 1 << (lane.bits() - 1))),
        _ if lane.is_float() => {
            on_floats(op, &args.iter().map(|arg| as_float(*arg)).collect::<Option<Vec<_>>>()?, result)
        }
        _ => {
            let second = args.get(1).map_or(Some(0), |arg| {
                if let Value::Const(scalar, bits) = arg { Some(scalar.value_of(*bits)) } else { None }
            });
            on_ints(op, lane, lane.value_of(bits), second?, result)
        }
    }
}

fn on_ints(op: &Op, lane: Scalar, a: i128, b: i128, result: Scalar) -> Option<Value> {
    let exact = |op| match op {
        Arith::Add => Some(a + b),
        Arith::Sub => Some(a - b),
        Arith::Mul => Some(a.wrapping_mul(b)),
        Arith::Div => a.checked_div(b),
        Arith::Rem => a.checked_rem(b),
        Arith::And => Some(a & b),
        Arith::Or => Some(a | b),
        Arith::Xor => Some(a ^ b),
        Arith::Shl => Some(a << (b & 63)),
        Arith::Shr => Some(a >> (b & 63)),
    };
    let value = match op {
        // A division by zero comes only after its panic, where any value will do.
        Op::Arith(op) => exact(*op).unwrap_or(0),
        Op::Overflows(op) => return flag(!(lane.range().0..=lane.range().1).contains(&exact(*op)?)),
        Op::Equal => return flag(a == b),
        Op::Less => return flag(a < b),
        Op::Neg => -a,
        Op::Not => !a,
        Op::Convert if result == Scalar::F32 => return float(result, (a as f32).into()),
        Op::Convert if result.is_float() => return float(result, a as f64),
        Op::Convert => a,
        Op::Math(Math::Min) => a.min(b),
        Op::Math(Math::Max) => a.max(b),
        Op::Math(Math::Abs) => a.abs(),
        Op::Math(Math::MulHigh) => (a * b) >> 32,
        Op::Math(Math::CountOnes) => (a as u32).count_ones().into(),
        Op::Math(Math::ReverseBits) => (a as u32).reverse_bits().into(),
        Op::Math(Math::FindMsb) => 31 - i128::from((a as u32).leading_zeros()),
        Op::Math(Math::FindLsb) if a == 0 => -1,
        Op::Math(Math::FindLsb) => a.trailing_zeros().into(),
        _ => return None,
    };
    Some(Value::int(result, value))
}

/// An `f32` operation done in `f64` and then rounded has the `f32`'s own result, apart from `Fma`.
fn on_floats(op: &Op, args: &[f64], result: Scalar) -> Option<Value> {
    let (a, b) = (args[0], args.get(1).copied().unwrap_or(0.0));
    let value = match op {
        Op::Equal => return flag(a == b),
        Op::Less => return flag(a < b),
        Op::LessEqual => return flag(a <= b),
        Op::Convert if result.is_int() => {
            return Some(Value::int(result, (a as i128).clamp(result.range().0, result.range().1)));
        }
        Op::Convert => a,
        Op::Arith(Arith::Add) => a + b,
        Op::Arith(Arith::Sub) => a - b,
        Op::Arith(Arith::Mul) | Op::Scale => a * b,
        Op::Arith(Arith::Div) => a / b,
        Op::Arith(Arith::Rem) => a % b,
        Op::Math(Math::Fma) if result == Scalar::F32 => (a as f32).mul_add(b as f32, args[2] as f32).into(),
        Op::Math(math) => match math {
            Math::Fma => a.mul_add(b, args[2]),
            Math::Min => a.min(b),
            Math::Max => a.max(b),
            Math::Clamp => a.max(b).min(args[2]),
            Math::Abs => a.abs(),
            Math::Floor => a.floor(),
            Math::Ceil => a.ceil(),
            Math::Trunc => a.trunc(),
            Math::Round => a.round(),
            Math::RoundEven => a.round_ties_even(),
            Math::Sqrt => a.sqrt(),
            Math::InverseSqrt => a.sqrt().recip(),
            Math::Sin => a.sin(),
            Math::Cos => a.cos(),
            Math::Tan => a.tan(),
            Math::Exp => a.exp(),
            Math::Exp2 => a.exp2(),
            Math::Ln => a.ln(),
            Math::Log2 => a.log2(),
            Math::Pow => a.powf(b),
            _ => return None,
        },
        _ => return None,
    };
    float(result, value)
}
