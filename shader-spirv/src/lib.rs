//! Build, print, read, reflect and specialize SPIR-V modules.
//!
//! [`SpirVModule`] builds a module out of [`SpirVType`]s, constants and the functions of a [`FunctionBuilder`].
//! [`Spirv`] reads one from any compiler, [reflects](Spirv::reflect) its interface and
//! [specializes](Spirv::apply_specialization) it. Both print assembly text. `Spirv` needs the feature `reader`, which
//! is on by default.
//!
//! ```
//! use shader_spirv::{SpirVCapability, SpirVModule, SpirVType, Spirv};
//!
//! let mut module = SpirVModule::new();
//! module.add_capability(SpirVCapability::Shader);
//! module.add_capability(SpirVCapability::Linkage);
//! let colour = SpirVType::vector(SpirVType::F32, 4);
//! let id = module.type_id(&colour)?;
//! assert!(module.emit_text().contains("%v4float = OpTypeVector %float 4"));
//!
//! let spirv = Spirv::new(&module.to_words())?;
//! assert_eq!(spirv.type_of(id.into())?, colour);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The writer's types have a few helpers that only the reader calls.
#![cfg_attr(not(feature = "reader"), allow(dead_code))]

mod decoration;
mod execution_mode;
mod float16;
mod grammar;
mod header;
mod instruction;
#[cfg(feature = "reader")]
mod reader;
#[cfg(feature = "reader")]
mod reflect;
mod scalar;
#[cfg(feature = "reader")]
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
#[cfg(feature = "reader")]
pub use reader::{EntryPoint, FunctionInfo, Id, IdInfo, MemberInfo, Spirv, SpirvError, SpirvErrorKind};
#[cfg(feature = "reader")]
pub use reflect::{Binding, DescriptorCount, DescriptorKind, InterfaceVariable, PushConstants, Reflection};
#[cfg(feature = "reader")]
pub use specialize::{SpecConstantInfo, SpecializationConstant};
pub use types::{ImageDim, SpirVType, StructKind, StructMember};
pub use version::Version;
pub use writer::{Block, BuildError, FunctionBuilder, Label, Phi, SourceFile, SpirVFunction, SpirVModule, Value};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/spirv.md")]
struct Manual;
