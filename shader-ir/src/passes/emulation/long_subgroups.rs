//! A subgroup's sums, products and extremes of 64-bit integers, from those of words.

use super::long_arithmetic::Long;
use super::retype::PAIR;
use super::term::{Term, calculate};
use crate::interface::Builtin;
use crate::*;

pub fn combine(writer: &mut Writer, (how, scan): (Combine, Scan), scalar: Scalar, pair: Value) -> Value {
    match how {
        Combine::And | Combine::Or | Combine::Xor => {
            writer.op(Op::Subgroup(Subgroup::Combine(how, scan)), &[pair], PAIR)
        }
        Combine::Add => calculate(writer, &[pair], |args| sum(Long::of(args[0], scalar), scan)),
        Combine::Mul => product(writer, pair, scan),
        Combine::Min | Combine::Max => {
            assert!(scan == Scan::Whole, "the library has no scan of extremes");
            calculate(writer, &[pair], |args| extreme(Long::of(args[0], scalar), how))
        }
    }
}

fn across(term: Term<'_>, how: Combine, scan: Scan) -> Term<'_> {
    term.op(Op::Subgroup(Subgroup::Combine(how, scan)), &[], term.ty())
}

/// The low word is summed in halves, so that no carry is lost.
fn sum(own: Long<'_>, scan: Scan) -> Term<'_> {
    let [low, middle, high] = [own.low & 0xFFFF, own.low >> 16, own.high].map(|part| across(part, Combine::Add, scan));
    Long::unsigned(low, high).plus(Long::unsigned(middle << 16, middle >> 16)).pair()
}

/// The high words decide, and then the low words of the lanes that are left.
fn extreme(own: Long<'_>, how: Combine) -> Term<'_> {
    let high = across(own.typed_high(), how, Scan::Whole).convert(Scalar::U32);
    let loser = if how == Combine::Min { u32::MAX.into() } else { 0u64 };
    Long::unsigned(across(own.high.is(high).select(own.low, loser), how, Scan::Whole), high).pair()
}

/// Each lane in turn gives its factor to all. It does so with the last bit flipped, so a lane that is absent gives a 1.
fn product(writer: &mut Writer, pair: Value, scan: Scan) -> Value {
    let [own, size] = [Builtin::SubgroupInvocationId, Builtin::SubgroupSize].map(|builtin| writer.builtin(builtin));
    let one = writer.module.add_constant(PAIR, [1, 0].map(Value::u32).into());
    let zero = writer.splat(&PAIR, 0);
    let [_, product] = writer.repeat([Value::u32(0), one], |writer, [turn, product]| {
        let next = calculate(writer, &[turn, product, own, pair, one, zero], |args| {
            let &[turn, product, own, pair, one, zero] = args else { unreachable!("there are six operands") };
            let factor = across(own.is(turn).select(pair ^ one, zero), Combine::Or, Scan::Whole) ^ one;
            let next = Long::of(product, Scalar::U64).times(Long::of(factor, Scalar::U64)).pair();
            match scan {
                Scan::Whole => next,
                Scan::Inclusive => own.is_below(turn).select(product, next),
                Scan::Exclusive => turn.is_below(own).select(next, product),
            }
        });
        (writer.test(Op::Equal, turn, size), [writer.offset(turn, 1), next])
    });
    product
}
