//! Fills a long array of one value with a loop.

use rustc_hash::FxHashMap;

use super::whole_store;
use crate::*;

/// An array of at most so many scalars and vectors may stay in registers.
const MAX_UNROLLED: u64 = 64;

/// The elements that one iteration stores. Lavapipe 22 has few iterations to spend.
const CHUNK: u32 = 4;

pub fn fill_by_loops(module: &mut Module) {
    let mut repeated = FxHashMap::default();
    module.visit(&mut |inst| {
        if inst.op == Op::Construct {
            repeated.extend(inst.result.map(Value::Var).zip(only_part(&inst.args)));
        }
    });
    module.rewrite(|writer, inst| match whole_store(writer.module, &inst) {
        Some((array, value)) => store(writer, &repeated, (array, &[]), value),
        None => writer.keep(inst),
    });
}

fn only_part(parts: &[Value]) -> Option<Value> {
    parts.first().copied().filter(|first| parts.iter().all(|part| part == first))
}

/// `repeated` has the one part of each composite that an instruction makes of that alone.
fn store(
    writer: &mut Writer,
    repeated: &FxHashMap<Value, Value>,
    (memory, indices): (MemoryId, &[Value]),
    value: Value,
) {
    let ty = writer.module.type_of(value);
    let element = writer.module.constant_parts(value).map_or(repeated.get(&value).copied(), |parts| only_part(parts));
    let (Type::Array(_, len), Some(element), true) = (&ty, element, ty.leaves() > MAX_UNROLLED) else {
        let access = Access { memory, steps: vec![Step::Index; indices.len()].into() };
        return writer.effect(Op::Store(access), &[&[Value::TRUE], indices, &[value]].concat());
    };
    let store_element =
        |writer: &mut Writer, index| store(writer, repeated, (memory, &[indices, &[index]].concat()), element);
    let chunk = if ty.part(0).is_leaf() { CHUNK } else { 1 };
    let in_chunks = len - len % chunk;
    writer.count(Value::u32(0), Value::u32(in_chunks), chunk, |writer, first| {
        for more in 0..chunk {
            let index = writer.offset(first, more);
            store_element(writer, index);
        }
    });
    (in_chunks..*len).for_each(|index| store_element(writer, Value::u32(index)));
}
