//! Build, print, read, reflect and specialize SPIR-V modules.

mod decoration;
mod execution_mode;
mod grammar;
mod instruction;
mod scalar;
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
pub use types::{ImageDim, SpirVType, StructKind, StructMember};
pub use version::Version;
pub use writer::{Block, BuildError, FunctionBuilder, Label, Phi, SourceFile, SpirVFunction, SpirVModule, Value};
