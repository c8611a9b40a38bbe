//! An atomic sum of floats is a loop that exchanges their bits, or one instruction on a device that has it.
//!
//! That instruction needs memory of floats, on which there is no compare-and-swap. So it is used for a place that is
//! only added to, loaded, stored and swapped.

use std::rc::Rc;

use shader_abi::Stage;

use crate::layout::{Kind, Layout};
use crate::*;

const F32: Type = Type::Scalar(Scalar::F32);

/// The same part of every element of a memory. Its path has 0 for each index.
type Place = (MemoryId, Vec<u32>);

/// Makes floats of the places that allow it. Returns whether there are any.
pub fn make_native(module: &mut Module) -> bool {
    let places = native_places(module);
    for (id, path) in &places {
        let memory = module.memory_mut(*id);
        memory.ty = with_float(&memory.ty, path);
        memory.layout = memory.layout.as_ref().map(|layout| laid_out_with_float(layout, path));
    }
    module.rewrite(|writer, mut inst| {
        let Some(access) = inst.op.access().filter(|access| places.contains(&place(writer.module, access))) else {
            return writer.keep(inst);
        };
        for operand in &mut inst.args[access.arity()..] {
            *operand = writer.op(Op::Bitcast, &[*operand], F32);
        }
        if inst.result.is_none() {
            return writer.keep(inst);
        }
        let float = writer.op(inst.op.clone(), &inst.args, F32);
        let bits = writer.op(Op::Bitcast, &[float], Type::U32);
        writer.finish(&inst, bits);
    });
    !places.is_empty()
}

/// Makes a loop of each sum that is still on bits.
pub fn exchange_bits(module: &mut Module) {
    module.rewrite(|writer, inst| {
        let Op::Atomic(Atomic::FloatAdd, order, access) = &inst.op else { return writer.keep(inst) };
        let (&[mut guard, ref indices @ .., term], Type::U32) = (&inst.args[..], writer.module.result_type(&inst))
        else {
            return writer.keep(inst);
        };
        // A helper's exchange would never succeed.
        if writer.module.interface.stage == Stage::Fragment {
            let is_helper = writer.op(Op::IsHelper, &[], Type::BOOL);
            let is_real = writer.not(is_helper);
            guard = writer.arith(Arith::And, guard, is_real);
        }
        let atomic = |writer: &mut Writer, op, order, operands: &[Value]| {
            writer.op(Op::Atomic(op, order, access.clone()), &[&[Value::TRUE], indices, operands].concat(), Type::U32)
        };
        let before = writer.value_if(guard, Value::u32(0), |writer| {
            let first = atomic(writer, Atomic::Load, Order::Relaxed, &[]);
            let [before] = writer.repeat([first], |writer, [expected]| {
                let [a, b] = [expected, term].map(|bits| writer.op(Op::Bitcast, &[bits], F32));
                let sum = writer.arith(Arith::Add, a, b);
                let sum = writer.op(Op::Bitcast, &[sum], Type::U32);
                let found = atomic(writer, Atomic::CompareSwap, *order, &[sum, expected]);
                (writer.test(Op::Equal, found, expected), [found])
            });
            before
        });
        writer.finish(&inst, before);
    });
}

pub fn has_sums(module: &Module) -> bool {
    module.any(|inst| matches!(inst.op, Op::Atomic(Atomic::FloatAdd, ..)))
}

fn native_places(module: &Module) -> Vec<Place> {
    let mut summed = Vec::new();
    let mut others = Vec::new();
    module.visit(&mut |inst| match &inst.op {
        Op::Atomic(Atomic::FloatAdd, _, access) => summed.push(place(module, access)),
        Op::Atomic(Atomic::Load | Atomic::Store | Atomic::Swap, ..) => {}
        op => others.extend(op.access().map(|access| place(module, access))),
    });
    summed.sort_by_key(|(memory, path)| (memory.0, path.clone()));
    summed.dedup();
    summed.retain(|(memory, path)| {
        let is_used_otherwise = others.iter().any(|(other, start)| other == memory && path.starts_with(start));
        !is_used_otherwise && module.memory(*memory).layout.as_ref().is_none_or(|layout| is_typed(layout))
    });
    summed
}

/// Whether a buffer of it is declared with its own types, and not as words.
fn is_typed(layout: &Layout) -> bool {
    !layout.any(&|part| match part.kind {
        Kind::Scalar(lane) | Kind::Vector(lane, _) => lane == Scalar::Bool,
        Kind::Enum(..) => true,
        Kind::Array(..) | Kind::Struct(_) => part.size == 0,
    })
}

fn place(module: &Module, access: &Access) -> Place {
    let memory = module.memory(access.memory);
    let is_slice = matches!(memory.kind, MemoryKind::Slice { .. });
    let mut ty = memory.ty.clone();
    let index = |step: &Step| {
        let index = if let (Step::Field(index), Type::Struct(_)) = (step, &ty) { *index } else { 0 };
        ty = ty.part(index);
        index
    };
    (access.memory, access.steps.iter().skip(is_slice.into()).map(index).collect())
}

fn with_float(ty: &Type, path: &[u32]) -> Type {
    let [index, rest @ ..] = path else { return F32 };
    let changed = with_float(&ty.part(*index), rest);
    let Type::Struct(fields) = ty else { return Type::Array(changed.into(), ty.parts()) };
    let mut fields = fields.to_vec();
    fields[*index as usize] = changed;
    Type::Struct(fields.into())
}

fn laid_out_with_float(layout: &Layout, path: &[u32]) -> Rc<Layout> {
    let [index, rest @ ..] = path else { return Layout::scalar(Scalar::F32) };
    let changed = laid_out_with_float(&layout.part(*index).1, rest);
    let kind = match &layout.kind {
        Kind::Array(_, len) => Kind::Array(changed, *len),
        Kind::Struct(fields) => {
            let mut fields = fields.clone();
            fields[*index as usize].layout = changed;
            Kind::Struct(fields)
        }
        _ => unreachable!("an atomic lies in structs and arrays"),
    };
    Rc::new(Layout { kind, ..*layout })
}
