//! The operations that only compute.

use shader_ir::{Arith, Derivative, Math, Op, Scalar, Type, Value};
use shader_spirv::{self as spv, Decoration, GlslOp, Op as S, Operand};

use super::Floats;
use super::{Emitter, Id};

/// Chooses between the forms of an operation for signed integers and for unsigned ones.
pub(super) fn by_sign<T>(lane: Scalar, signed: T, unsigned: T) -> T {
    assert!(lane.is_int(), "an operation on integers has an operand of the type `{lane}`");
    if lane.is_signed() { signed } else { unsigned }
}

/// Chooses among the forms of an operation for floats, signed integers and unsigned ones.
pub(super) fn by_kind<T>(lane: Scalar, float: T, signed: T, unsigned: T) -> T {
    if lane.is_float() {
        float
    } else if lane.is_signed() {
        signed
    } else {
        unsigned
    }
}

impl Emitter<'_> {
    pub(super) fn pure(&mut self, op: &Op, values: &[Value], ty: &Type) -> Id {
        let args = self.values(values);
        if *op == Op::Construct {
            return self.op(S::CompositeConstruct, ty, &args);
        } else if let Op::Extract(index) = op {
            return self.extract(ty, args[0], *index);
        }
        let from = self.module.type_of(values[0]);
        let lane = from.lane();
        let opcode = match op {
            Op::Arith(op) => return self.arith(*op, ty, args[0], args[1]),
            Op::Overflows(op) => return self.overflows(*op, lane, args[0], args[1]),
            Op::Math(op) => return self.math(*op, lane, ty, &args),
            Op::Convert => return self.convert(args[0], &from, ty),
            Op::Bitcast => S::Bitcast,
            Op::Select => return self.select((args[0], from.parts()), ty, args[1], args[2]),
            Op::AssumeUniform => return args[0],
            Op::Shuffle(lanes) => {
                let id = self.ty(ty);
                let lanes = lanes.iter().copied().map(Operand::LiteralBit32);
                let operands = [args[0].into(), args[0].into()].into_iter().chain(lanes).collect();
                return self.with(|block, out| block.op_with(out, S::VectorShuffle, id, operands));
            }
            Op::Scale => return self.float_op(S::VectorTimesScalar, ty, &args),
            Op::Neg if lane.is_float() => S::FNegate,
            Op::Neg => S::SNegate,
            Op::Not if lane == Scalar::Bool => S::LogicalNot,
            Op::Not => S::Not,
            Op::Equal if lane == Scalar::Bool => S::LogicalEqual,
            Op::Equal if lane.is_float() => return self.float_test(S::FOrdEqual, ty, &args),
            Op::Equal => S::IEqual,
            Op::Less if lane.is_float() => return self.float_test(S::FOrdLessThan, ty, &args),
            Op::Less => by_sign(lane, S::SLessThan, S::ULessThan),
            Op::LessEqual => return self.float_test(S::FOrdLessThanEqual, ty, &args),
            Op::Any => S::Any,
            Op::All => S::All,
            Op::Derivative(derivative) => {
                // Every Vulkan device has this, so `capabilities(...)` need not list it.
                self.out.add_capability(spv::SpirVCapability::DerivativeControl);
                match derivative {
                    Derivative::X => S::DPdxFine,
                    Derivative::Y => S::DPdyFine,
                    Derivative::Width => S::FwidthFine,
                }
            }
            _ => unreachable!("`{op}` does more than compute"),
        };
        self.op(opcode, ty, &args)
    }

    fn float_op(&mut self, op: S, ty: &Type, args: &[Id]) -> Id {
        let result = self.op(op, ty, args);
        if self.settings.floats != Floats::Fast {
            self.out.decorate(result.id(), Decoration::NoContraction);
        }
        result
    }

    fn float_test(&mut self, op: S, ty: &Type, args: &[Id]) -> Id {
        // Drivers may assume that a value equals itself, but not that `IsNan` is false.
        if op == S::FOrdEqual && args[0] == args[1] {
            let is_nan = self.op(S::IsNan, ty, &args[..1]);
            return self.op(S::LogicalNot, ty, &[is_nan]);
        }
        self.op(op, ty, args)
    }

    pub(super) fn arith(&mut self, op: Arith, ty: &Type, a: Id, b: Id) -> Id {
        let lane = ty.lane();
        let opcode = match op {
            Arith::And if lane == Scalar::Bool => S::LogicalAnd,
            Arith::Or if lane == Scalar::Bool => S::LogicalOr,
            Arith::Xor if lane == Scalar::Bool => S::LogicalNotEqual,
            // Vulkan leaves `OpSRem` undefined for negative operands.
            Arith::Rem if lane.is_signed() => {
                let quotient = self.op(S::SDiv, ty, &[a, b]);
                let product = self.op(S::IMul, ty, &[quotient, b]);
                return self.op(S::ISub, ty, &[a, product]);
            }
            Arith::Add => by_kind(lane, S::FAdd, S::IAdd, S::IAdd),
            Arith::Sub => by_kind(lane, S::FSub, S::ISub, S::ISub),
            Arith::Mul => by_kind(lane, S::FMul, S::IMul, S::IMul),
            Arith::Div => by_kind(lane, S::FDiv, S::SDiv, S::UDiv),
            Arith::Rem => {
                if lane.is_float() {
                    S::FRem
                } else {
                    S::UMod
                }
            }
            Arith::And => S::BitwiseAnd,
            Arith::Or => S::BitwiseOr,
            Arith::Xor => S::BitwiseXor,
            Arith::Shl => S::ShiftLeftLogical,
            Arith::Shr => by_sign(lane, S::ShiftRightArithmetic, S::ShiftRightLogical),
        };
        if lane.is_float() { self.float_op(opcode, ty, &[a, b]) } else { self.op(opcode, ty, &[a, b]) }
    }

    /// `a op b`, on a `u32` and a constant.
    pub(super) fn word_op(&mut self, op: Arith, a: Id, b: u32) -> Id {
        if matches!((op, b), (Arith::Add | Arith::Shl | Arith::Shr, 0) | (Arith::Mul | Arith::Div, 1)) {
            return a;
        }
        let b = self.word(b);
        self.arith(op, &Type::U32, a, b)
    }

    pub(super) fn logic(&mut self, op: S, args: &[Id]) -> Id {
        self.op(op, &Type::BOOL, args)
    }

    /// The condition comes with its number of lanes, which is 0 for a scalar.
    pub(super) fn select(&mut self, (mut condition, lanes): (Id, u32), ty: &Type, yes: Id, no: Id) -> Id {
        if ty.lane().is_matrix() {
            let chosen = self.only_if_else(condition, Some(no), |_| Some((yes, ty.clone())));
            return chosen.expect("both sides give a value");
        }
        if lanes < ty.parts() && self.settings.version < spv::Version::V1_4 {
            condition =
                self.op(S::CompositeConstruct, &ty.with_lane(Scalar::Bool), &vec![condition; ty.parts() as usize]);
        }
        self.op(S::Select, ty, &[condition, yes, no])
    }

    fn packed_dot(&mut self, is_signed: bool, args: &[Id]) -> Id {
        self.out.add_capability(spv::SpirVCapability::DotProduct);
        self.out.add_capability(spv::SpirVCapability::DotProductInput4x8BitPacked);
        self.extension("SPV_KHR_integer_dot_product", spv::Version::V1_6);
        let format = spv::Operand::PackedVectorFormat(spv::spirv::PackedVectorFormat::PackedVectorFormat4x8Bit);
        let (operands, ty) = (vec![args[0].into(), args[1].into(), format], self.ty(&Type::U32));
        self.with(|block, out| block.op_with(out, if is_signed { S::SDot } else { S::UDot }, ty, operands))
    }

    fn high_half(&mut self, lane: Scalar, a: Id, b: Id) -> Id {
        let ty = Type::Scalar(lane);
        let both = self.op(
            by_sign(lane, S::SMulExtended, S::UMulExtended),
            &Type::Struct([ty.clone(), ty.clone()].into()),
            &[a, b],
        );
        self.extract(&ty, both, 1)
    }

    fn overflows(&mut self, op: Arith, lane: Scalar, a: Id, b: Id) -> Id {
        let ty = Type::Scalar(lane);
        let result = self.arith(op, &ty, a, b);
        let zero = self.zero(&ty);
        match (op, lane.is_signed(), lane.bits()) {
            (Arith::Add, false, _) => self.logic(S::ULessThan, &[result, a]),
            (Arith::Sub, false, _) => self.logic(S::ULessThan, &[a, b]),
            (Arith::Add | Arith::Sub, true, _) => {
                // The result moves from `a` the way that `b` says, unless it wrapped.
                let moved = self.logic(if op == Arith::Add { S::SLessThan } else { S::SGreaterThan }, &[result, a]);
                let is_negative = self.logic(S::SLessThan, &[b, zero]);
                self.logic(S::LogicalNotEqual, &[moved, is_negative])
            }
            (_, signed, 8 | 16) => {
                let wide = Type::Scalar(Scalar::int(32, signed));
                let [a, b, result] = [a, b, result].map(|value| self.convert(value, &ty, &wide));
                let exact = self.arith(op, &wide, a, b);
                self.logic(S::INotEqual, &[exact, result])
            }
            (_, signed, 32) => {
                let high = self.high_half(lane, a, b);
                let sign = self.word(31);
                let expected = if signed { self.arith(Arith::Shr, &ty, result, sign) } else { zero };
                self.logic(S::INotEqual, &[high, expected])
            }
            (_, signed, _) => {
                // Not every driver has the high half of a 64-bit product, so this divides.
                let [one, minus_one, least] = [1, u64::MAX, 1 << 63].map(|bits| self.uniform(&ty, bits));
                let is_zero = self.logic(S::IEqual, &[a, zero]);
                let negates = if signed { self.logic(S::IEqual, &[a, minus_one]) } else { self.value(Value::FALSE) };
                let is_special = self.logic(S::LogicalOr, &[is_zero, negates]);
                let divisor = self.op(S::Select, &ty, &[is_special, one, a]);
                let quotient = self.arith(Arith::Div, &ty, result, divisor);
                let (differs, is_least) =
                    (self.logic(S::INotEqual, &[quotient, b]), self.logic(S::IEqual, &[b, least]));
                let negates_least = self.logic(S::LogicalAnd, &[negates, is_least]);
                self.logic(S::Select, &[is_special, negates_least, differs])
            }
        }
    }

    pub(super) fn convert(&mut self, value: Id, from: &Type, to: &Type) -> Id {
        let (source, target) = (from.lane(), to.lane());
        let opcode = match (source.is_float(), target.is_float()) {
            _ if source == target => return value,
            _ if source == Scalar::Bool => {
                let unsigned = to.with_lane(if target.is_float() { Scalar::U32 } else { target });
                let (one, zero) = (self.uniform(&unsigned, 1), self.zero(&unsigned));
                let number = self.op(S::Select, &unsigned, &[value, one, zero]);
                return self.convert(number, &unsigned, to);
            }
            _ if target == Scalar::Bool => {
                let zero = self.zero(from);
                return self.op(if source.is_float() { S::FUnordNotEqual } else { S::INotEqual }, to, &[value, zero]);
            }
            // Undecorated, a rounding and the widening after it may be folded to nothing.
            (true, true) => return self.float_op(S::FConvert, to, &[value]),
            (true, false) => by_sign(target, S::ConvertFToS, S::ConvertFToU),
            // And a trip through an integer may become a truncation, which keeps the sign of a zero.
            (false, true) => {
                return self.float_op(by_sign(source, S::ConvertSToF, S::ConvertUToF), to, &[value]);
            }
            _ if source.bits() == target.bits() => S::Bitcast,
            _ if source.is_signed() => S::SConvert,
            _ if target.is_signed() => {
                let unsigned = self.op(S::UConvert, &to.with_lane(target.with_sign(false)), &[value]);
                return self.op(S::Bitcast, to, &[unsigned]);
            }
            _ => S::UConvert,
        };
        self.op(opcode, to, &[value])
    }

    fn math(&mut self, op: Math, lane: Scalar, ty: &Type, args: &[Id]) -> Id {
        use GlslOp as G;
        let is_fast = self.settings.floats == Floats::Fast;
        let glsl = match op {
            Math::MulHigh => return self.high_half(lane, args[0], args[1]),
            Math::UnsignedDot4 | Math::SignedDot4 => return self.packed_dot(op == Math::SignedDot4, args),
            Math::CountOnes => return self.op(S::BitCount, ty, args),
            Math::ReverseBits => return self.op(S::BitReverse, ty, args),
            Math::Dot => return self.op(S::Dot, ty, args),
            Math::Abs if lane.is_unsigned() => return args[0],
            Math::Abs => by_kind(lane, G::FAbs, G::SAbs, G::SAbs),
            Math::Min => by_kind(lane, if is_fast { G::FMin } else { G::NMin }, G::SMin, G::UMin),
            Math::Max => by_kind(lane, if is_fast { G::FMax } else { G::NMax }, G::SMax, G::UMax),
            Math::Clamp => by_kind(lane, G::FClamp, G::SClamp, G::UClamp),
            Math::FindMsb => G::FindUMsb,
            Math::FindLsb => G::FindILsb,
            Math::Floor => G::Floor,
            Math::Ceil => G::Ceil,
            Math::Trunc => G::Trunc,
            Math::RoundEven => G::RoundEven,
            Math::Sqrt => G::Sqrt,
            Math::InverseSqrt => G::InverseSqrt,
            Math::Fma => G::Fma,
            Math::Round => G::Round,
            Math::Mix => G::FMix,
            Math::Length => G::Length,
            Math::Cross => G::Cross,
            Math::Normalize => G::Normalize,
            Math::Sin => G::Sin,
            Math::Cos => G::Cos,
            Math::Tan => G::Tan,
            Math::Asin => G::Asin,
            Math::Acos => G::Acos,
            Math::Atan => G::Atan,
            Math::Atan2 => G::Atan2,
            Math::Sinh => G::Sinh,
            Math::Cosh => G::Cosh,
            Math::Tanh => G::Tanh,
            Math::Exp => G::Exp,
            Math::Exp2 => G::Exp2,
            Math::Ln => G::Log,
            Math::Log2 => G::Log2,
            Math::Pow => G::Pow,
        };
        let id = self.ty(ty);
        self.with(|block, out| block.glsl(out, glsl, id, args))
    }
}
