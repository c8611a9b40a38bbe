//! The size of an entry point's workgroup, in each of its three spellings.

use super::Reflection;
use crate::{
    BuiltIn, Decoration, EntryPoint, ExecutionMode, ExecutionModel, Id, Spirv, SpirvError, SpirvErrorKind as Kind,
};

/// Sets the workgroup's size from the module's constants and the execution modes in `reflection`.
pub(super) fn fill_in(spirv: &Spirv, entry_point: &EntryPoint, reflection: &mut Reflection) -> Result<(), SpirvError> {
    use ExecutionModel as M;
    if !matches!(entry_point.model, M::GLCompute | M::Kernel | M::TaskEXT | M::MeshEXT | M::TaskNV | M::MeshNV) {
        return Ok(());
    }
    // A constant decorated `WorkgroupSize` overrides the modes of every entry point.
    let mut axes = built_in_axes(spirv)?;
    for mode in &reflection.execution_modes {
        match *mode {
            ExecutionMode::LocalSize(x, y, z) => reflection.workgroup_size = Some([x, y, z]),
            ExecutionMode::LocalSizeId(x, y, z) => axes = axes.or(Some([x, y, z])),
            _ => {}
        }
    }
    if let Some(axes) = axes {
        let [x, y, z] = axes.map(|id| {
            spirv.defaults.count(id).ok_or_else(|| wrong(spirv, id, "a workgroup's size: an integer of at least 1"))
        });
        reflection.workgroup_size = Some([x?, y?, z?]);
        reflection.workgroup_size_spec_ids = axes.map(|id| spirv.spec_id(id));
    }
    Ok(())
}

fn built_in_axes(spirv: &Spirv) -> Result<Option<[u32; 3]>, SpirvError> {
    let mut constants = spirv.iter_global().filter(|it| it.opcode.is_constant()).filter_map(|it| it.result_id);
    let size = constants.find(|&id| spirv.id(Id(id)).own.has(&Decoration::BuiltIn(BuiltIn::WorkgroupSize)));
    size.map(|id| spirv.defaults.triple(id).ok_or_else(|| wrong(spirv, id, "a vector of three sizes"))).transpose()
}

fn wrong(spirv: &Spirv, id: u32, expected: &'static str) -> SpirvError {
    // A constant that folding created has no place in the module.
    let offset = spirv.ids.get(id).map_or(spirv.words.len(), |info| info.definition.offset);
    Kind::WrongKindOfId { id: Id(id), expected }.at(offset)
}
