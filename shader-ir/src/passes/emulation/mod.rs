//! Spells out, in operations that every device has, those that some lack or round loosely.

mod bits;
pub mod long;
mod long_arithmetic;
mod long_subgroups;
pub mod narrow;
mod retype;
pub mod rounding;
mod term;

pub use self::retype::Width;
use crate::*;

/// Applies `scalar` to each lane of the operands in turn, and makes the lanes of a `ty` of what it gives. `types` are
/// those that the operands had as scalars and vectors, and a scalar goes to every lane.
fn lane_by_lane(
    writer: &mut Writer,
    (operands, types): (&[Value], &[Type]),
    ty: Type,
    mut scalar: impl FnMut(&mut Writer, &[Value]) -> Value,
) -> Value {
    let count = types.iter().map(Type::parts).max().expect("the operation has an operand");
    if count == 0 {
        return scalar(writer, operands);
    }
    let lane = |index| {
        let pick = |(operand, ty): (&Value, &Type)| match writer.module.constant_parts(*operand) {
            _ if ty.parts() == 0 => *operand,
            Some(parts) => parts[index as usize],
            None => writer.extract(*operand, index),
        };
        let lanes: Vec<_> = operands.iter().zip(types).map(pick).collect();
        scalar(writer, &lanes)
    };
    let lanes: Vec<_> = (0..count).map(lane).collect();
    writer.op(Op::Construct, &lanes, ty)
}
