//! Takes the guards off loads, so that they need no branch. A load whose guard fails reads element 0 instead. One from
//! memory that other invocations write keeps its guard, since one of them may be writing that element.

use crate::*;

/// What a load gives when its guard fails.
#[derive(Clone, Copy, PartialEq)]
pub enum FailedLoad {
    Zero,
    /// The failure is a panic, so nothing depends on the value.
    Anything,
}

pub fn speculate_loads(module: &mut Module, failed: FailedLoad) {
    module.rewrite(|writer, mut inst| {
        let Op::Load(access) = &inst.op else { return writer.keep(inst) };
        let guard = inst.args[0];
        let memory = writer.module.memory(access.memory);
        let ty = writer.module.result_type(&inst);
        if guard == Value::TRUE || memory.is_written_by_others() || !ty.is_leaf() {
            return writer.keep(inst);
        }
        let is_slice = matches!(memory.kind, MemoryKind::Slice { .. });
        inst.args[0] = Value::TRUE;
        for (position, index) in inst.args[1..].iter_mut().enumerate() {
            // A constant is within an array, but may be past a slice.
            let is_inside = index.bits().is_some_and(|constant| constant == 0 || position > 0 || !is_slice);
            if !is_inside {
                *index = writer.select(guard, *index, Value::u32(0));
            }
        }
        if failed == FailedLoad::Anything {
            return writer.keep(inst);
        }
        let value = writer.copy(&inst);
        let zero = writer.splat(&ty, 0);
        let value = writer.select(guard, value, zero);
        writer.finish(&inst, value);
    });
}
