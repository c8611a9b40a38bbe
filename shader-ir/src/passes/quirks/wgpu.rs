//! What wgpu's reader, naga, lacks, in terms of what it has.

use crate::interface::Builtin;
use crate::*;

/// It has no election. The first of the active invocations is the one that is elected.
pub fn spell_elections(module: &mut Module) {
    module.rewrite(|writer, inst| {
        if inst.op != Op::Subgroup(Subgroup::Elect) {
            return writer.keep(inst);
        }
        let own = writer.builtin(Builtin::SubgroupInvocationId);
        let first = writer.op(Op::Subgroup(Subgroup::BroadcastFirst), &[own], Type::U32);
        let is_first = writer.test(Op::Equal, own, first);
        writer.finish(&inst, is_first);
    });
}

/// It has no upper half of a product, and WGSL has no test for a NaN.
pub fn spell_arithmetic(module: &mut Module) {
    module.rewrite(|writer, inst| {
        let lane = inst.args.first().and_then(|first| writer.module.type_of(*first).as_lane());
        let spelled = match (&inst.op, &inst.args[..], lane) {
            (Op::Math(Math::MulHigh), &[a, b], _) => high_half(writer, a, b),
            (Op::Overflows(Arith::Mul), &[a, b], Some(Scalar::U32)) => {
                let high = high_half(writer, a, b);
                writer.differs(high, Value::u32(0))
            }
            (Op::Overflows(Arith::Mul), &[a, b], Some(Scalar::I32)) => signed_product_overflows(writer, a, b),
            (Op::Equal, &[a, b], Some(Scalar::F32 | Scalar::F16)) if a == b => is_number(writer, a),
            _ => return writer.keep(inst),
        };
        writer.finish(&inst, spelled);
    });
}

/// Of unsigned words, from the products of their halves.
fn high_half(writer: &mut Writer, a: Value, b: Value) -> Value {
    let ty = writer.module.type_of(a);
    let [mask, sixteen] = [0xFFFF, 16].map(|bits| writer.splat(&ty, bits));
    let halves =
        |writer: &mut Writer, word| [writer.arith(Arith::And, word, mask), writer.arith(Arith::Shr, word, sixteen)];
    let mul_add = |writer: &mut Writer, x, y, carry| {
        let product = writer.arith(Arith::Mul, x, y);
        writer.arith(Arith::Add, product, carry)
    };
    let ([a_low, a_high], [b_low, b_high]) = (halves(writer, a), halves(writer, b));
    let lowest = writer.arith(Arith::Mul, a_low, b_low);
    let carry = writer.arith(Arith::Shr, lowest, sixteen);
    let first = mul_add(writer, a_high, b_low, carry);
    let [first_low, first_high] = halves(writer, first);
    let second = mul_add(writer, a_low, b_high, first_low);
    let second_high = writer.arith(Arith::Shr, second, sixteen);
    let highest = mul_add(writer, a_high, b_high, first_high);
    writer.arith(Arith::Add, highest, second_high)
}

/// The product's size must be below 2³¹, or just that if it is negative.
fn signed_product_overflows(writer: &mut Writer, a: Value, b: Value) -> Value {
    let [size_a, size_b] = [a, b].map(|factor| {
        let size = writer.math(Math::Abs, &[factor]);
        writer.convert(size, Scalar::U32)
    });
    let signs = writer.arith(Arith::Xor, a, b);
    let signs = writer.convert(signs, Scalar::U32);
    let is_negative = writer.arith(Arith::Shr, signs, Value::u32(31));
    let most = writer.offset(is_negative, i32::MAX as u32);
    let (high, low) = (high_half(writer, size_a, size_b), writer.arith(Arith::Mul, size_a, size_b));
    let (has_high, is_past) = (writer.differs(high, Value::u32(0)), writer.test(Op::Less, most, low));
    writer.arith(Arith::Or, has_high, is_past)
}

fn is_number(writer: &mut Writer, mut float: Value) -> Value {
    if writer.module.type_of(float).lane() == Scalar::F16 {
        float = writer.convert(float, Scalar::F32);
    }
    let ty = writer.module.type_of(float).with_lane(Scalar::U32);
    let [mask, least_nan] = [0x7FFF_FFFF, 0x7F80_0001].map(|bits| writer.splat(&ty, bits));
    let bits = writer.op(Op::Bitcast, &[float], ty);
    let size = writer.arith(Arith::And, bits, mask);
    writer.test(Op::Less, size, least_nan)
}

/// It refuses a constant that is infinite or NaN, but not a value that is made of its bits.
pub fn spell_special_floats(module: &mut Module) {
    module.rewrite(|writer, mut inst| {
        spell_all(writer, &mut inst.args);
        writer.keep(inst);
    });
    module.rewrite_exits(|writer, exit| spell_all(writer, exit.arguments_mut()));
}

fn spell_all(writer: &mut Writer, values: &mut [Value]) {
    for value in values {
        if !is_finite(writer.module, *value) {
            *value = spelled(writer, *value);
        }
    }
}

fn is_finite(module: &Module, value: Value) -> bool {
    match value {
        Value::Const(Scalar::F32, bits) => f32::from_bits(bits as u32).is_finite(),
        Value::Const(Scalar::F64, bits) => f64::from_bits(bits).is_finite(),
        _ => module.constant_parts(value).is_none_or(|parts| parts.iter().all(|part| is_finite(module, *part))),
    }
}

fn spelled(writer: &mut Writer, constant: Value) -> Value {
    let ty = writer.module.type_of(constant);
    let bits = match constant {
        Value::Const(Scalar::F32, bits) => Value::u32(bits as u32),
        Value::Const(_, bits) => {
            let halves = [bits as u32, (bits >> 32) as u32].map(Value::u32);
            writer.op(Op::Construct, &halves, Type::Vector(Scalar::U32, 2))
        }
        Value::Var(_) => {
            let mut parts = writer.module.constant_parts(constant).expect("only a constant is not finite").to_vec();
            spell_all(writer, &mut parts);
            return writer.op(Op::Construct, &parts, ty);
        }
    };
    writer.op(Op::Bitcast, &[bits], ty)
}
