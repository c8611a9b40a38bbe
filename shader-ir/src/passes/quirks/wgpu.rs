//! wgpu refuses a constant that is infinite or NaN, but not a value that is made of its bits.

use crate::*;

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
