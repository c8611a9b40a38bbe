//! Finds the values and the branches that may differ within a workgroup, and the barriers that depend on one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Error, Result, Span};
use crate::ir::*;

/// The branch that made invocations part ways, if any has.
type Divergence = Option<Span>;

#[derive(Default)]
pub struct Uniformity {
    varying: FxHashSet<Var>,
    varying_arrays: FxHashSet<MemoryId>,
    /// The loops that invocations may enter or leave apart.
    divergent_loops: FxHashMap<Label, Span>,
    /// The entry point's loops, and those of them that invocations which enter together may leave apart.
    loops: FxHashSet<Label>,
    split_loops: FxHashSet<Label>,
    /// The checks that some invocations may fail while others don't, by their messages.
    varying_checks: FxHashSet<u32>,
    skipped_barrier: Option<(Span, Span)>,
}

struct Analysis<'m> {
    module: &'m Module,
    uniform_inputs: &'m [bool],
    found: Uniformity,
    labels: FxHashMap<Label, &'m [Var]>,
}

impl Uniformity {
    /// Looks only at the entry point, which is all that a module with barriers has.
    pub fn of(module: &Module, uniform_inputs: &[bool]) -> Self {
        let mut analysis = Analysis { module, uniform_inputs, found: Self::default(), labels: FxHashMap::default() };
        let size = |it: &Self| it.varying.len() + it.varying_arrays.len() + it.divergent_loops.len();
        loop {
            let before = size(&analysis.found);
            module.functions.last().map(|entry| analysis.block(&entry.body, None));
            if size(&analysis.found) == before {
                return analysis.found;
            }
        }
    }

    pub fn is_uniform_loop(&self, label: Label) -> bool {
        !self.divergent_loops.contains_key(&label)
    }

    pub fn is_left_together(&self, label: Label) -> bool {
        self.loops.contains(&label) && !self.split_loops.contains(&label)
    }

    pub fn is_uniform_check(&self, message: u32) -> bool {
        !self.varying_checks.contains(&message)
    }

    pub fn check_barriers(&self) -> Result<()> {
        let Some((barrier, branch)) = self.skipped_barrier else { return Ok(()) };
        let mut error = Error::shader(
            barrier,
            "some invocations of a workgroup may skip this barrier, which hangs a GPU; let all of them reach it, and \
             guard only the work",
        );
        let note = "this condition may differ within a workgroup, and decides who reaches a barrier; if it is the same \
                    for all, wrap it in `assume_uniform(...)`";
        error.related = Some((branch, note.into()));
        Err(error)
    }
}

impl<'m> Analysis<'m> {
    fn varies(&self, value: &Value) -> bool {
        matches!(value, Value::Var(var) if self.found.varying.contains(var))
    }

    fn pass(&mut self, label: Label, args: &[Value]) {
        for (var, arg) in self.labels.get(&label).copied().unwrap_or_default().iter().zip(args) {
            if self.varies(arg) {
                self.found.varying.insert(*var);
            }
        }
    }

    /// Returns the jumps out of the block that only some of the invocations which enter it may take.
    fn block(&mut self, block: &'m Block, outer: Divergence) -> Vec<(Label, Span)> {
        let (mut own, mut escapes): (Divergence, _) = (None, Vec::new());
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => self.inst(inst, outer.or(own)),
                Stmt::If { condition, body, span, .. } => {
                    own = own.or(self.varies(condition).then_some(*span));
                    escapes.extend(self.block(body, outer.or(own)));
                    escapes.extend(own.iter().flat_map(|span| body.targets().into_iter().map(|label| (label, *span))));
                }
                Stmt::Scope { label, results, body } => {
                    self.labels.insert(*label, results);
                    let mut inner = self.block(body, outer.or(own));
                    if inner.iter().any(|(target, _)| target == label) {
                        self.found.varying.extend(results);
                    }
                    inner.extend(own.iter().flat_map(|span| body.targets().into_iter().map(|label| (label, *span))));
                    inner.retain(|(target, _)| target != label);
                    own = own.or(inner.first().map(|(_, span)| *span));
                    escapes.extend(inner);
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) => {
                self.pass(*label, args);
                escapes.extend(own.map(|span| (*label, span)));
            }
            Exit::Loop(inner) => {
                self.labels.insert(inner.label, &inner.params);
                self.pass(inner.label, &inner.initial);
                let known = self.found.divergent_loops.get(&inner.label).copied();
                let jumps = self.block(&inner.body, outer.or(own).or(known));
                self.found.loops.insert(inner.label);
                self.found
                    .split_loops
                    .extend(jumps.iter().any(|(target, _)| *target != inner.label).then_some(inner.label));
                if jumps.iter().any(|(target, _)| *target == inner.label) {
                    self.found.varying.extend(&inner.params);
                }
                let left = own.or(jumps.iter().find(|(target, _)| *target != inner.label).map(|(_, span)| *span));
                self.found.divergent_loops.extend(left.or(outer).map(|span| (inner.label, span)));
                let exits =
                    |span| inner.body.targets().into_iter().filter(|it| *it != inner.label).map(move |it| (it, span));
                escapes.extend(left.into_iter().flat_map(exits));
            }
            Exit::Discard => {}
        }
        escapes
    }

    fn inst(&mut self, inst: &Inst, divergence: Divergence) {
        let args_vary = inst.args.iter().any(|arg| self.varies(arg));
        let varies = match &inst.op {
            Op::AssumeUniform => false,
            Op::Input(index) => !self.uniform_inputs[*index as usize],
            Op::Load(access) => match self.module.memory(access.memory).kind {
                MemoryKind::Workgroup | MemoryKind::Slice { writable: true } => true,
                _ => args_vary || self.found.varying_arrays.contains(&access.memory),
            },
            Op::Store(access) => {
                self.found.varying_arrays.extend((args_vary || divergence.is_some()).then_some(access.memory));
                false
            }
            Op::Check(message) => {
                self.found
                    .varying_checks
                    .extend((self.varies(&inst.args[0]) || divergence.is_some()).then_some(*message));
                false
            }
            Op::Barrier(Barrier::Workgroup | Barrier::Storage) => {
                self.found.skipped_barrier =
                    self.found.skipped_barrier.or(divergence.map(|branch| (inst.span, branch)));
                false
            }
            Op::Atomic(..) | Op::Subgroup(_) | Op::Derivative(_) | Op::Image(Image::Load, ..) => true,
            _ => args_vary,
        };
        self.found.varying.extend(inst.result.filter(|_| varies));
    }
}
