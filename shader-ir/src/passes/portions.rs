//! `dispatch` makes sure that a buffer has each invocation's portion, so the shader doesn't. An engine makes no such
//! promise, so the portable module guards those loads and stores, as it does any other.

use shader_abi::Portion;

use crate::*;

pub fn guard(module: &mut Module) {
    let params = module.interface.params.iter();
    let slices: Vec<_> = params.filter(|param| param.portion != Portion::Whole).map(|param| param.memory()).collect();
    module.rewrite(|writer, mut inst| {
        if let Some(access) = inst.op.access().filter(|access| slices.contains(&access.memory)) {
            let len = writer.op(Op::Len(access.memory), &[], Type::U32);
            let is_inside = writer.test(Op::Less, inst.args[1], len);
            inst.args[0] = writer.arith(Arith::And, inst.args[0], is_inside);
        }
        writer.keep(inst);
    });
}
