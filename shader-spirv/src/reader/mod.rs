//! The reader: a binary module, checked and indexed.

mod decode;
mod error;
mod function;
mod ids;
mod references;
mod sections;

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::Arc;

pub use error::{SpirvError, SpirvErrorKind};
pub use function::FunctionInfo;
pub use ids::{Id, IdInfo, MemberInfo};
pub use sections::EntryPoint;

use crate::header::Header;
use crate::specialize::Constants;
use crate::{
    AddressingModel, ExecutionMode, MemoryModel, SpirVCapability, SpirVInstruction, SpirVModule, Version, text,
};
use ids::Ids;
use sections::Sections;

/// An instruction, and the offset of its first word.
#[derive(Debug)]
pub(crate) struct Located {
    pub(crate) offset: usize,
    pub(crate) instruction: SpirVInstruction,
}

impl Deref for Located {
    type Target = SpirVInstruction;

    fn deref(&self) -> &SpirVInstruction {
        &self.instruction
    }
}

/// A SPIR-V module that was read, from any compiler.
///
/// Reading checks the encoding, the shape of functions, and that every id is defined once. It does not validate:
/// spirv-val refuses modules that pass here.
///
/// A module that declares an extension and a capability unknown to the grammar may hold other unknown instructions.
/// Each appears as an `OpNop` whose operands are all of its words.
#[derive(Clone, Debug)]
pub struct Spirv {
    pub(crate) words: Vec<u32>,
    pub(crate) header: Header,
    pub(crate) instructions: Vec<Arc<Located>>,
    pub(crate) ids: Ids,
    pub(crate) sections: Sections,
    memory_model: (AddressingModel, MemoryModel),
    /// The pointer types through which a type may contain itself.
    pub(crate) forward_pointers: HashSet<u32>,
    /// The value of each constant while no specialization constant is set.
    pub(crate) defaults: Constants,
}

impl Spirv {
    /// Reads a module, in either byte order.
    ///
    /// # Errors
    ///
    /// If the words are not a whole, well-formed module. Time and memory stay in proportion to their number.
    pub fn new(words: &[u32]) -> Result<Self, SpirvError> {
        Self::read(words.to_vec())
    }

    /// Reads the contents of a `.spv` file, in either byte order and at any alignment.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), or if the bytes are not a whole number of words.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SpirvError> {
        let (words, stray) = bytes.as_chunks();
        let read = Self::read(words.iter().copied().map(u32::from_le_bytes).collect());
        let is_spirv = !matches!(read, Err(SpirvError { kind: SpirvErrorKind::NotSpirv(_), .. }));
        if is_spirv && !stray.is_empty() { Err(SpirvErrorKind::Truncated.at(words.len())) } else { read }
    }

    pub(crate) fn read(mut words: Vec<u32>) -> Result<Self, SpirvError> {
        if words.first() == Some(&SpirVModule::MAGIC.swap_bytes()) {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        let header = decode::header(&words)?;
        let mut instructions = decode::instructions(header, &words)?;
        Ids::guess_unknown_results(&mut instructions, header.bound);
        let instructions: Vec<_> = instructions.into_iter().map(Arc::new).collect();
        let mut ids = Ids::define(&instructions, header.bound)?;
        let (sections, memory_model) = Sections::sort(&instructions, words.len())?;
        let forward_pointers = references::check(&instructions, &ids, memory_model.0)?;
        ids.annotate(&instructions)?;
        let defaults = Constants::default();
        let mut spirv = Self { words, header, instructions, ids, sections, memory_model, forward_pointers, defaults };
        spirv.defaults = Constants::defaults(&spirv);
        Ok(spirv)
    }

    /// The version in the header.
    pub fn version(&self) -> Version {
        self.header.version
    }

    /// The addressing and memory models.
    pub fn memory_model(&self) -> (AddressingModel, MemoryModel) {
        self.memory_model
    }

    /// What the module says about `id`.
    ///
    /// # Panics
    ///
    /// If the module does not define `id`. It defines every id that it uses.
    pub fn id(&self, id: Id) -> &IdInfo {
        self.try_id(id).unwrap_or_else(|| panic!("the module does not define {id}"))
    }

    /// What the module says about `id`, if it defines it.
    pub fn try_id(&self, id: Id) -> Option<&IdInfo> {
        self.ids.get(id.0)
    }

    /// The function `id`.
    ///
    /// # Panics
    ///
    /// If `id` is not a function of this module.
    pub fn function(&self, id: Id) -> &FunctionInfo {
        self.try_function(id).unwrap_or_else(|| panic!("{id} is not a function of the module"))
    }

    /// The function `id`, if it is one.
    pub fn try_function(&self, id: Id) -> Option<&FunctionInfo> {
        self.sections.function_positions.get(&id).map(|&at| &self.sections.functions[at])
    }

    /// The declared capabilities, except any unknown to the grammar.
    pub fn iter_capability(&self) -> impl ExactSizeIterator<Item = SpirVCapability> {
        self.sections.capabilities.iter().copied()
    }

    /// The declared extensions.
    pub fn iter_extension(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sections.extensions.iter().map(String::as_str)
    }

    /// The id and the name of each imported instruction set.
    pub fn iter_ext_inst_import(&self) -> impl ExactSizeIterator<Item = (Id, &str)> {
        self.sections.imports.iter().map(|(id, name)| (*id, name.as_str()))
    }

    /// The entry points.
    pub fn iter_entry_point(&self) -> impl ExactSizeIterator<Item = &EntryPoint> {
        self.sections.entry_points.iter()
    }

    /// The execution modes, each with its entry point's function.
    pub fn iter_execution_mode(&self) -> impl ExactSizeIterator<Item = (Id, &ExecutionMode)> {
        self.sections.execution_modes.iter().map(|(function, mode)| (*function, mode))
    }

    /// The `OpName` and `OpMemberName` instructions.
    pub fn iter_name(&self) -> impl ExactSizeIterator<Item = &SpirVInstruction> {
        plain(&self.sections.names)
    }

    /// The annotation instructions: `OpDecorate`, `OpMemberDecorate` and their kin.
    pub fn iter_decoration(&self) -> impl ExactSizeIterator<Item = &SpirVInstruction> {
        plain(&self.sections.decorations)
    }

    /// The types, constants, variables and other declarations outside functions.
    pub fn iter_global(&self) -> impl ExactSizeIterator<Item = &SpirVInstruction> {
        plain(&self.sections.globals)
    }

    /// The functions.
    pub fn iter_functions(&self) -> impl ExactSizeIterator<Item = &FunctionInfo> {
        self.sections.functions.iter()
    }

    /// The binary module: word for word what was read, until it is specialized.
    pub fn to_words(&self) -> Vec<u32> {
        self.words.clone()
    }

    /// The module as assembly text, like [`SpirVModule::emit_text`]. An unknown instruction is listed as raw words,
    /// which spirv-as may take for operands of the instruction before.
    pub fn emit_text(&self) -> String {
        text::print(self.header, &plain(&self.instructions).collect::<Vec<_>>())
    }
}

fn plain(instructions: &[Arc<Located>]) -> impl ExactSizeIterator<Item = &SpirVInstruction> {
    instructions.iter().map(|located| &located.instruction)
}
