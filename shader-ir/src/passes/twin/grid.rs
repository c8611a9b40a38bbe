//! The runtime splits a grid that is too large for one command. This pass keeps the shader from seeing that.

use shader_abi::proof::Fact;

use super::Twin;
use crate::interface::{Builtin, PortKind};
use crate::*;

pub fn join(module: &mut Module, twin: Twin) {
    let Some(base) = twin.plan.base_workgroup else { return };
    module.rewrite(|writer, inst| {
        let Op::Input(port) = inst.op else { return writer.keep(inst) };
        let (field, scales, op) = match writer.module.interface.inputs[port as usize].kind {
            PortKind::Builtin(Builtin::WorkgroupId) => (base, [1; 3], Op::Arith(Arith::Add)),
            PortKind::Builtin(Builtin::GlobalInvocationId) => {
                (base, writer.module.interface.workgroup_size, Op::Arith(Arith::Add))
            }
            // In an indirect dispatch the runtime gives zeros, and the driver's count stands.
            PortKind::Builtin(Builtin::NumWorkgroups) => {
                (twin.plan.total_workgroups.expect("the plan has what the shader reads"), [1; 3], Op::Math(Math::Max))
            }
            _ => return writer.keep(inst),
        };
        let own = writer.copy(&inst);
        let ty = writer.module.result_type(&inst);
        let lanes = [0, 1, 2].map(|axis| match (twin.word(writer, field + axis), scales[axis as usize]) {
            (word, 1) => word,
            (word, scale) => writer.arith(Arith::Mul, word, Value::u32(scale)),
        });
        let given = writer.op(Op::Construct, &lanes, ty.clone());
        let joined = writer.op(op, &[own, given], ty);
        let is_whole = writer.knows(Fact::WholeGrid);
        let whole = writer.select(is_whole, own, joined);
        writer.finish(&inst, whole);
    });
}

/// Most grids are one row. Where the driver knows that, an `#[each]` parameter's index is just the id along x.
pub fn offer_one_row(module: &mut Module) {
    module.rewrite(|writer, inst| {
        let kind = if let Op::Input(port) = inst.op {
            &writer.module.interface.inputs[port as usize].kind
        } else {
            return writer.keep(inst);
        };
        if *kind != PortKind::Builtin(Builtin::GlobalInvocationId) {
            return writer.keep(inst);
        }
        let id = writer.copy(&inst);
        let x = writer.extract(id, 0);
        let in_row = writer.op(Op::Construct, &[x, Value::u32(0), Value::u32(0)], Builtin::GlobalInvocationId.ty());
        let is_one_row = writer.knows(Fact::OneRow);
        let id = writer.select(is_one_row, in_row, id);
        writer.finish(&inst, id);
    });
}
