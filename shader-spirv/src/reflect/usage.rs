//! Which global variables belong to an entry point.

use std::collections::HashSet;

use super::Global;
use crate::{EntryPoint, Id, IdInfo, Op, Operand, Spirv, SpirvError, SpirvErrorKind as Kind, StorageClass};

/// The variables that the entry point uses, and the inputs and outputs that it lists, in the order of declaration.
///
/// The list alone will not do: it omits resources before SPIR-V 1.4, and may include unused ones after.
pub(super) fn globals<'a>(spirv: &'a Spirv, entry_point: &EntryPoint) -> Result<Vec<Global<'a>>, SpirvError> {
    let mut used = used_ids(spirv, entry_point.function)?;
    let listed: HashSet<u32> = entry_point.interface.iter().map(|id| id.0).collect();
    let mut globals = Vec::new();
    // Backwards, since a variable's initializer can name an earlier one.
    for variable in spirv.iter_global().collect::<Vec<_>>().into_iter().rev().filter(|global| global.is_variable()) {
        let (Some(id), Some(&Operand::StorageClass(class))) = (variable.result_id, variable.operands.first()) else {
            continue;
        };
        if used.contains(&id) || listed.contains(&id) && matches!(class, StorageClass::Input | StorageClass::Output) {
            used.extend(variable.used_ids());
            let info = spirv.id(Id(id));
            let rule = "a variable's type is a pointer to the type that it holds";
            let pointee = pointee(spirv, info).ok_or(Kind::Malformed(rule).at(info.definition.offset))?;
            globals.push(Global { id: Id(id), info, storage_class: class, pointee });
        }
    }
    globals.reverse();
    Ok(globals)
}

fn pointee(spirv: &Spirv, variable: &IdInfo) -> Option<u32> {
    let variable = variable.definition();
    let pointer = spirv.ids.get(variable.result_type?)?.definition();
    match (variable.opcode, pointer.opcode) {
        (Op::Variable, Op::TypePointer) => pointer.used_ids().next(),
        // One without a data type is described by its pointer, which is read as `SpirVType::Other`.
        (Op::UntypedVariableKHR, _) => variable.used_ids().take(2).last(),
        _ => None,
    }
}

/// Every id that `root` and its callees mention.
fn used_ids(spirv: &Spirv, root: Id) -> Result<HashSet<u32>, SpirvError> {
    let mut used = HashSet::new();
    let mut seen = HashSet::from([root]);
    let mut pending = vec![root];
    while let Some(id) = pending.pop() {
        let not_a_function = Kind::WrongKindOfId { id, expected: "a function" };
        let function = spirv.try_function(id).ok_or(not_a_function.at(spirv.words.len()))?;
        pending.extend(function.callees().iter().filter(|&&callee| seen.insert(callee)));
        for instruction in function.instructions() {
            used.extend(instruction.operands.iter().filter_map(Operand::id_ref_any));
            // Any word of an unknown instruction may be an id.
            used.extend(instruction.unknown_words());
        }
    }
    Ok(used)
}
