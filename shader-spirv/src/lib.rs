//! Build, print, read, reflect and specialize SPIR-V modules.

mod decoration;
mod execution_mode;
mod float16;
mod grammar;
mod header;
mod instruction;
mod reader;
mod reflect;
mod scalar;
mod specialize;
mod text;
mod types;
mod version;
mod writer;

pub use rspirv::dr::Operand;
pub use rspirv::spirv;
pub use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability as SpirVCapability, Decoration as DecorationKind,
    ExecutionMode as ExecutionModeKind, ExecutionModel, FunctionControl, GlslStd450Op as GlslOp, GroupOperation,
    ImageFormat, ImageOperands, LinkageType, LoopControl, MemoryAccess, MemoryModel, MemorySemantics, Op, Scope,
    SelectionControl, SourceLanguage, StorageClass,
};

pub use decoration::Decoration;
pub use execution_mode::ExecutionMode;
pub use instruction::SpirVInstruction;
pub use reader::{EntryPoint, FunctionInfo, Id, IdInfo, MemberInfo, Spirv, SpirvError, SpirvErrorKind};
pub use reflect::{Binding, DescriptorCount, DescriptorKind, InterfaceVariable, PushConstants, Reflection};
pub use specialize::{SpecConstantInfo, SpecializationConstant};
pub use types::{ImageDim, SpirVType, StructKind, StructMember};
pub use version::Version;
pub use writer::{Block, BuildError, FunctionBuilder, Label, Phi, SourceFile, SpirVFunction, SpirVModule, Value};
