//! What an entry point takes from its pipeline and gives to it.

mod display;
mod resources;
mod types;
mod usage;
mod variables;
mod workgroup;

pub use resources::{Binding, DescriptorCount, DescriptorKind, PushConstants};
pub use variables::InterfaceVariable;

use crate::{
    EntryPoint, ExecutionMode, Id, IdInfo, Op, Operand, SpirVType, Spirv, SpirvError, SpirvErrorKind as Kind,
    StorageClass,
};
use types::TypeReader;

/// The interface of one entry point. Sizes that depend on specialization constants are given at their defaults, so
/// [specialize](Spirv::apply_specialization) first. `Display` lists one item on each line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// The descriptors that the entry point or its callees use, by set and then by binding.
    pub bindings: Vec<Binding>,
    /// The push constants, if it uses any.
    pub push_constants: Option<PushConstants>,
    /// The inputs by location, and then the built-in ones.
    pub inputs: Vec<InterfaceVariable>,
    /// The outputs by location, and then the built-in ones.
    pub outputs: Vec<InterfaceVariable>,
    /// The other globals that it uses, except private ones: workgroup memory, task and ray payloads, hit attributes,
    /// callable data and the shader record.
    pub other_variables: Vec<InterfaceVariable>,
    /// The invocations in a workgroup along x, y and z, for a stage that has workgroups.
    pub workgroup_size: Option<[u32; 3]>,
    /// The `SpecId` that sets each axis of the workgroup's size, where one does directly.
    pub workgroup_size_spec_ids: [Option<u32>; 3],
    /// The execution modes.
    pub execution_modes: Vec<ExecutionMode>,
}

/// A global variable.
#[derive(Clone, Copy)]
struct Global<'a> {
    id: Id,
    info: &'a IdInfo,
    storage_class: StorageClass,
    /// The id of the type that it holds.
    pointee: u32,
}

impl Spirv {
    /// The type that `id` declares, or the type of the value `id`.
    ///
    /// # Errors
    ///
    /// If `id` is neither, or the type is malformed or absurdly large.
    pub fn type_of(&self, id: Id) -> Result<SpirVType, SpirvError> {
        let mut reader = TypeReader::new(self);
        let definition = reader.info(id.0)?.definition();
        reader.read(match (definition.opcode, &definition.operands[..]) {
            (Op::Function, [_, Operand::IdRef(signature)]) => *signature,
            _ => definition.result_type.unwrap_or(id.0),
        })
    }

    /// The interface of one of this module's [entry points](Self::iter_entry_point).
    ///
    /// # Errors
    ///
    /// If a variable or its type is malformed or absurdly large, or a resource has no binding.
    pub fn reflect(&self, entry_point: &EntryPoint) -> Result<Reflection, SpirvError> {
        use StorageClass as S;
        let modes = self.iter_execution_mode().filter(|(function, _)| *function == entry_point.function);
        let mut reflection =
            Reflection { execution_modes: modes.map(|(_, mode)| mode.clone()).collect(), ..Reflection::default() };
        let mut reader = TypeReader::new(self);
        for global in usage::globals(self, entry_point)? {
            let place = &global.info.definition;
            reader.charge(&global.info.own, place)?;
            let list = match global.storage_class {
                S::Private | S::Function => continue,
                S::Uniform | S::StorageBuffer | S::UniformConstant if resources::is_descriptor(entry_point, global) => {
                    reflection.bindings.push(resources::binding(&mut reader, global)?);
                    continue;
                }
                S::PushConstant => {
                    if reflection.push_constants.replace(resources::push_constants(&mut reader, global)?).is_some() {
                        return Err(Kind::Malformed("an entry point uses one push-constant block").at(place.offset));
                    }
                    continue;
                }
                S::Input => &mut reflection.inputs,
                S::Output => &mut reflection.outputs,
                _ => &mut reflection.other_variables,
            };
            list.extend(variables::describe(&mut reader, entry_point.model, global)?);
        }
        reflection.bindings.sort_by_key(|binding| (binding.set, binding.binding));
        for list in [&mut reflection.inputs, &mut reflection.outputs] {
            list.sort_by_key(|variable| (variable.location.is_none(), variable.location, variable.component));
        }
        workgroup::fill_in(self, entry_point, &mut reflection)?;
        Ok(reflection)
    }
}
