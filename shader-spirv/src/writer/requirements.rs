//! The least version of SPIR-V that a module's contents allow.
//!
//! rspirv's grammar says which extensions provide a feature but not which version adopted it, so the versions are here.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::SpirVModule;
use super::interface::is_input_or_output;
use crate::{
    AddressingModel, DecorationKind, ExecutionModeKind, ImageOperands, LoopControl, MemoryModel, Op, Operand,
    SpirVCapability, SpirVInstruction, StorageClass, Version, grammar,
};

const V1_0: Version = Version::V1_0;
const V1_1: Version = Version::V1_1;
const V1_2: Version = Version::V1_2;
const V1_3: Version = Version::V1_3;
const V1_4: Version = Version::V1_4;
const V1_5: Version = Version::V1_5;
const V1_6: Version = Version::V1_6;

impl SpirVModule {
    /// The version in the header: [`version`](Self::version), or a later one if the contents need it.
    ///
    /// A feature that an extension also provides raises the version only while that extension is not declared. Thus
    /// `StorageBuffer` storage makes a 1.0 module 1.3, unless it has `SPV_KHR_storage_buffer_storage_class`.
    pub fn effective_version(&self) -> Version {
        self.version_for(&self.layout())
    }

    pub(super) fn version_for(&self, layout: &[Cow<'_, SpirVInstruction>]) -> Version {
        let mut survey = Survey { module: self, layout, definitions: OnceCell::new(), version: self.version };
        if self.version < V1_6 {
            layout.iter().for_each(|instruction| survey.visit(instruction));
        }
        survey.version
    }
}

struct Survey<'a> {
    module: &'a SpirVModule,
    layout: &'a [Cow<'a, SpirVInstruction>],
    /// Built only for the few instructions whose version depends on what their operands are.
    definitions: OnceCell<FxHashMap<u32, &'a SpirVInstruction>>,
    version: Version,
}

impl<'a> Survey<'a> {
    fn visit(&mut self, instruction: &SpirVInstruction) {
        let opcode = instruction.opcode;
        self.need(opcode_version(opcode), || grammar::syntax(opcode as u32).map_or(vec![], |s| s.extensions.to_vec()));
        for operand in &instruction.operands {
            if !matches!(operand, Operand::IdRef(_) | Operand::LiteralBit32(_)) {
                self.need(operand_version(operand), || operand.required_extensions());
            }
        }
        match (opcode, instruction.operands.as_slice()) {
            (Op::Extension, [Operand::LiteralString(name)]) => self.need(extension_version(name), Vec::new),
            (Op::ExtInstImport, [Operand::LiteralString(name)]) if name.starts_with("NonSemantic.") => {
                self.need(V1_6, || vec!["SPV_KHR_non_semantic_info"]);
            }
            (Op::Capability, [Operand::Capability(capability)]) if needs_1_4_anyway(*capability) => {
                self.need(V1_4, Vec::new);
            }
            (Op::TypeRayQueryKHR, _) => self.need(V1_4, Vec::new),
            (Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast, [_, _, Operand::IdRef(lane)])
                if self.version < V1_5 && self.module.constant_definition(*lane).is_none() =>
            {
                self.version = V1_5;
            }
            _ if self.version < V1_4 && self.is_relaxed_by_1_4(instruction) => self.version = V1_4,
            _ => {}
        }
    }

    /// Raises the version to `version`, unless the module declares one of `alternatives`.
    fn need(&mut self, version: Version, alternatives: impl FnOnce() -> Vec<&'static str>) {
        let declared = |name: &&str| self.module.extensions.iter().any(|extension| extension == name);
        if version.minor > self.version.minor && !alternatives().iter().any(declared) {
            self.version = version;
        }
    }

    /// Whether an old instruction is used in a way that only SPIR-V 1.4 allows.
    fn is_relaxed_by_1_4(&self, instruction: &SpirVInstruction) -> bool {
        let global = |id: u32| self.module.global_vars.iter().find(|variable| variable.result_id == Some(id));
        let type_opcode = |ty: Option<u32>| Some(self.module.type_definition(ty?).ok()?.opcode);
        match (instruction.opcode, instruction.operands.as_slice()) {
            (Op::EntryPoint, [_, _, _, interface @ ..]) => {
                interface.iter().filter_map(|id| global(id.id_ref_any()?)).any(|variable| !is_input_or_output(variable))
            }
            (Op::Select, [Operand::IdRef(condition), ..]) => match type_opcode(instruction.result_type) {
                Some(Op::TypeStruct | Op::TypeArray | Op::TypeMatrix) => true,
                Some(Op::TypeVector) => {
                    type_opcode(self.definition(*condition).and_then(|value| value.result_type)) == Some(Op::TypeBool)
                }
                _ => false,
            },
            (Op::Decorate, [Operand::IdRef(target), Operand::Decoration(DecorationKind::NonWritable)]) => {
                let variable = global(*target).or_else(|| self.definition(*target));
                matches!(
                    variable.and_then(|variable| variable.operands.first()),
                    Some(Operand::StorageClass(StorageClass::Private | StorageClass::Function))
                )
            }
            (Op::CopyMemory | Op::CopyMemorySized, operands) => {
                operands.iter().filter(|operand| matches!(operand, Operand::MemoryAccess(_))).count() > 1
            }
            (Op::SpecConstantOp, [Operand::LiteralSpecConstantOpInteger(Op::UConvert), ..]) => {
                !self.module.has_capability(SpirVCapability::Kernel)
            }
            _ => false,
        }
    }

    /// That of a variable or of a `bool`.
    fn definition(&self, id: u32) -> Option<&'a SpirVInstruction> {
        let index = || {
            let booleans = self.module.types.iter().filter(|ty| ty.opcode == Op::TypeBool);
            let booleans: Vec<_> = booleans.map(|ty| ty.result_id).collect();
            let wanted = self.layout.iter().filter(|it| it.is_variable() || booleans.contains(&it.result_type));
            wanted.filter_map(|instruction| Some((instruction.result_id?, &**instruction))).collect()
        };
        self.definitions.get_or_init(index).get(&id).copied()
    }
}

/// Whether `value` is numbered from `first` to `last`. Each version's additions have consecutive numbers.
macro_rules! within {
    ($value:expr, $first:expr, $last:expr) => {
        $first as u32 <= $value as u32 && $value as u32 <= $last as u32
    };
}

fn opcode_version(op: Op) -> Version {
    match op {
        _ if (op as u32) < Op::SizeOf as u32 => V1_0,
        _ if within!(op, Op::SizeOf, Op::ModuleProcessed) => V1_1,
        Op::ExecutionModeId | Op::DecorateId => V1_2,
        _ if within!(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => V1_3,
        _ if within!(op, Op::CopyLogical, Op::PtrDiff) => V1_4,
        Op::DecorateString | Op::MemberDecorateString => V1_4,
        Op::TerminateInvocation => V1_6,
        // Every other late opcode needs a capability, which carries the version.
        _ => V1_0,
    }
}

fn operand_version(operand: &Operand) -> Version {
    use DecorationKind as D;
    use ExecutionModeKind as M;
    match *operand {
        Operand::Capability(capability) => capability_version(capability),
        Operand::StorageClass(StorageClass::StorageBuffer) => V1_3,
        Operand::StorageClass(StorageClass::PhysicalStorageBuffer)
        | Operand::AddressingModel(AddressingModel::PhysicalStorageBuffer64)
        | Operand::MemoryModel(MemoryModel::Vulkan) => V1_5,
        Operand::Decoration(D::MaxByteOffset) => V1_1,
        Operand::Decoration(
            D::NoSignedWrap | D::NoUnsignedWrap | D::UniformId | D::CounterBuffer | D::UserSemantic,
        ) => V1_4,
        Operand::ExecutionMode(mode) if within!(mode, M::Initializer, M::SubgroupsPerWorkgroup) => V1_1,
        Operand::ExecutionMode(mode) if within!(mode, M::DenormPreserve, M::RoundingModeRTZ) => V1_4,
        Operand::ImageOperands(flags) if flags.contains(ImageOperands::NONTEMPORAL) => V1_6,
        Operand::ImageOperands(flags) if flags.intersects(ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND) => {
            V1_4
        }
        Operand::LoopControl(flags) if flags.contains(LoopControl::DEPENDENCY_INFINITE) => V1_1,
        _ => V1_0,
    }
}

fn capability_version(capability: SpirVCapability) -> Version {
    use SpirVCapability as C;
    match capability {
        _ if within!(capability, C::SubgroupDispatch, C::PipeStorage) => V1_1,
        _ if within!(capability, C::GroupNonUniform, C::GroupNonUniformQuad) => V1_3,
        _ if within!(capability, C::StorageBuffer16BitAccess, C::VariablePointers) => V1_3,
        C::DrawParameters => V1_3,
        _ if within!(capability, C::DenormPreserve, C::RoundingModeRTZ) => V1_4,
        _ if within!(capability, C::StorageBuffer8BitAccess, C::StoragePushConstant8) => V1_5,
        _ if within!(capability, C::ShaderNonUniform, C::StorageTexelBufferArrayNonUniformIndexing) => V1_5,
        _ if within!(capability, C::VulkanMemoryModel, C::PhysicalStorageBufferAddresses) => V1_5,
        C::ShaderLayer | C::ShaderViewportIndex => V1_5,
        _ if within!(capability, C::DotProductInputAll, C::DotProduct) => V1_6,
        C::UniformDecoration | C::DemoteToHelperInvocation => V1_6,
        _ => V1_0,
    }
}

/// Capabilities whose own extension needs SPIR-V 1.4.
fn needs_1_4_anyway(capability: SpirVCapability) -> bool {
    Operand::Capability(capability).required_extensions().iter().any(|name| extension_version(name) == V1_4)
}

fn extension_version(name: &str) -> Version {
    match name {
        "SPV_KHR_vulkan_memory_model" => V1_3,
        "SPV_KHR_ray_query"
        | "SPV_KHR_ray_tracing"
        | "SPV_EXT_mesh_shader"
        | "SPV_KHR_workgroup_memory_explicit_layout"
        | "SPV_NV_shader_invocation_reorder"
        | "SPV_EXT_shader_invocation_reorder" => V1_4,
        _ => V1_0,
    }
}
