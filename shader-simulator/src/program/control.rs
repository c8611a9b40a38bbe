//! Translates a module's functions and control flow, and gives out the slots.
//!
//! Slots are a stack: a block's are free again after it, since values leave it only by jumps.

use rustc_hash::FxHashMap;
use shader_ir::simulation::Simulation;
use shader_ir::{Block, Exit, Function, Inst, Label, Loop, Module, Op, Provenance, Span, Stmt, Type, Value, Var};

use super::{Operand, Parameter, Program, Site, SiteId, Slot, Step};

/// Enough for two `Mat4`s.
const MAX_CALL_ARGUMENTS: usize = 32;

pub(super) struct Translator<'s> {
    pub simulation: &'s Simulation,
    pub module: &'s Module,
    pub program: Program,
    /// The site of the instruction at hand.
    pub site: SiteId,
    /// Where that site's own slots start, and where its `call_arguments` do.
    pub site_start: (Slot, usize),
    /// The scalars of each variable.
    pub variables: FxHashMap<Var, Vec<Operand>>,
    pub callees: Vec<Callee>,
    targets: FxHashMap<Label, Target>,
    free_slot: Slot,
    constant_numbers: FxHashMap<u64, usize>,
    site_numbers: FxHashMap<Site, SiteId>,
}

#[derive(Clone)]
pub(super) struct Callee {
    pub start: usize,
    pub params: Vec<Slot>,
    pub results: Vec<Slot>,
}

/// Where the jumps to a label go, and where they put their values.
#[derive(Clone)]
struct Target {
    landing: usize,
    slots: Vec<Slot>,
    is_loop: bool,
}

pub(super) fn translate(simulation: &Simulation) -> Program {
    let module = &simulation.module;
    let interface = &module.interface;
    let passed = interface.params.iter().enumerate().filter(|(_, param)| param.kind.has_argument());
    let parameters =
        passed.map(|(index, it)| it.memory.map_or(Parameter::Spec(interface.spec_id(index)), Parameter::Memory));
    let program = Program {
        parameters: parameters.collect(),
        splices: module.splices().map(|(memory, ..)| memory).collect(),
        workgroup_size: interface.workgroup_size,
        zeroes_workgroup_memory: simulation.zeroes_workgroup_memory,
        has_exact_floats: simulation.has_exact_floats,
        steps: Vec::new(),
        start: 0,
        slots: 0,
        landings: 0,
        constants: Vec::new(),
        regions: Vec::new(),
        sites: Vec::new(),
        accesses: Vec::new(),
        has_shuffles: false,
        has_fences: false,
        call_arguments: Vec::new(),
        files: simulation.files.iter().map(|(_, name)| name.clone()).collect(),
        calls: FxHashMap::default(),
    };
    let translator = Translator {
        simulation,
        module,
        program,
        site: SiteId(0),
        site_start: (0, 0),
        variables: FxHashMap::default(),
        callees: Vec::new(),
        targets: FxHashMap::default(),
        free_slot: 0,
        constant_numbers: FxHashMap::default(),
        site_numbers: FxHashMap::default(),
    };
    translator.finish()
}

/// The number of scalars in a type.
pub(super) fn scalars_in(ty: &Type) -> usize {
    match ty {
        Type::Scalar(shader_ir::Scalar::Matrix(matrix)) => matrix.numbers(),
        Type::Scalar(_) => 1,
        Type::Vector(_, len) | Type::Array(_, len) => *len as usize * scalars_in(&ty.part(0)),
        Type::Struct(fields) => fields.iter().map(scalars_in).sum(),
        Type::Pointer => unreachable!("a module has no pointers"),
    }
}

impl Translator<'_> {
    fn finish(mut self) -> Program {
        self.site = self.site_of(Span::LIBRARY, Provenance::default());
        for (id, call) in self.module.calls() {
            let site = self.site_of(call.span, Provenance { caller: call.caller, is_in_library: false });
            self.program.calls.insert(id, (call.callee.to_string(), site));
        }
        let first_values = self.declare_regions();
        let (entry, others) = self.module.functions.split_last().expect("a module has an entry point");
        others.iter().for_each(|function| self.function(function));
        self.program.start = self.program.steps.len();
        self.push(Step::Move { moves: first_values, is_to_loop: false });
        self.function(entry);
        self.program
    }

    pub fn push(&mut self, step: Step) -> usize {
        self.program.steps.push(step);
        self.program.steps.len() - 1
    }

    /// The first of so many new slots.
    pub fn allocate(&mut self, count: usize) -> Slot {
        self.free_slot += count;
        self.program.slots = self.program.slots.max(self.free_slot);
        self.free_slot - count
    }

    pub fn constant(&mut self, bits: u64) -> Operand {
        Operand::Constant(*self.constant_numbers.entry(bits).or_insert_with(|| {
            self.program.constants.push(bits);
            self.program.constants.len() - 1
        }))
    }

    pub fn scalars(&mut self, value: Value) -> Vec<Operand> {
        match (value, self.module.constant_parts(value)) {
            (Value::Const(scalar, bits), _) => vec![self.constant(bits); scalars_in(&Type::Scalar(scalar))],
            (_, Some(parts)) => self.all_scalars(parts),
            (Value::Var(var), None) => self.variables[&var].clone(),
        }
    }

    pub fn all_scalars(&mut self, values: &[Value]) -> Vec<Operand> {
        values.iter().flat_map(|value| self.scalars(*value)).collect()
    }

    pub fn site_of(&mut self, span: Span, Provenance { caller, is_in_library }: Provenance) -> SiteId {
        let file = self.simulation.files.iter().position(|(file, _)| *file == span.file);
        let site = Site { file, line: span.at.line, column: span.at.column + 1, caller, is_in_library };
        *self.site_numbers.entry(site).or_insert_with(|| {
            self.program.sites.push(site);
            SiteId(self.program.sites.len() as u32 - 1)
        })
    }

    /// Gives variables slots of their own, and returns all of those.
    pub fn define(&mut self, vars: &[Var]) -> Vec<Slot> {
        let first = self.free_slot;
        for var in vars {
            let count = scalars_in(&self.module.type_of(Value::Var(*var)));
            let start = self.allocate(count);
            self.variables.insert(*var, (start..start + count).map(Operand::Slot).collect());
        }
        (first..self.free_slot).collect()
    }

    fn add_target(&mut self, label: Label, slots: Vec<Slot>, is_loop: bool) -> usize {
        let landing = self.add_landing();
        self.targets.insert(label, Target { landing, slots, is_loop });
        landing
    }

    fn add_landing(&mut self) -> usize {
        self.program.landings += 1;
        self.program.landings - 1
    }

    /// There is no recursion, so each function has slots of its own, below those of its callers.
    fn function(&mut self, function: &Function) {
        let count = function.results.iter().map(scalars_in).sum();
        let first = self.allocate(count);
        let results: Vec<_> = (first..first + count).collect();
        let callee = Callee { start: self.program.steps.len(), params: self.define(&function.params), results };
        let landing = self.add_target(function.label, callee.results.clone(), false);
        self.block(&function.body);
        self.push(Step::Return(landing));
        self.callees.push(callee);
        self.free_slot = self.program.slots;
    }

    fn block(&mut self, block: &Block) {
        let first_free = self.free_slot;
        let mut lands = Vec::new();
        for stmt in &block.stmts {
            let landing = match stmt {
                Stmt::Inst(inst) => {
                    self.come_to(inst);
                    self.inst(inst);
                    continue;
                }
                Stmt::If { condition, when, body, span } => self.branch((*condition, *when), body, *span),
                Stmt::Scope { label, results, body } => {
                    let slots = self.define(results);
                    let landing = self.add_target(*label, slots, false);
                    self.block(body);
                    landing
                }
            };
            lands.push(self.push(Step::Land { landing, skip: 0 }));
        }
        match &block.exit {
            Exit::Jump(label, args) => {
                let landing = self.pass(*label, args);
                self.push(Step::Jump(landing));
            }
            Exit::Loop(a_loop) => self.a_loop(a_loop),
            Exit::Discard => unreachable!("a compute shader doesn't discard"),
        }
        lands.into_iter().for_each(|land| self.skip_to_here(land));
        self.free_slot = first_free;
    }

    /// The library is inlined, so what a call was given are the floats that its instructions take from before it.
    fn come_to(&mut self, inst: &Inst) {
        let site = self.site_of(inst.span, inst.provenance);
        if std::mem::replace(&mut self.site, site) != site || self.free_slot < self.site_start.0 {
            self.site_start = (self.free_slot, self.program.call_arguments.len());
        }
        let (first_slot, first_argument) = self.site_start;
        for arg in inst.args.iter().filter(|_| inst.provenance.is_in_library) {
            let ty = self.module.type_of(*arg);
            if !ty.is_leaf() || !ty.lane().is_float() {
                continue;
            }
            for operand in self.scalars(*arg) {
                let known = &mut self.program.call_arguments;
                let has_room = known.len() - first_argument < MAX_CALL_ARGUMENTS;
                let is_from_before = matches!(operand, Operand::Slot(slot) if slot < first_slot);
                if has_room && is_from_before && !known[first_argument..].contains(&(ty.lane(), operand)) {
                    known.push((ty.lane(), operand));
                }
            }
        }
    }

    fn branch(&mut self, (condition, when): (Value, bool), body: &Block, span: Span) -> usize {
        let landing = self.add_landing();
        let Site { caller, is_in_library, .. } = *self.program.site(self.site);
        let site = self.site_of(span, Provenance { caller, is_in_library });
        let condition = self.scalars(condition)[0];
        let branch = self.push(Step::Branch { condition, when, landing, skip: 0, site });
        self.block(body);
        self.skip_to_here(branch);
        landing
    }

    fn skip_to_here(&mut self, step: usize) {
        let here = self.program.steps.len();
        let (Step::Branch { skip, .. } | Step::Land { skip, .. }) = &mut self.program.steps[step] else {
            unreachable!("no other step skips")
        };
        *skip = here;
    }

    fn a_loop(&mut self, a_loop: &Loop) {
        let slots = self.define(&a_loop.params);
        let landing = self.add_target(a_loop.label, slots, true);
        self.pass(a_loop.label, &a_loop.initial);
        let start = self.program.steps.len();
        self.block(&a_loop.body);

        // A loop has no place of its own. It goes by the atomic that it may be waiting on, or else by its first step.
        let mut insts = Vec::new();
        a_loop.body.visit(&mut |inst| insts.push(inst));
        let best = insts.iter().find(|inst| matches!(inst.op, Op::Atomic(..))).or(insts.first());
        let site = best.map_or(self.site, |inst| self.site_of(inst.span, inst.provenance));
        self.push(Step::Repeat { landing, start, site });
    }

    /// Puts a jump's values in their slots, and returns its landing.
    fn pass(&mut self, label: Label, args: &[Value]) -> usize {
        let Target { landing, slots, is_loop } = self.targets[&label].clone();
        let values =
            if is_loop { self.all_scalars(args) } else { args.iter().flat_map(|it| self.result(*it)).collect() };
        let mut moves: Vec<_> = values.into_iter().zip(slots.iter().copied()).collect();
        moves.retain(|(from, to)| *from != Operand::Slot(*to));
        // A loop's parameters may change places, so those that are read are first put aside.
        let mut aside = Vec::new();
        for (from, _) in &mut moves {
            if matches!(from, Operand::Slot(slot) if slots.binary_search(slot).is_ok()) {
                let spare = self.allocate(1);
                aside.push((std::mem::replace(from, Operand::Slot(spare)), spare));
            }
        }
        for (moves, is_to_loop) in [(aside, false), (moves, is_loop)] {
            if !moves.is_empty() {
                self.push(Step::Move { moves, is_to_loop });
            }
        }
        landing
    }
}
