//! The faults of SwiftShader.

use shader_abi::Quirk;

use super::Drivers;
use crate::*;

/// SwiftShader takes no more textures than this.
const MAX_TEXTURES: u32 = 200;

/// It converts a `u32` without its top bit, and then adds that, which rounds again. Each half converts exactly.
pub fn convert_by_halves(module: &mut Module) {
    let converts = |module: &Module, inst: &Inst| {
        inst.op == Op::Convert
            && module.type_of(inst.args[0]).lane() == Scalar::U32
            && module.result_type(inst).lane() == Scalar::F32
    };
    if !module.any(|inst| converts(module, inst)) {
        return;
    }
    module.rewrite(|writer, inst| {
        if !converts(writer.module, &inst) {
            return writer.keep(inst);
        }
        let [high, low] = [0xFFFF_0000, 0xFFFF].map(|mask| {
            let mask = writer.splat(&writer.module.type_of(inst.args[0]), mask);
            let half = writer.arith(Arith::And, inst.args[0], mask);
            writer.convert(half, Scalar::F32)
        });
        let sum = writer.arith(Arith::Add, high, low);
        Drivers::Faulty.replace(writer, &inst, Quirk::SwiftShader, sum);
    });
}

/// Its exponential of a NaN is infinite.
pub fn keep_nans(module: &mut Module) {
    let is_exponential = |inst: &Inst| matches!(inst.op, Op::Math(Math::Exp | Math::Exp2 | Math::Pow));
    if !module.any(is_exponential) {
        return;
    }
    module.rewrite(|writer, inst| {
        if !is_exponential(&inst) {
            return writer.keep(inst);
        }
        let plain = writer.copy(&inst);
        let kept = inst.args.iter().fold(plain, |result, &operand| {
            let is_number = writer.test(Op::Equal, operand, operand);
            writer.select(is_number, result, operand)
        });
        let is_faulty = writer.has(Quirk::SwiftShader);
        let result = writer.select(is_faulty, kept, plain);
        writer.finish(&inst, result);
    });
}

/// It gives every lane the size of the texture that the first lane chose from an array. So each texture is asked in turn,
/// and a lane keeps the answer of its own.
pub fn ask_each_texture(module: &mut Module) {
    if !module.any(|inst| choices(module, inst).is_some()) {
        return;
    }
    module.rewrite(|writer, inst| {
        let Some(count) = choices(writer.module, &inst) else { return writer.keep(inst) };
        let ask = |writer: &mut Writer, index| {
            writer.copy(&Inst { args: [&[Value::u32(index)], &inst.args[1..]].concat(), ..inst.clone() })
        };
        let first = ask(writer, 0);
        let answer = (1..count).fold(first, |answer, index| {
            let is_chosen = writer.test(Op::Equal, inst.args[0], Value::u32(index));
            let next = ask(writer, index);
            writer.select(is_chosen, next, answer)
        });
        Drivers::Faulty.replace(writer, &inst, Quirk::SwiftShader, answer);
    });
}

/// The number of textures that a query may be about, if that is settled only at run time.
fn choices(module: &Module, inst: &Inst) -> Option<u32> {
    let Op::Image(Image::Size | Image::Levels | Image::Samples, textures, _) = inst.op else { return None };
    let MemoryKind::Image(ImageType { count, .. }) = module.memory(textures).kind else { return None };
    count.filter(|count| (1..=MAX_TEXTURES).contains(count) && inst.args[0].bits().is_none())
}
