//! From the IR to SPIR-V. Only this stage builds a module.

mod arith;
mod balance;
mod buffer;
mod capability;
mod control;
mod globals;
mod image;
mod lavapipe;
mod memory;
mod origins;
mod parallel;
mod ports;
mod report;
mod source;
mod splice;
mod types;
mod unwind;

use rustc_hash::FxHashMap;
use shader_ir::passes::uniformity::Uniformity;
use shader_ir::{self as ir, Inst, Module, Op, Scalar, Type, Value};
use shader_spirv::{
    self as spv, BuildError, ExecutionMode, ExecutionModel, FunctionBuilder, SpirVModule, SpirVType, Version,
};

pub use self::origins::{Origin, Origins};
use crate::Stage;
use crate::diagnostic::{Error, FileId, Result, Span};
use crate::entry::interface::{Builtin, Interface};
use crate::entry::options::{Floats, Options};
use crate::entry::twin::Twin;
use crate::resolve::Program;

/// The most parts that one constant can have, since an instruction has at most 65,535 words.
pub const MAX_CONSTITUENTS: u32 = 65_532;

/// A SPIR-V value.
type Id = spv::Value;

/// One module to write.
#[derive(Clone, Copy)]
pub struct Job<'j> {
    pub program: &'j Program,
    /// The functions and constants that the module is made of.
    pub reached: &'j [crate::parse::ast::ItemId],
    pub module: &'j Module,
    pub interface: &'j Interface,
    pub options: &'j Options,
    /// `None` for the portable module.
    pub twin: Option<&'j Twin>,
    pub reports: bool,
    pub has_barriers: bool,
    pub uniformity: &'j Uniformity,
}

pub struct Emitted {
    pub words: Vec<u32>,
    /// How deep branches and loops nest, once calls are inlined.
    pub nesting: u32,
    /// The workgroup memory that it adds to the shader's own.
    pub more_workgroup_bytes: u64,
    pub origins: Origins,
    pub splices: Vec<splice::Splice>,
}

struct Emitter<'j> {
    job: Job<'j>,
    out: SpirVModule,
    version: Version,
    /// The first thing that went wrong. Writing goes on, and its result is dropped.
    error: Option<Box<Error>>,
    span: Span,
    types: FxHashMap<Type, u32>,
    constants: FxHashMap<Value, Id>,
    /// What each variable is.
    ids: Vec<Option<Id>>,
    globals: globals::Globals,
    ports: ports::Ports,
    state: Option<report::State>,
    old_lavapipe: Option<Id>,
    splices: Vec<splice::Splice>,
    /// The id and the nesting of each function that has been written.
    callees: Vec<Option<(u32, u32)>>,
    function: FunctionBuilder,
    /// `None` where control can't be.
    block: Option<spv::Block>,
    flow: control::Flow,
    /// The line last announced in this block.
    line: Option<(spv::Label, FileId, u32)>,
}

pub fn emit(job: &Job) -> Result<Emitted> {
    let version = if job.twin.is_some() { Version::V1_3 } else { job.options.version };
    let (types, constants, globals, ports, flow) = Default::default();
    let (ids, callees) = (vec![None; job.module.vars.len()], vec![None; job.module.functions.len()]);
    let (out, function) = (SpirVModule::with_version(version), FunctionBuilder::with_id(0, 0));
    let (job, span) = (*job, Span::LIBRARY);
    let emitter = Emitter {
        job,
        out,
        version,
        error: None,
        span,
        types,
        constants,
        ids,
        globals,
        ports,
        state: None,
        old_lavapipe: None,
        splices: Vec::new(),
        callees,
        function,
        block: None,
        flow,
        line: None,
    };
    emitter.module()
}

impl Emitter<'_> {
    fn module(mut self) -> Result<Emitted> {
        let (options, functions) = (self.job.options, &self.job.module.functions);
        self.out.add_capability(spv::SpirVCapability::Shader);
        if options.debug_info {
            self.embed_sources();
        }
        self.declare_globals();
        self.blame_types();
        self.declare_report();
        // A function that is no longer called is left out.
        let mut is_called = vec![false; functions.len()];
        for (index, function) in functions.iter().enumerate().rev() {
            if is_called[index] || index + 1 == functions.len() {
                is_called[index] = true;
                function.body.visit(&mut |inst| {
                    if let Op::Call(callee, _) = inst.op {
                        is_called[callee.index()] = true
                    }
                });
            }
        }
        for (index, function) in functions.iter().enumerate().filter(|(index, _)| is_called[*index]) {
            self.callees[index] = Some(self.ir_function(function, index + 1 == functions.len()));
        }
        let (body, nesting) = self.callees.last().copied().flatten().expect("a module has an entry point");
        let main = self.with_report(body);

        let (model, mode) = match (options.stage, options.workgroup_size) {
            (Stage::Compute, [x, y, z]) => (ExecutionModel::GLCompute, Some(ExecutionMode::LocalSize(x, y, z))),
            (Stage::Vertex, _) => (ExecutionModel::Vertex, None),
            (Stage::Fragment, _) => (ExecutionModel::Fragment, Some(ExecutionMode::OriginUpperLeft)),
        };
        let writes_depth = self.ports.writes(Builtin::FragDepth).then_some(ExecutionMode::DepthReplacing);
        mode.into_iter().chain(writes_depth).for_each(|mode| self.out.add_execution_mode(main, mode));
        self.preserve_floats(main);
        let interface = self.out.interface_of(main);
        self.out.add_entry_point(model, main, &*self.job.module.entry().name, interface);
        let more_workgroup_bytes = self.note().and_then(|note| note.shared).map_or(0, |_| 4);
        let origins = self.state.take().map_or_else(Origins::default, |state| state.origins);
        let words = self.error.map_or_else(|| Ok(self.out.to_words()), Err)?;
        Ok(Emitted { splices: splice::locate(self.splices, &words), words, nesting, more_workgroup_bytes, origins })
    }

    fn preserve_floats(&mut self, main: u32) {
        let floats = self.job.options.floats;
        for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
            if self.types.contains_key(&Type::Scalar(scalar))
                && (floats == Floats::Exact || floats == Floats::Ordered && self.job.twin.is_some())
            {
                self.need(
                    spv::SpirVCapability::SignedZeroInfNanPreserve,
                    "`float = \"exact\"`",
                    "leave that option out",
                );
                self.extension("SPV_KHR_float_controls", Version::V1_4);
                self.out.add_execution_mode(main, ExecutionMode::SignedZeroInfNanPreserve(scalar.bits()));
            }
        }
    }

    /// Returns its id and its nesting.
    fn ir_function(&mut self, function: &ir::Function, is_entry: bool) -> (u32, u32) {
        let result = (!is_entry).then(|| self.ty(&Type::Struct(function.results[..].into())));
        let id = self.write_function(result, |this| {
            for param in &function.params {
                let ty = this.ty(&this.job.module.type_of(Value::Var(*param)));
                this.ids[param.0 as usize] = Some(this.function.parameter(&mut this.out, ty));
            }
            if is_entry {
                this.prepare_workgroup_memory();
            }
            this.function_body(function, result);
        });
        self.name(id, &function.name);
        (id, self.flow.deepest)
    }

    /// `body` must end every block.
    fn write_function(&mut self, result: Option<u32>, body: impl FnOnce(&mut Self)) -> u32 {
        let result = result.unwrap_or_else(|| self.type_id(&SpirVType::Void));
        (self.function, self.flow) = (FunctionBuilder::new(&mut self.out, result), control::Flow::default());
        self.block = Some(self.function.block(&mut self.out));
        body(self);
        let finished = std::mem::replace(&mut self.function, FunctionBuilder::with_id(0, 0)).finish(&mut self.out);
        self.built(finished).map_or(0, |function| self.out.add_function(function))
    }

    fn fail(&mut self, error: Box<Error>) {
        self.error.get_or_insert(error);
    }

    fn built<T>(&mut self, result: Result<T, BuildError>) -> Option<T> {
        result.map_err(|error| self.fail(Error::bug(self.span, error))).ok()
    }

    fn name(&mut self, id: u32, name: &str) {
        if self.job.options.debug_info {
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
        if self.job.options.debug_info {
            self.announce_line();
        }
        let ty = inst.result.map_or(Type::unit(), |var| self.job.module.type_of(Value::Var(var)));
        let result = match &inst.op {
            Op::Load(access) => Some(self.load(access, &inst.args, &ty)),
            Op::Store(access) => return self.store(access, &inst.args),
            Op::Atomic(op, order, access) => self.atomic((*op, *order), access, &inst.args, inst.result.map(|_| &ty)),
            Op::Len(memory) => Some(self.len(*memory)),
            Op::Input(index) => Some(self.input(*index)),
            Op::Output(index) => return self.output(*index, inst.args[0]),
            Op::Check(message) => return self.check(*message, &inst.args),
            Op::Print(message) => return self.print(*message, &inst.args),
            Op::Barrier(barrier) => return self.barrier(*barrier),
            Op::Subgroup(op) => Some(self.subgroup(*op, &inst.args, &ty)),
            Op::Image(op, image, sampler) => self.image(*op, (*image, *sampler), &inst.args, &ty),
            Op::IsHelper => Some(self.is_helper()),
            Op::Unwind(op) => self.unwind(*op, &inst.args),
            Op::Call(index, site) => {
                self.note_call(*index, *site);
                let ((callee, nesting), ty, args) = (
                    self.callees[index.index()].expect("a callee comes first"),
                    self.ty(&ty),
                    self.opaque_values(&inst.args),
                );
                self.flow.reach(nesting);
                Some(self.with(|block, out| block.call(out, ty, callee, &args)))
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
