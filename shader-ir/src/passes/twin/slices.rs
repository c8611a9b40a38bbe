//! A twin's slice is a part of its buffer. The block has the index of its first element, and its length.

use shader_abi::ParamKind;
use shader_abi::proof::Fact;

use super::Twin;
use crate::*;

pub fn offset(module: &mut Module, twin: Twin) {
    let mut fields = vec![None; module.memories.len()];
    for (param, place) in module.interface.params.iter().zip(&twin.plan.params) {
        if let ParamKind::Slice(_) = param.kind {
            fields[param.memory().0 as usize] = place.field;
        }
    }
    module.rewrite(|writer, mut inst| match &inst.op {
        Op::Len(slice) => {
            let len = twin.word(writer, fields[slice.0 as usize].expect("only a parameter has a length") + 1);
            writer.finish(&inst, len);
        }
        op => {
            if let Some(field) = op.access().and_then(|access| fields[access.memory.0 as usize]) {
                let first = twin.word(writer, field);
                let moved = writer.arith(Arith::Add, first, inst.args[1]);
                let is_in_place = writer.knows(Fact::NoOffsets);
                inst.args[1] = writer.select(is_in_place, inst.args[1], moved);
            }
            writer.keep(inst);
        }
    });
}
