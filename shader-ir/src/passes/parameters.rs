//! Gathers the by-value parameters in one block.

use crate::layout::{Field, Layout};
use crate::*;

/// `fields` are those of the parameters, and then any further `u32`s. Without a binding, the block is in push constants.
pub fn gather(module: &mut Module, fields: &[Field], binding: Option<Binding>) -> MemoryId {
    let values: Vec<_> = module.interface.values().map(|param| param.memory()).collect();
    let mut types: Vec<_> = values.iter().map(|id| module.memory(*id).ty.clone()).collect();
    types.resize(fields.len(), Type::U32);
    let layout = Some(Layout::of_fields(fields.to_vec()));
    let block =
        module.add_memory(Memory { kind: MemoryKind::Parameters, ty: Type::Struct(types.into()), layout, binding });
    move_into(module, &values, block);
    block
}

/// Has the loads from some memories read the fields of `outer`, in their order.
pub(super) fn move_into(module: &mut Module, memories: &[MemoryId], outer: MemoryId) {
    for function in module.functions.iter_mut().filter(|_| !memories.is_empty()) {
        function.body.visit_mut(&mut |inst| {
            if let Op::Load(access) = &mut inst.op
                && let Some(field) = memories.iter().position(|id| *id == access.memory)
            {
                *access = access.within(outer, field as u32);
            }
        });
    }
}
