//! Splits a table that is too long for one instruction into rows. Its bytes stay as they are.
//!
//! A `[u32; 65536]` becomes a `[[u32; 2]; 32768]`, and its element `i` is then `[i / 2][i % 2]`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::*;

/// `longest` is the most elements that an array may keep. A table whose length is prime stays as it is.
pub fn split(module: &mut Module, longest: u32) {
    let mut row_lengths = FxHashMap::default();
    for id in (0..module.memories.len() as u32).map(MemoryId) {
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
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        function.body.visit_blocks_mut(&mut |block| {
            for mut stmt in std::mem::take(&mut block.stmts) {
                if let Stmt::Inst(Inst { op: Op::Load(access), args, span, .. }) = &mut stmt
                    && let Some(row_len) = row_lengths.get(&access.memory)
                {
                    let indices = [Arith::Div, Arith::Rem].map(|op| {
                        let (result, args) = (module.add_var(Type::U32), vec![args[1], Value::u32(*row_len)]);
                        block.stmts.push(Stmt::Inst(Inst {
                            result: Some(result),
                            op: Op::Arith(op),
                            args,
                            span: *span,
                        }));
                        Value::Var(result)
                    });
                    args.splice(1..2, indices);
                    access.steps = [&[Step::Index], &access.steps[..]].concat().into();
                }
                block.stmts.push(stmt);
            }
        });
    }
    module.functions = functions;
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
