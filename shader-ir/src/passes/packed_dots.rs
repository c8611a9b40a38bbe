//! A dot product of packed bytes is one instruction on a device that has it, and shifts and products on any other.

use crate::*;

pub fn are_in(module: &Module) -> bool {
    module.any(|inst| matches!(inst.op, Op::Math(Math::UnsignedDot4 | Math::SignedDot4)))
}

pub fn spell_out(module: &mut Module) {
    module.rewrite(|writer, inst| {
        let lane = match inst.op {
            Op::Math(Math::UnsignedDot4) => Scalar::U32,
            Op::Math(Math::SignedDot4) => Scalar::I32,
            _ => return writer.keep(inst),
        };
        let words =
            [0, 1].map(|at| if lane == Scalar::U32 { inst.args[at] } else { writer.convert(inst.args[at], lane) });
        let products = [24, 16, 8, 0].map(|above| {
            let [a, b] = words.map(|word| {
                let topmost = if above == 0 { word } else { writer.arith(Arith::Shl, word, Value::u32(above)) };
                writer.arith(Arith::Shr, topmost, Value::u32(24))
            });
            writer.arith(Arith::Mul, a, b)
        });
        let sum = products[1..].iter().fold(products[0], |sum, product| writer.arith(Arith::Add, sum, *product));
        let bits = if lane == Scalar::U32 { sum } else { writer.convert(sum, Scalar::U32) };
        writer.finish(&inst, bits);
    });
}
