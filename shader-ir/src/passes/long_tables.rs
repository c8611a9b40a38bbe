//! Splits a table that is too long for one instruction into rows. Its bytes stay as they are.
//!
//! A `[u32; 65536]` becomes a `[[u32; 2]; 32768]`, and its element `i` is then `[i / 2][i % 2]`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::*;

/// `longest` is the most elements that an array may keep. A table whose length is prime stays as it is.
pub fn split(module: &mut Module, longest: u32) {
    let mut row_lengths = FxHashMap::default();
    for id in module.memory_ids() {
        if let Memory { kind: MemoryKind::Table(_) | MemoryKind::Spliced(_), ty: Type::Array(_, len), .. } =
            module.memory(id)
            && *len > longest
            && let Some(row_len) = (len.div_ceil(longest)..longest).find(|row_len| len.is_multiple_of(*row_len))
            && !module.any(|inst| inst.op == Op::Load(Access::whole(id)))
        {
            row_lengths.insert(id, row_len);
            reshape(module, id, row_len);
        }
    }
    if row_lengths.is_empty() {
        return;
    }
    module.rewrite(|writer, mut inst| {
        if let Op::Load(access) = &mut inst.op
            && let Some(row_len) = row_lengths.get(&access.memory)
        {
            let indices = [Arith::Div, Arith::Rem].map(|op| writer.arith(op, inst.args[1], Value::u32(*row_len)));
            inst.args.splice(1..2, indices);
            access.steps = [&[Step::Index], &access.steps[..]].concat().into();
        }
        writer.keep(inst);
    });
}

fn reshape(module: &mut Module, id: MemoryId, row_len: u32) {
    let mut memory = module.memory(id).clone();
    let row = Type::Array(Rc::new(memory.ty.part(0)), row_len);
    memory.ty = Type::Array(Rc::new(row.clone()), memory.ty.parts() / row_len);
    if let MemoryKind::Table(contents) = &mut memory.kind {
        let elements = module.constant_parts(*contents).expect("a table is a constant array").clone();
        let rows = elements.chunks(row_len as usize).map(|elements| module.add_constant(row.clone(), elements.into()));
        let rows = rows.collect();
        *contents = module.add_constant(memory.ty.clone(), rows);
    }
    module.memories[id.0 as usize] = memory;
}
