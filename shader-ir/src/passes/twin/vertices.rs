//! The twin reads its own vertices, so that an index past the buffer gives zeros on any device.

use shader_abi::{ParamKind, SliceUsage};

use crate::interface::{Builtin, PortKind};
use crate::*;

pub fn pull(module: &mut Module) {
    if !module.interface.params.iter().any(|param| param.kind.is_vertex_buffer()) {
        return;
    }
    let Interface { params, inputs, .. } = module.interface.clone();
    module.rewrite(|writer, inst| {
        let Op::Input(port) = inst.op else { return writer.keep(inst) };
        let PortKind::Attribute { param, path, .. } = &inputs[port as usize].kind else { return writer.keep(inst) };
        let memory = params[*param].memory();
        let ty = writer.module.result_type(&inst);
        let per_instance = params[*param].kind == ParamKind::Slice(SliceUsage::Instances);
        let index = writer.builtin(if per_instance { Builtin::InstanceIndex } else { Builtin::VertexIndex });
        let len = writer.op(Op::Len(memory), &[], Type::U32);
        let is_inside = writer.test(Op::Less, index, len);
        let index = writer.select(is_inside, index, Value::u32(0));
        let steps = [Step::Index].into_iter().chain(path.iter().copied().map(Step::Field)).collect();
        let value = writer.op(Op::Load(Access { memory, steps }), &[Value::TRUE, index], ty.clone());
        let zero = writer.splat(&ty, 0);
        let value = writer.select(is_inside, value, zero);
        writer.finish(&inst, value);
    });
}
