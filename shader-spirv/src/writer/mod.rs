//! The writer: a module under construction.

mod block;
mod constants;
mod debug;
mod error;
mod function;
mod interface;
mod layout;
mod requirements;
mod types;

use std::collections::HashMap;

pub use block::{Block, Label, Value};
pub use debug::SourceFile;
pub use error::BuildError;
pub use function::{FunctionBuilder, Phi, SpirVFunction};

use crate::{
    AddressingModel, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op, Operand, SpirVCapability,
    SpirVInstruction, StorageClass, Version,
};

/// A SPIR-V module under construction.
///
/// Fill the sections in any order: they come out in the specification's, and the same calls give the same bytes.
/// The module declares only the capabilities and extensions that it is given.
///
/// The fields are there to be read, and extended where no method fits. Interning does not see what is pushed onto
/// `types` and `constants` directly, or taken out of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpirVModule {
    /// The least version to emit. See [`effective_version`](Self::effective_version).
    pub version: Version,
    /// The generator's number in the header; 0 stands for an unregistered tool.
    pub generator: u32,
    /// One more than the highest id: what [`fresh_id`](Self::fresh_id) returns next.
    pub bound: u32,
    /// The declared capabilities.
    pub capabilities: Vec<SpirVCapability>,
    /// The declared extensions.
    pub extensions: Vec<String>,
    /// The id of each imported instruction set, by name.
    pub ext_inst_imports: HashMap<String, u32>,
    /// The addressing and memory models; `Logical` and `GLSL450` at first.
    pub memory_model: (AddressingModel, MemoryModel),
    /// The stage, function, name and interface variables of each entry point.
    pub entry_points: Vec<(ExecutionModel, u32, String, Vec<u32>)>,
    /// Execution modes, each with its entry point's function.
    pub execution_modes: Vec<(u32, ExecutionMode)>,
    /// Debug names, by id.
    pub debug_names: HashMap<u32, String>,
    /// The debug names of members, by the struct's id and the member's index.
    pub member_names: HashMap<(u32, u32), String>,
    /// Decorations, by id.
    pub decorations: HashMap<u32, Vec<Decoration>>,
    /// The decorations of members, by the struct's id and the member's index.
    pub member_decorations: HashMap<(u32, u32), Vec<Decoration>>,
    /// Type declarations.
    pub types: Vec<SpirVInstruction>,
    /// Constants, specialization constants and undefined values.
    pub constants: Vec<SpirVInstruction>,
    /// Variables outside functions.
    pub global_vars: Vec<SpirVInstruction>,
    /// Functions.
    pub functions: Vec<SpirVFunction>,
    debug: debug::DebugInfo,
    known_types: types::KnownTypes,
    known_constants: constants::KnownConstants,
}

impl Default for SpirVModule {
    fn default() -> Self {
        Self::new()
    }
}

impl SpirVModule {
    /// The first word of every module.
    pub const MAGIC: u32 = crate::spirv::MAGIC_NUMBER;

    /// An empty module for SPIR-V 1.6.
    pub fn new() -> Self {
        Self::with_version(Version::V1_6)
    }

    /// An empty module for `version`, given as `Version::V1_3` or as `(1, 3)`.
    pub fn with_version(version: impl Into<Version>) -> Self {
        Self {
            version: version.into(),
            generator: 0,
            bound: 1,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            ext_inst_imports: HashMap::new(),
            memory_model: (AddressingModel::Logical, MemoryModel::GLSL450),
            entry_points: Vec::new(),
            execution_modes: Vec::new(),
            debug_names: HashMap::new(),
            member_names: HashMap::new(),
            decorations: HashMap::new(),
            member_decorations: HashMap::new(),
            types: Vec::new(),
            constants: Vec::new(),
            global_vars: Vec::new(),
            functions: Vec::new(),
            debug: Default::default(),
            known_types: Default::default(),
            known_constants: Default::default(),
        }
    }

    /// Sets the addressing and memory models.
    pub fn set_memory_model(&mut self, addressing: AddressingModel, memory: MemoryModel) {
        self.memory_model = (addressing, memory);
    }

    /// An id that nothing in the module has yet.
    pub fn fresh_id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    /// Declares `capability`, unless the module [has it](Self::has_capability) already.
    pub fn add_capability(&mut self, capability: SpirVCapability) {
        if !self.has_capability(capability) {
            self.capabilities.push(capability);
        }
    }

    /// Whether `capability` is declared, or implied by one that is, as `Matrix` is by `Shader`.
    pub fn has_capability(&self, capability: SpirVCapability) -> bool {
        fn implies(declared: SpirVCapability, wanted: SpirVCapability) -> bool {
            declared == wanted
                || Operand::Capability(declared).required_capabilities().into_iter().any(|next| implies(next, wanted))
        }
        self.capabilities.contains(&capability)
            || self.capabilities.iter().any(|&declared| implies(declared, capability))
    }

    /// Declares an extension, once.
    pub fn add_extension(&mut self, name: impl Into<String>) {
        push_new(&mut self.extensions, name.into());
    }

    /// The id of the extended instruction set `name`, which is imported on first use.
    pub fn import_ext_inst(&mut self, name: impl AsRef<str>) -> u32 {
        if let Some(&id) = self.ext_inst_imports.get(name.as_ref()) {
            return id;
        }
        let id = self.fresh_id();
        self.ext_inst_imports.insert(name.as_ref().to_owned(), id);
        id
    }

    /// Makes the function `func_id` an entry point. [`interface_of`](Self::interface_of) works out `interface_vars`.
    pub fn add_entry_point(
        &mut self,
        model: ExecutionModel,
        func_id: u32,
        name: impl Into<String>,
        interface_vars: impl Into<Vec<u32>>,
    ) {
        self.entry_points.push((model, func_id, name.into(), interface_vars.into()));
    }

    /// Gives the entry point `func_id` an execution mode, once.
    pub fn add_execution_mode(&mut self, func_id: u32, mode: ExecutionMode) {
        push_new(&mut self.execution_modes, (func_id, mode.normalized()));
    }

    /// Decorates `id`, once.
    ///
    /// An interned type is shared by all who ask for it. Put a layout in the [`SpirVType`](crate::SpirVType) itself,
    /// or decorate a [`distinct_type_id`](Self::distinct_type_id).
    pub fn decorate(&mut self, id: u32, decoration: Decoration) {
        push_new(self.decorations.entry(id).or_default(), decoration.normalized());
    }

    /// Decorates a member of the struct type `id`, once.
    pub fn decorate_member(&mut self, id: u32, member: u32, decoration: Decoration) {
        push_new(self.member_decorations.entry((id, member)).or_default(), decoration.normalized());
    }

    /// Declares a variable that holds the type `pointee`, and returns the pointer to it.
    ///
    /// # Errors
    ///
    /// If `pointee` is not a type, or `storage_class` is `Function`.
    pub fn global_variable(
        &mut self,
        storage_class: StorageClass,
        pointee: u32,
        initializer: Option<Value>,
    ) -> Result<Value, BuildError> {
        if storage_class == StorageClass::Function {
            let rule = "a variable in Function storage comes from `FunctionBuilder::variable`";
            return Err(BuildError::MisplacedInstruction { opcode: Op::Variable, rule });
        }
        let (value, variable) = self.variable(storage_class, pointee, initializer)?;
        self.global_vars.push(variable);
        Ok(value)
    }

    fn variable(
        &mut self,
        storage_class: StorageClass,
        pointee: u32,
        initializer: Option<Value>,
    ) -> Result<(Value, SpirVInstruction), BuildError> {
        let pointer = self.pointer_type_id(storage_class, pointee)?;
        let id = self.fresh_id();
        let mut operands = vec![Operand::StorageClass(storage_class)];
        operands.extend(initializer.map(Operand::from));
        Ok((Value::from_id(id), SpirVInstruction::new(Op::Variable, Some(pointer), Some(id), operands)))
    }

    /// Adds a global variable, or another instruction outside functions, as it is.
    pub fn add_global_var(&mut self, instruction: SpirVInstruction) {
        self.claim_id(&instruction);
        self.global_vars.push(instruction);
    }

    /// Adds a finished function, and returns its id.
    pub fn add_function(&mut self, function: SpirVFunction) -> u32 {
        let id = function.id();
        self.functions.push(function);
        id
    }

    /// Keeps the id counter above a result id that the caller chose.
    fn claim_id(&mut self, instruction: &SpirVInstruction) {
        if let Some(id) = instruction.result_id {
            self.bound = self.bound.max(id.saturating_add(1));
        }
    }
}

fn push_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
