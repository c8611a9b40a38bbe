//! Translates one module from the IR to SPIR-V. It adds no code of its own beyond what an operation takes.

mod arith;
mod balance;
mod buffer;
mod capability;
mod control;
mod globals;
mod image;
mod matrix;
mod memory;
mod meshes;
mod parallel;
mod ports;
mod rays;
mod source;
mod splice;
mod types;

use rustc_hash::FxHashMap;
use shader_abi::{ByStage, Stage};
use shader_ir::interface::Builtin;
use shader_ir::{self as ir, Inst, Module, Op, Scalar, Type, Value};
use shader_spirv::{
    self as spv, BuildError, ExecutionMode, ExecutionModel, FunctionBuilder, SpirVCapability, SpirVModule, SpirVType,
    Version,
};

pub use self::capability::least_version;
pub use self::source::SourceMap;
pub use self::splice::Splice;
use crate::diagnostic::{Error, Result, Span};

/// The most parts that one constant can have, since an instruction has at most 65,535 words.
pub const MAX_CONSTITUENTS: u32 = 65_532;

/// A SPIR-V value.
type Id = spv::Value;

/// What the SPIR-V may ask of its reader.
pub struct Settings<'s> {
    pub version: Version,
    /// `None` allows any.
    pub capabilities: Option<&'s [SpirVCapability]>,
    /// Where its push constants start.
    pub push_offset: u32,
    /// What the IR's first specialization constants become. Any others keep their ids, and are 0 by default.
    pub spec_constants: &'s [SpecConstant],
    pub floats: Floats,
    /// Whether workgroup memory has an initializer of zeros.
    pub initializes_workgroup_memory: bool,
    /// Whether each slice's buffer goes on to the end of a word.
    pub slices_fill_words: bool,
    /// Whether a buffer may be declared with integers of 8 or 16 bits, with `f16`s, and with integers of 64 bits.
    pub has_narrow_integers: bool,
    pub has_narrow_floats: bool,
    pub has_long_integers: bool,
    /// Present if the module is to have names, lines and source.
    pub sources: Option<&'s dyn SourceMap>,
}

#[derive(Clone, Copy)]
pub struct SpecConstant {
    pub id: u32,
    pub default_bits: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Floats {
    /// Never fused or reassociated.
    Ordered,
    /// Also keeps NaNs, infinities and signed zeros.
    Exact,
    Fast,
}

/// A module, and the places in it that rustc fills in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Emitted {
    /// The SPIR-V.
    pub words: Vec<u32>,
    /// The constants that it lacks.
    pub splices: Vec<Splice>,
    /// How deep branches and loops nest, once calls are inlined.
    pub nesting: u32,
}

struct Emitter<'e> {
    module: &'e Module,
    settings: &'e Settings<'e>,
    out: SpirVModule,
    /// The first thing that went wrong. Writing goes on, and its result is dropped.
    error: Option<Box<Error>>,
    span: Span,
    types: FxHashMap<Type, u32>,
    constants: FxHashMap<Value, Id>,
    /// What each variable is.
    ids: Vec<Option<Id>>,
    globals: globals::Globals,
    ports: ports::Ports,
    splices: Vec<Splice>,
    callees: Vec<Option<Callee>>,
    function: FunctionBuilder,
    /// `None` where control can't be.
    block: Option<spv::Block>,
    flow: control::Flow,
    /// The block in which a line was last announced, with its file and its number.
    line: Option<(spv::Label, &'e str, u32)>,
    /// Whether it has Vulkan's memory model, which cooperative matrices need. There, barriers and atomics order only the
    /// loads and stores that ask for it, and a variable can't be `Coherent`.
    has_vulkan_model: bool,
    /// What the load or the store at hand must say of its memory.
    memory_access: Option<spv::MemoryAccess>,
}

/// A function that has been written.
#[derive(Clone, Copy)]
struct Callee {
    id: u32,
    result_type: u32,
    nesting: u32,
}

pub fn emit(module: &Module, settings: &Settings) -> Result<Emitted> {
    let emitter = Emitter {
        module,
        settings,
        out: SpirVModule::with_version(settings.version),
        error: None,
        span: Span::LIBRARY,
        types: FxHashMap::default(),
        constants: FxHashMap::default(),
        ids: vec![None; module.vars.len()],
        globals: globals::Globals::default(),
        ports: ports::Ports::default(),
        splices: Vec::new(),
        callees: vec![None; module.functions.len()],
        function: FunctionBuilder::with_id(0, 0),
        block: None,
        flow: control::Flow::default(),
        line: None,
        has_vulkan_model: module.has_matrices(),
        memory_access: None,
    };
    emitter.finish()
}

/// For each function, whether the entry point leads to it.
fn called_functions(module: &Module) -> Vec<bool> {
    let mut is_called = vec![false; module.functions.len()];
    is_called[module.functions.len() - 1] = true;
    for (index, function) in module.functions.iter().enumerate().rev() {
        if is_called[index] {
            function.body.visit(&mut |inst| {
                if let Op::Call(callee, _) = inst.op {
                    is_called[callee.index()] = true
                }
            });
        }
    }
    is_called
}

impl Emitter<'_> {
    fn finish(mut self) -> Result<Emitted> {
        self.out.add_capability(SpirVCapability::Shader);
        self.embed_sources();
        if self.has_vulkan_model {
            self.declare_vulkan_model();
        }
        self.declare_mesh_shading();
        self.declare_globals();
        self.blame_types();
        for (index, is_called) in called_functions(self.module).into_iter().enumerate() {
            self.callees[index] = is_called.then(|| self.write_function(&self.module.functions[index]));
        }
        let entry = self.callees.last().copied().flatten().expect("a module has an entry point");
        let main = if self.module.interface.stage == Stage::Task { self.launch_after(entry) } else { entry.id };
        self.declare_entry_point(main);
        let words = self.error.map_or_else(|| Ok(self.out.to_words()), Err)?;
        Ok(Emitted { splices: splice::locate(self.splices, &words), words, nesting: entry.nesting })
    }

    fn declare_entry_point(&mut self, main: u32) {
        let [x, y, z] = self.module.interface.workgroup_size;
        let (model, mode) = ByStage {
            compute: (ExecutionModel::GLCompute, Some(ExecutionMode::LocalSize(x, y, z))),
            vertex: (ExecutionModel::Vertex, None),
            fragment: (ExecutionModel::Fragment, Some(ExecutionMode::OriginUpperLeft)),
            task: (ExecutionModel::TaskEXT, Some(ExecutionMode::LocalSize(x, y, z))),
            mesh: (ExecutionModel::MeshEXT, Some(ExecutionMode::LocalSize(x, y, z))),
        }
        .of(self.module.interface.stage);
        let writes_depth = self.ports.writes(Builtin::FragDepth).then_some(ExecutionMode::DepthReplacing);
        mode.into_iter().chain(writes_depth).for_each(|mode| self.out.add_execution_mode(main, mode));
        if let Some([vertices, triangles]) = self.module.interface.mesh_size {
            use ExecutionMode::{OutputPrimitivesEXT, OutputTrianglesEXT, OutputVertices};
            for mode in [OutputVertices(vertices), OutputPrimitivesEXT(triangles), OutputTrianglesEXT] {
                self.out.add_execution_mode(main, mode);
            }
        }
        for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
            if self.settings.floats == Floats::Exact && self.types.contains_key(&Type::Scalar(scalar)) {
                self.need(SpirVCapability::SignedZeroInfNanPreserve, "`float = \"exact\"`", "leave that option out");
                self.extension("SPV_KHR_float_controls", Version::V1_4);
                self.out.add_execution_mode(main, ExecutionMode::SignedZeroInfNanPreserve(scalar.bits()));
            }
        }
        let interface = self.out.interface_of(main);
        self.out.add_entry_point(model, main, &*self.module.entry().name, interface);
    }

    fn write_function(&mut self, function: &ir::Function) -> Callee {
        let result = (!function.results.is_empty()).then(|| self.ty(&Type::Struct(function.results[..].into())));
        let result_type = result.unwrap_or_else(|| self.type_id(&SpirVType::Void));
        self.function = FunctionBuilder::new(&mut self.out, result_type);
        self.flow = control::Flow::default();
        self.block = Some(self.function.block(&mut self.out));
        for param in &function.params {
            let ty = self.ty(&self.module.type_of(Value::Var(*param)));
            self.ids[param.0 as usize] = Some(self.function.parameter(&mut self.out, ty));
        }
        self.function_body(function, result);
        let finished = std::mem::replace(&mut self.function, FunctionBuilder::with_id(0, 0)).finish(&mut self.out);
        let id = self.built(finished).map_or(0, |function| self.out.add_function(function));
        self.name(id, &function.name);
        Callee { id, result_type, nesting: self.flow.deepest }
    }

    fn fail(&mut self, error: Box<Error>) {
        self.error.get_or_insert(error);
    }

    fn built<T>(&mut self, result: Result<T, BuildError>) -> Option<T> {
        result.map_err(|error| self.fail(Error::bug(self.span, error))).ok()
    }

    fn name(&mut self, id: u32, name: &str) {
        if self.settings.sources.is_some() {
            self.out.set_name(id, name);
        }
    }

    /// Adds to the current block.
    fn with<T>(&mut self, add: impl FnOnce(&mut spv::Block, &mut SpirVModule) -> T) -> T {
        add(self.block.get_or_insert_with(|| self.function.block(&mut self.out)), &mut self.out)
    }

    fn op(&mut self, op: spv::Op, ty: &Type, args: &[Id]) -> Id {
        let ty = self.ty(ty);
        self.with(|block, out| block.op(out, op, ty, args))
    }

    fn extract(&mut self, ty: &Type, composite: Id, index: u32) -> Id {
        let ty = self.ty(ty);
        self.with(|block, out| block.extract(out, ty, composite, &[index]))
    }

    fn inst(&mut self, inst: &Inst) {
        self.span = inst.span;
        self.announce_line();
        let ty = inst.result.map_or(Type::unit(), |var| self.module.type_of(Value::Var(var)));
        let is_shared = inst.op.access().is_some_and(|at| self.module.memory(at.memory).is_written_by_others());
        self.memory_access = (is_shared && self.has_vulkan_model).then_some(spv::MemoryAccess::NON_PRIVATE_POINTER);
        let result = match &inst.op {
            Op::Load(access) => Some(self.load(access, &inst.args, &ty)),
            Op::VolatileLoad(access) => Some(self.volatile_load(access, &inst.args, &ty)),
            Op::Store(access) => return self.store(access, &inst.args),
            Op::Atomic(op, order, access) => self.atomic((*op, *order), access, &inst.args, inst.result.map(|_| &ty)),
            Op::Len(memory) => Some(self.len(*memory)),
            Op::Input(index) => Some(self.input(*index)),
            Op::Output(index) => return self.output(*index, &inst.args),
            Op::Mesh(op) => return self.mesh(*op, &inst.args),
            Op::Trace(op, scene) => Some(self.trace(*op, *scene, &inst.args, &ty)),
            Op::Check(_) | Op::Print(_) | Op::Unwind(_) => {
                return self.fail(Error::bug(inst.span, format!("no pass has spelled `{}` out", inst.op)));
            }
            Op::Barrier(barrier) => return self.barrier(*barrier),
            Op::Subgroup(op) => Some(self.subgroup(*op, &inst.args, &ty)),
            Op::Matrix(op) => self.matrix(op, &inst.args, &ty),
            Op::Image(op, image, sampler) => self.image(*op, (*image, *sampler), &inst.args, &ty),
            Op::IsHelper => Some(self.is_helper()),
            Op::Call(function, _) => {
                let callee = self.callees[function.index()].expect("a callee comes first");
                let args = self.values(&inst.args);
                self.flow.reach(callee.nesting);
                Some(self.with(|block, out| block.call(out, callee.result_type, callee.id, &args)))
            }
            op @ (Op::Arith(_)
            | Op::Overflows(_)
            | Op::Scale
            | Op::Neg
            | Op::Not
            | Op::Equal
            | Op::Less
            | Op::LessEqual
            | Op::Math(_)
            | Op::Select
            | Op::Convert
            | Op::Bitcast
            | Op::Construct
            | Op::Extract(_)
            | Op::Shuffle(_)
            | Op::Any
            | Op::All
            | Op::AssumeUniform
            | Op::Derivative(_)) => Some(self.pure(op, &inst.args, &ty)),
        };
        if let Some(var) = inst.result {
            self.ids[var.0 as usize] = result;
        }
    }
}
