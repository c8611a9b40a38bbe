//! Which global variables an entry point must list.

use rustc_hash::{FxHashMap, FxHashSet};

use super::SpirVModule;
use crate::{Op, Operand, SpirVInstruction, StorageClass, Version};

/// Whether an instruction declares a variable that SPIR-V before 1.4 allows in an interface list.
pub(super) fn is_input_or_output(variable: &SpirVInstruction) -> bool {
    matches!(variable.operands.first(), Some(Operand::StorageClass(StorageClass::Input | StorageClass::Output)))
}

impl SpirVModule {
    /// The interface list for an entry point at `func_id`: the global variables that it and its callees use, in the
    /// order of their declaration. Before SPIR-V 1.4 the list has only inputs and outputs.
    ///
    /// Call it once the functions, capabilities and extensions are added, since those decide the version.
    pub fn interface_of(&self, func_id: u32) -> Vec<u32> {
        let mut unvisited: FxHashMap<u32, _> =
            self.functions.iter().map(|function| (function.id(), function)).collect();
        let variables = self.global_vars.iter().filter(|v| v.is_variable());
        let mut unused: FxHashSet<u32> = variables.clone().filter_map(|variable| variable.result_id).collect();
        // Most operands are local values, declared after every global: this spares them the hashing.
        let last_variable = unused.iter().copied().max().unwrap_or(0);
        let mut pending = vec![func_id];
        while let Some(id) = pending.pop() {
            for instruction in unvisited.remove(&id).map_or(&[][..], |function| function.instructions()) {
                if instruction.opcode == Op::FunctionCall {
                    pending.extend(instruction.operands.first().and_then(Operand::id_ref_any));
                }
                for operand in &instruction.operands {
                    if let Operand::IdRef(id) = operand
                        && *id <= last_variable
                    {
                        unused.remove(id);
                    }
                }
            }
        }
        let lists_all = self.effective_version() >= Version::V1_4;
        variables
            .filter(|variable| lists_all || is_input_or_output(variable))
            .filter_map(|variable| variable.result_id)
            .filter(|id| !unused.contains(id))
            .collect()
    }
}
