//! What differs between the invocations of a workgroup, and between the pixels of a quad.

use rustc_hash::FxHashMap;

use super::uniformity::{Lanes, Uniformity, between_any_two};
use crate::interface::{Builtin, PortKind};
use crate::{Arith, Module, Op, Value};

/// In the stages that have no workgroups, any two invocations may run together.
pub fn in_workgroup(module: &Module) -> Uniformity {
    use Builtin::*;
    let size = module.interface.workgroup();
    let input = |index: u32| &module.interface.inputs[index as usize].kind;
    let coordinates = size.map_or_else(FxHashMap::default, |size| global_coordinates(module, size));
    let spans_workgroups = |coordinate: Value, divisor: u64| {
        coordinates.get(&coordinate).is_some_and(|size| divisor.is_multiple_of((*size).into()))
    };
    Uniformity::of(module, &|inst| match (&inst.op, &inst.args[..]) {
        (Op::Input(index), _) => Some(match (input(*index), size) {
            (PortKind::Builtin(GlobalInvocationId | LocalInvocationId), Some(size)) => {
                size.into_iter().map(|axis| axis > 1).collect()
            }
            (
                PortKind::Spec { .. }
                | PortKind::Builtin(WorkgroupId | NumWorkgroups | NumSubgroups | SubgroupSize | ViewIndex),
                _,
            ) => Lanes::NONE,
            _ => Lanes::ALL,
        }),
        (Op::Arith(Arith::Div), [coordinate, Value::Const(_, by)]) if spans_workgroups(*coordinate, *by) => {
            Some(Lanes::NONE)
        }
        (Op::Arith(Arith::Shr), [coordinate, Value::Const(_, by)]) if spans_workgroups(*coordinate, 1 << by) => {
            Some(Lanes::NONE)
        }
        _ => between_any_two(module, inst),
    })
}

/// The lanes of `global_invocation_id`, each with the workgroup's size along its axis.
fn global_coordinates(module: &Module, size: [u32; 3]) -> FxHashMap<Value, u32> {
    let global_id = PortKind::Builtin(Builtin::GlobalInvocationId);
    let mut ids = Vec::new();
    let mut coordinates = FxHashMap::default();
    module.visit(&mut |inst| match (&inst.op, inst.result) {
        (Op::Input(index), Some(id)) if module.interface.inputs[*index as usize].kind == global_id => {
            ids.push(Value::Var(id))
        }
        (Op::Extract(axis), Some(coordinate)) if ids.contains(&inst.args[0]) => {
            coordinates.insert(Value::Var(coordinate), size[*axis as usize]);
        }
        _ => {}
    });
    coordinates
}

/// The pixels of a quad come from one primitive.
pub fn in_quad(module: &Module) -> Uniformity {
    Uniformity::of(module, &|inst| match inst.op {
        Op::Input(index) => Some(match &module.interface.inputs[index as usize].kind {
            PortKind::Varying { interpolation, .. } => Lanes::all_if(!interpolation.flat),
            PortKind::Spec { .. } | PortKind::Builtin(Builtin::FrontFacing | Builtin::SubgroupSize) => Lanes::NONE,
            PortKind::Builtin(Builtin::Layer | Builtin::PrimitiveIndex | Builtin::ViewIndex) => Lanes::NONE,
            _ => Lanes::ALL,
        }),
        _ => between_any_two(module, inst),
    })
}
