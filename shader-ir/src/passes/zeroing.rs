//! Zeroes workgroup memory when the shader starts. Each invocation writes its share, and then all wait.

use crate::interface::Builtin;
use crate::*;

pub fn zero(module: &mut Module, memories: &[MemoryId]) {
    if memories.is_empty() {
        return;
    }
    let stmts = module.write(|writer| {
        memories.iter().for_each(|memory| zero_one(writer, *memory));
        writer.effect(Op::Barrier(Barrier::Workgroup), &[]);
    });
    module.entry_mut().body.stmts.splice(0..0, stmts);
}

/// Arrays of arrays are shared out by their innermost elements.
fn zero_one(writer: &mut Writer, memory: MemoryId) {
    let mut element = writer.module.memory(memory).ty.clone();
    let mut lens = Vec::new();
    while let Type::Array(inner, len) = element {
        lens.push(len.max(1));
        element = (*inner).clone();
    }
    let zero_element = |writer: &mut Writer, mut number: Value| {
        let mut indices = Vec::new();
        for len in lens.iter().skip(1).rev() {
            indices.push(writer.arith(Arith::Rem, number, Value::u32(*len)));
            number = writer.arith(Arith::Div, number, Value::u32(*len));
        }
        if !lens.is_empty() {
            indices.push(number);
        }
        indices.reverse();
        zero_fields(writer, memory, &mut vec![Step::Index; lens.len()], &indices, &element);
    };
    let total = lens.iter().fold(1, |total: u32, len| total.saturating_mul(*len));
    let invocations = writer.module.interface.workgroup_size.iter().product();
    let own = writer.builtin(Builtin::LocalInvocationIndex);
    if total > invocations {
        writer.count(own, Value::u32(total), invocations, zero_element);
    } else {
        let has_share = if total == invocations { Value::TRUE } else { writer.test(Op::Less, own, Value::u32(total)) };
        writer.when(has_share, |writer| zero_element(writer, own));
    }
}

/// A struct is written field by field, since wgpu can't store one whole if it holds an atomic.
fn zero_fields(writer: &mut Writer, memory: MemoryId, steps: &mut Vec<Step>, indices: &[Value], ty: &Type) {
    if let Type::Struct(fields) = ty {
        for (index, field) in (0..).zip(fields.iter()) {
            steps.push(Step::Field(index));
            zero_fields(writer, memory, steps, indices, field);
            steps.pop();
        }
    } else {
        let args = [&[Value::TRUE], indices, &[writer.module.zero(ty)]].concat();
        writer.effect(Op::Store(Access { memory, steps: steps[..].into() }), &args);
    }
}
