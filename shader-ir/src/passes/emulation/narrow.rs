//! Holds each integer of 8 or 16 bits in one of 32 with the same value. An operation that can leave the narrow range is
//! followed by a wrap back into it.

use super::bits;
use super::retype::{Former, Width, retype, spec_word};
use super::term::calculate;
use crate::*;

pub fn widen(module: &mut Module) {
    retype(module, Width::Narrow, replace);
}

fn replace(writer: &mut Writer, inst: Inst, former: &Former) {
    if let Op::Overflows(op) = inst.op {
        let exact = writer.arith(op, inst.args[0], inst.args[1]);
        let wrapped = wrap(writer, exact, former.args[0].lane());
        let overflows = writer.differs(exact, wrapped);
        return writer.finish(&inst, overflows);
    }
    let Some(to) = former.result.as_ref().filter(|ty| ty.is_leaf()) else { return writer.keep(inst) };
    let held = writer.module.result_type(&inst);
    let unwrapped = match &inst.op {
        Op::Bitcast => calculate(writer, &inst.args, |args| bits::bitcast(args[0], &former.args[0], to, held)),
        Op::Input(_) if let Some(word) = spec_word(writer, &inst, 0) => writer.convert(word, held.lane()),
        Op::Arith(Arith::Add | Arith::Sub | Arith::Mul | Arith::Shl)
        | Op::Neg
        | Op::Not
        | Op::Math(Math::Abs)
        | Op::Convert
        | Op::Subgroup(Subgroup::Combine(..)) => writer.copy(&inst),
        _ => return writer.keep(inst),
    };
    let result = if Width::Narrow.has(to.lane()) { wrap(writer, unwrapped, to.lane()) } else { unwrapped };
    writer.finish(&inst, result);
}

fn wrap(writer: &mut Writer, value: Value, narrow: Scalar) -> Value {
    let ty = writer.module.type_of(value);
    if narrow.is_unsigned() {
        let mask = writer.splat(&ty, narrow.mask());
        return writer.arith(Arith::And, value, mask);
    }
    let unused = writer.splat(&ty.with_lane(Scalar::U32), (32 - narrow.bits()).into());
    let at_the_top = writer.arith(Arith::Shl, value, unused);
    writer.arith(Arith::Shr, at_the_top, unused)
}
