//! Finds the values, the branches and the loops that may differ between invocations.
//!
//! The caller says which instructions are sources of difference. A value *varies* if it is computed from one that
//! does, or if invocations which a varying branch has parted bring different values to the place where they meet:
//!
//! ```text
//! loop L1(stride) from (32):
//!   barrier
//!   half = stride / 2
//!   if lane < stride:        the invocations part
//!     store …
//!     jump L1(half)
//!   jump L1(half)            all go to L1, so they meet there; all bring `half`, so `stride` doesn't vary
//! ```
//!
//! Had one of the two jumps left the loop, the invocations would stay apart, and the barrier would be one that some
//! skip. Inside a branch, a value that doesn't vary is the same for all the invocations that are in that branch.
//! Each pass over the code only adds to what varies, and passes repeat until one adds nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::congruence::Congruence;
use crate::table::Varies;
use crate::*;

/// The lanes of a vector that vary, one bit each. Any other value has all bits or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Lanes(u8);

impl Lanes {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0b1111);

    pub fn all_if(varies: bool) -> Self {
        if varies { Self::ALL } else { Self::NONE }
    }

    fn has(self, lane: u32) -> bool {
        self.0 >> lane & 1 == 1
    }

    fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<bool> for Lanes {
    fn from_iter<I: IntoIterator<Item = bool>>(lanes: I) -> Self {
        Self(lanes.into_iter().zip(0..).fold(0, |bits, (varies, lane)| bits | u8::from(varies) << lane))
    }
}

/// What varies in an instruction's result whatever its arguments are, or `None` if that follows from them.
pub type Sources<'s> = &'s dyn Fn(&Inst) -> Option<Lanes>;

/// What may differ between any two invocations, in any stage.
pub fn between_any_two(module: &Module, inst: &Inst) -> Option<Lanes> {
    match inst.op.row().varies {
        Varies::Never => Some(Lanes::NONE),
        Varies::Always | Varies::WithPort => Some(Lanes::ALL),
        Varies::WithMemory => {
            matches!(&inst.op, Op::Load(at) if module.memory(at.memory).is_written_by_others()).then_some(Lanes::ALL)
        }
        Varies::WithOperands => None,
    }
}

/// The branch that made invocations part ways, if any has.
type Divergence = Option<Span>;

#[derive(Default)]
pub struct Uniformity {
    /// The loops that invocations may enter or leave apart.
    divergent_loops: FxHashMap<Label, Span>,
    /// The entry point's loops, and those of them that invocations which enter together may leave apart.
    loops: FxHashSet<Label>,
    split_loops: FxHashSet<Label>,
    /// The conditions of the branches that invocations may reach apart, or take apart.
    divergent_branches: FxHashSet<Value>,
    /// The checks that some invocations may fail while others don't, by their messages.
    varying_checks: FxHashSet<MessageId>,
    has_varying_call: bool,
    skipped_barrier: Option<(Span, Span)>,
}

struct Analysis<'m> {
    module: &'m Module,
    sources: Sources<'m>,
    congruence: Congruence,
    found: Uniformity,
    varying: FxHashMap<Var, Lanes>,
    varying_arrays: FxHashSet<MemoryId>,
    /// The variables that a jump to each label sets.
    labels: FxHashMap<Label, &'m [Var]>,
    /// The entry point's label, which stands for `discard` too.
    end: Label,
    has_changed: bool,
}

/// A jump out of a block.
#[derive(Clone, Copy)]
struct Jump<'m> {
    label: Label,
    args: &'m [Value],
    /// Set if invocations that enter the block together may leave it by this jump and by one to another label.
    apart: Divergence,
}

impl Uniformity {
    /// Looks only at the entry point, which is all that a module with barriers has.
    pub fn of(module: &Module, sources: Sources) -> Self {
        let entry = module.entry();
        let mut analysis = Analysis {
            module,
            sources,
            congruence: Congruence::of(module, entry),
            found: Self::default(),
            varying: FxHashMap::default(),
            varying_arrays: FxHashSet::default(),
            labels: FxHashMap::from_iter([(entry.label, &[][..])]),
            end: entry.label,
            has_changed: true,
        };
        while std::mem::take(&mut analysis.has_changed) {
            analysis.block(&entry.body, None);
        }
        analysis.found
    }

    /// Whether all invocations enter a loop and leave it together.
    pub fn is_uniform_loop(&self, label: Label) -> bool {
        if self.loops.contains(&label) { !self.divergent_loops.contains_key(&label) } else { !self.has_varying_call }
    }

    pub fn is_left_together(&self, label: Label) -> bool {
        self.loops.contains(&label) && !self.split_loops.contains(&label)
    }

    pub fn is_uniform_branch(&self, condition: Value) -> bool {
        !self.divergent_branches.contains(&condition)
    }

    pub fn is_uniform_check(&self, message: MessageId) -> bool {
        !self.varying_checks.contains(&message)
    }

    /// The first barrier that some invocations may skip, and the branch that decides it.
    pub fn skipped_barrier(&self) -> Option<(Span, Span)> {
        self.skipped_barrier
    }
}

impl<'m> Analysis<'m> {
    fn lanes(&self, value: Value) -> Lanes {
        match value {
            Value::Var(var) => self.varying.get(&var).copied().unwrap_or(Lanes::NONE),
            Value::Const(..) => Lanes::NONE,
        }
    }

    fn varies(&self, value: Value) -> bool {
        self.lanes(value) != Lanes::NONE
    }

    fn mark(&mut self, var: Var, lanes: Lanes) {
        let before = self.lanes(Value::Var(var));
        if before.union(lanes) != before {
            self.varying.insert(var, before.union(lanes));
            self.has_changed = true;
        }
    }

    fn pass(&mut self, label: Label, args: &[Value]) {
        for (var, arg) in self.labels[&label].iter().zip(args) {
            self.mark(*var, self.lanes(*arg));
        }
    }

    /// Returns the jumps out of the block.
    fn block(&mut self, block: &'m Block, outer: Divergence) -> Vec<Jump<'m>> {
        let (mut own, mut jumps): (Divergence, _) = (None, Vec::new());
        let after = |own: Divergence| move |jump: Jump<'m>| Jump { apart: own.or(jump.apart), ..jump };
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => self.inst(inst, outer.or(own)),
                Stmt::If { condition, body, span, .. } => {
                    own = own.or(self.varies(*condition).then_some(*span));
                    if outer.or(own).is_some() {
                        self.found.divergent_branches.insert(*condition);
                    }
                    jumps.extend(self.block(body, outer.or(own)).into_iter().map(after(own)));
                }
                Stmt::Scope { label, results, body } => {
                    self.labels.insert(*label, results);
                    let (landing, escaping): (Vec<_>, Vec<_>) =
                        self.block(body, outer.or(own)).into_iter().partition(|jump| jump.label == *label);
                    jumps.extend(escaping.into_iter().map(after(own)));
                    own = own.or(landing.iter().find_map(|jump| jump.apart));
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) => {
                self.pass(*label, args);
                jumps.push(Jump { label: *label, args, apart: own });
            }
            Exit::Loop(a_loop) => jumps.extend(self.a_loop(a_loop, outer.or(own)).into_iter().map(after(own))),
            Exit::Discard => jumps.push(Jump { label: self.end, args: &[], apart: own }),
        }
        self.meet(&mut jumps);
        jumps
    }

    /// Marks what parted invocations bring to one label and disagree on. If all go to one label, they meet there.
    fn meet(&mut self, jumps: &mut [Jump<'m>]) {
        let mut first_args = FxHashMap::default();
        for jump in jumps.iter().filter(|jump| jump.apart.is_some()) {
            let first: &[Value] = first_args.entry(jump.label).or_insert(jump.args);
            for ((var, ours), theirs) in self.labels[&jump.label].iter().zip(jump.args).zip(first) {
                self.mark(*var, Lanes::all_if(!self.congruence.are_equal(*ours, *theirs)));
            }
        }
        if first_args.len() == 1 {
            jumps.iter_mut().for_each(|jump| jump.apart = None);
        }
    }

    /// Returns the jumps out of the loop.
    fn a_loop(&mut self, a_loop: &'m Loop, outer: Divergence) -> Vec<Jump<'m>> {
        let label = a_loop.label;
        self.labels.insert(label, &a_loop.params);
        self.pass(label, &a_loop.initial);
        self.found.loops.insert(label);
        let known = self.found.divergent_loops.get(&label).copied();
        let (again, mut exits): (Vec<_>, Vec<_>) =
            self.block(&a_loop.body, outer.or(known)).into_iter().partition(|jump| jump.label == label);
        let staggered = again.iter().find_map(|jump| jump.apart);
        if let (None, Some(branch)) = (known, staggered.or(outer)) {
            self.found.divergent_loops.insert(label, branch);
            self.has_changed = true;
        }
        if staggered.is_some() {
            // Invocations leave in different iterations, each with that iteration's values.
            for exit in &mut exits {
                exit.apart = exit.apart.or(staggered);
                for (var, arg) in self.labels[&exit.label].iter().zip(exit.args) {
                    self.mark(*var, Lanes::all_if(!self.module.is_constant(*arg)));
                }
            }
        }
        if exits.iter().any(|exit| exit.apart.is_some()) {
            self.found.split_loops.insert(label);
        }
        exits
    }

    fn inst(&mut self, inst: &Inst, divergence: Divergence) {
        let args_vary = inst.args.iter().any(|arg| self.varies(*arg));
        match &inst.op {
            Op::Store(access) if args_vary || divergence.is_some() => {
                self.has_changed |= self.varying_arrays.insert(access.memory);
            }
            Op::Check(message) if self.varies(inst.args[0]) || divergence.is_some() => {
                self.found.varying_checks.insert(*message);
            }
            Op::Call(..) => self.found.has_varying_call |= args_vary || divergence.is_some(),
            op if op.is_barrier() => {
                let skipped = divergence.map(|branch| (inst.span, branch));
                self.found.skipped_barrier = self.found.skipped_barrier.or(skipped);
            }
            _ => {}
        }
        if let Some(result) = inst.result {
            let lanes = (self.sources)(inst).unwrap_or_else(|| self.computed(inst, result, args_vary));
            self.mark(result, lanes);
        }
    }

    /// What varies in a result because of the arguments.
    fn computed(&self, inst: &Inst, result: Var, args_vary: bool) -> Lanes {
        let is_vector = |value: Value| matches!(self.module.type_of(value), Type::Vector(..));
        match &inst.op {
            Op::Load(access) if self.module.memory(access.memory).kind == MemoryKind::Local => {
                Lanes::all_if(args_vary || self.varying_arrays.contains(&access.memory))
            }
            Op::Select if self.congruence.are_equal(inst.args[1], inst.args[2]) => {
                self.lanes(inst.args[1]).union(self.lanes(inst.args[2]))
            }
            Op::Extract(lane) if is_vector(inst.args[0]) => Lanes::all_if(self.lanes(inst.args[0]).has(*lane)),
            Op::Shuffle(lanes) => lanes.iter().map(|lane| self.lanes(inst.args[0]).has(*lane)).collect(),
            Op::Construct if is_vector(Value::Var(result)) => inst.args.iter().map(|arg| self.varies(*arg)).collect(),
            op if op.row().is_lanewise && is_vector(Value::Var(result)) => {
                inst.args.iter().fold(Lanes::NONE, |lanes, arg| lanes.union(self.lanes(*arg)))
            }
            _ => Lanes::all_if(args_vary),
        }
    }
}
