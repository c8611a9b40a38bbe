//! Holds each 64-bit integer in a pair of words, and each vector of them in an array of pairs.

use super::long_arithmetic::Long;
use super::retype::{Former, PAIR, Width, retype, spec_word};
use super::term::{Term, calculate};
use super::{bits, lane_by_lane, long_subgroups};
use crate::*;

/// Whether [`split`] can take the module. Two words can't change at once.
pub fn can_split(module: &Module) -> bool {
    let is_long = |value: Value| module.type_of(value).any_lane(&|lane| Width::Long.has(lane));
    !module.any(|inst| {
        matches!(inst.op, Op::Atomic(..)) && inst.args.iter().copied().chain(inst.result.map(Value::Var)).any(is_long)
    })
}

pub fn split(module: &mut Module) {
    retype(module, Width::Long, replace);
}

fn replace(writer: &mut Writer, inst: Inst, former: &Former) {
    let Some(to) = &former.result else { return store(writer, inst, former) };
    let held = writer.module.result_type(&inst);
    let operands = (&inst.args[..], &former.args[..]);
    let result = match &inst.op {
        Op::Load(_) | Op::Construct | Op::Extract(_) | Op::Call(..) => return writer.keep(inst),
        Op::Input(_) => {
            let words = [0, 1].map(|word| spec_word(writer, &inst, word).expect("no other input has 64 bits"));
            writer.op(Op::Construct, &words, PAIR)
        }
        Op::Shuffle(lanes) => {
            let lanes: Vec<_> = lanes.iter().map(|lane| writer.extract(inst.args[0], *lane)).collect();
            writer.op(Op::Construct, &lanes, held)
        }
        Op::Bitcast => calculate(writer, &inst.args, |args| bits::bitcast(args[0], &former.args[0], to, held)),
        Op::Subgroup(Subgroup::Combine(how, scan)) => lane_by_lane(writer, operands, held, |writer, lanes| {
            long_subgroups::combine(writer, (*how, *scan), to.lane(), lanes[0])
        }),
        // These treat all bits alike.
        Op::Select | Op::Not | Op::AssumeUniform | Op::Subgroup(_) | Op::Arith(Arith::And | Arith::Or | Arith::Xor) => {
            lane_by_lane(writer, operands, held, |writer, lanes| writer.op(inst.op.clone(), lanes, PAIR))
        }
        op => lane_by_lane(writer, operands, held, |writer, lanes| {
            calculate(writer, lanes, |args| on_scalars(op, former.args[0].lane(), to.lane(), args))
        }),
    };
    writer.finish(&inst, result);
}

/// A buffer is written a scalar or a vector at a time.
fn store(writer: &mut Writer, inst: Inst, former: &Former) {
    let Op::Store(Access { memory, steps }) = &inst.op else { unreachable!("`{}` takes no 64-bit integer", inst.op) };
    let ([place @ .., value], Some(Type::Vector(_, len))) = (&inst.args[..], former.args.last()) else {
        return writer.keep(inst);
    };
    for index in 0..*len {
        let lane = writer.extract(*value, index);
        let steps = steps.iter().copied().chain([Step::Field(index)]).collect();
        writer.effect(Op::Store(Access { memory: *memory, steps }), &[place, &[lane]].concat());
    }
}

/// `from` was the type of the first operand, and `to` that of the result.
fn on_scalars<'s>(op: &Op, from: Scalar, to: Scalar, args: &[Term<'s>]) -> Term<'s> {
    if *op == Op::Convert {
        return match (Width::Long.has(from), Width::Long.has(to)) {
            (true, true) => args[0],
            (true, false) => Long::of(args[0], from).convert(to),
            (false, _) => Long::converted(args[0], to).pair(),
        };
    }
    let a = Long::of(args[0], from);
    let b = || Long::of(args[1], from);
    match op {
        Op::Arith(Arith::Add) => a.plus(b()).pair(),
        Op::Arith(Arith::Sub) => a.minus(b()).pair(),
        Op::Arith(Arith::Mul) => a.times(b()).pair(),
        Op::Arith(Arith::Div) => a.divided(b()).0.pair(),
        Op::Arith(Arith::Rem) => a.divided(b()).1.pair(),
        Op::Arith(Arith::Shl) => a.shifted_left(args[1]).pair(),
        Op::Arith(Arith::Shr) => a.shifted_right(args[1]).pair(),
        Op::Overflows(op) => a.overflows(*op, b()),
        Op::Neg => a.negated().pair(),
        Op::Equal => a.is(b()),
        Op::Less => a.is_below(b()),
        Op::Math(Math::Min) => a.is_below(b()).select(args[0], args[1]),
        Op::Math(Math::Max) => a.is_below(b()).select(args[1], args[0]),
        Op::Math(Math::Abs) => a.magnitude().pair(),
        _ => unreachable!("`{op}` takes no 64-bit integer"),
    }
}
