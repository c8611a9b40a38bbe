//! Sorting instructions into the sections of a module.

use std::collections::HashMap;
use std::sync::Arc;

use super::{FunctionInfo, Id, Located, SpirvError, SpirvErrorKind as Kind};
use crate::{AddressingModel, ExecutionMode, ExecutionModel, MemoryModel, Op, Operand, SpirVCapability};

/// The first opcode of the range that extensions use.
const FIRST_EXTENSION_OPCODE: u32 = 4096;

/// An `OpEntryPoint`. [`Spirv::reflect`](crate::Spirv::reflect) describes its interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The stage.
    pub model: ExecutionModel,
    /// The function that runs.
    pub function: Id,
    /// The name by which a pipeline picks it.
    pub name: String,
    /// The global variables that it lists: before SPIR-V 1.4, only inputs and outputs.
    pub interface: Vec<Id>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sections {
    pub(super) capabilities: Vec<SpirVCapability>,
    pub(super) extensions: Vec<String>,
    pub(super) imports: Vec<(Id, String)>,
    pub(super) entry_points: Vec<EntryPoint>,
    pub(super) execution_modes: Vec<(Id, ExecutionMode)>,
    pub(super) names: Vec<Arc<Located>>,
    pub(super) decorations: Vec<Arc<Located>>,
    pub(crate) globals: Vec<Arc<Located>>,
    pub(super) functions: Vec<FunctionInfo>,
    /// Where each function is in `functions`.
    pub(super) function_positions: HashMap<Id, usize>,
    memory_model: Option<(AddressingModel, MemoryModel)>,
}

impl Sections {
    /// The sections and the memory model. `end` is the module's length.
    pub(super) fn sort(
        instructions: &[Arc<Located>],
        end: usize,
    ) -> Result<(Self, (AddressingModel, MemoryModel)), SpirvError> {
        let mut sections = Self::default();
        let mut rest = instructions;
        while let Some(next) = rest.first() {
            if let (Op::Function, Some(id)) = (next.opcode, next.result_id) {
                let function = FunctionInfo::read(Id(id), rest, end)?;
                rest = &rest[function.instructions().len()..];
                sections.function_positions.insert(Id(id), sections.functions.len());
                sections.functions.push(function);
            } else {
                sections.file(next).map_err(|rule| Kind::Malformed(rule).at(next.offset))?;
                rest = &rest[1..];
            }
        }
        let memory_model = sections.memory_model.ok_or(Kind::Malformed("a module has an OpMemoryModel").at(end))?;
        let is_library = sections.capabilities.contains(&SpirVCapability::Linkage);
        let may_enter = |it: &Arc<Located>| it.is_unknown() || it.opcode == Op::GraphEntryPointARM;
        if sections.entry_points.is_empty() && !is_library && !instructions.iter().any(may_enter) {
            return Err(Kind::Malformed("a module has an entry point, or the Linkage capability").at(end));
        }
        Ok((sections, memory_model))
    }

    /// Files an instruction that is outside every function.
    fn file(&mut self, located: &Arc<Located>) -> Result<(), &'static str> {
        use Operand as O;
        match (located.opcode, &located.operands[..]) {
            (Op::Capability, [O::Capability(capability)]) => self.capabilities.push(*capability),
            (Op::Extension, [O::LiteralString(name)]) => self.extensions.push(name.clone()),
            (Op::ExtInstImport, [O::LiteralString(name)]) => {
                self.imports.extend(located.result_id.map(|id| (Id(id), name.clone())));
            }
            (Op::MemoryModel, [O::AddressingModel(addressing), O::MemoryModel(memory)]) => {
                if self.memory_model.replace((*addressing, *memory)).is_some() {
                    return Err("a module has only one OpMemoryModel");
                }
            }
            (Op::EntryPoint, [O::ExecutionModel(model), O::IdRef(function), O::LiteralString(name), listed @ ..]) => {
                let interface = listed.iter().filter_map(O::id_ref_any).map(Id).collect();
                let function = Id(*function);
                self.entry_points.push(EntryPoint { model: *model, function, name: name.clone(), interface });
            }
            (Op::ExecutionMode | Op::ExecutionModeId, [O::IdRef(function), O::ExecutionMode(kind), operands @ ..]) => {
                self.execution_modes.push((Id(*function), ExecutionMode::new(*kind, operands.to_vec())));
            }
            (Op::Name | Op::MemberName, _) => self.names.push(located.clone()),
            (op, _) if op.is_debug() => {}
            (op, _) if op.is_annotation() => self.decorations.push(located.clone()),
            (Op::Nop, _) => self.globals.extend(located.result_id.map(|_| located.clone())),
            (Op::Variable | Op::Undef | Op::ExtInst | Op::ConstantPipeStorage, _) => self.globals.push(located.clone()),
            (op, _) if op.is_type() || op.is_constant() || op as u32 >= FIRST_EXTENSION_OPCODE => {
                self.globals.push(located.clone());
            }
            _ => return Err("only declarations stand outside functions"),
        }
        Ok(())
    }
}
