//! Rewrites code so that no branch lies around a derivative.
//!
//! Each pixel has a *state*: running, discarded, or waiting for a label. A jump past a derivative stores its label
//! there, and its arguments beside it. Code without a derivative keeps its own branches, and is skipped as a whole by
//! a pixel that is not running.
//!
//! ```text
//! if hole: discard               if running { if hole: state = discarded }
//! uv = …                  →      uv = if running { … } else { 0 }
//! d = dpdx(uv)                   d = the derivative of uv among the running pixels
//! output d                       if running { output d }
//!                                if state == discarded: discard
//! ```
//!
//! A loop that holds a derivative goes round for as long as any pixel of the quad is running in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::*;

/// Any other state is the number of a label.
const RUNNING: u32 = 0;
const DISCARDED: u32 = u32::MAX;

pub(super) struct Predication<'m> {
    pub module: &'m mut Module,
    /// The loops that are treated as if they held a derivative.
    held: &'m FxHashSet<Label>,
    state: MemoryId,
    /// For each label that pixels wait for, where they keep its arguments.
    arguments: FxHashMap<Label, Vec<MemoryId>>,
    /// How often the original code uses each value.
    uses: FxHashMap<Value, usize>,
    /// The code that all four pixels run.
    out: Vec<Stmt>,
    pub span: Span,
}

/// Predicates the entry point from its statement number `start` on.
pub(super) fn predicate_entry(module: &mut Module, start: usize, held: &FxHashSet<Label>) {
    let mut entry = module.functions.pop().expect("a module has an entry point");
    let Block { stmts: mut out, exit } = entry.body;
    let rest = Block { stmts: out.split_off(start), exit };
    let discards = rest.discards();
    let state = module.add_memory(Memory::local(Type::U32));
    let arguments = FxHashMap::from_iter([(entry.label, Vec::new())]);
    let mut pass = Predication { module, held, state, arguments, uses: count_uses(&rest), out, span: Span::LIBRARY };
    pass.set_state(Value::TRUE, RUNNING);
    pass.block(rest);
    if discards {
        let is_discarded = pass.has_state(DISCARDED);
        pass.leave(is_discarded, true, Block { stmts: Vec::new(), exit: Exit::Discard });
    }
    entry.body = Block { stmts: pass.out, exit: Exit::Jump(entry.label, Vec::new()) };
    module.functions.push(entry);
}

fn count_uses(block: &Block) -> FxHashMap<Value, usize> {
    let mut uses = FxHashMap::default();
    block.visit_operands(&mut |value| *uses.entry(value).or_default() += 1);
    uses
}

fn store(memory: MemoryId, guard: Value, value: Value) -> Stmt {
    let op = Op::Store(Access::whole(memory));
    Stmt::Inst(Inst::new(None, op, vec![guard, value], Span::LIBRARY))
}

impl Predication<'_> {
    /// Writes an instruction that all four pixels run.
    pub fn op(&mut self, op: Op, args: &[Value], ty: &Type) -> Value {
        let result = self.module.add_var(ty.clone());
        self.define(result, op, args);
        Value::Var(result)
    }

    pub fn define(&mut self, result: Var, op: Op, args: &[Value]) {
        self.out.push(Stmt::Inst(Inst::new(Some(result), op, args.to_vec(), self.span)));
    }

    fn needs_quad(&self, block: &Block) -> bool {
        block.any(|inst| inst.op.needs_quad()) || block.any_loop(|it| self.held.contains(&it.label))
    }

    fn leave(&mut self, condition: Value, when: bool, body: Block) {
        self.out.push(Stmt::If { condition, when, body, span: self.span });
    }

    fn has_state(&mut self, state: u32) -> Value {
        let current = self.op(Op::Load(Access::whole(self.state)), &[Value::TRUE], &Type::U32);
        self.op(Op::Equal, &[current, Value::u32(state)], &Type::BOOL)
    }

    pub fn is_running(&mut self) -> Value {
        self.has_state(RUNNING)
    }

    fn set_state(&mut self, guard: Value, state: u32) {
        self.out.push(store(self.state, guard, Value::u32(state)));
    }

    /// Makes a label one that pixels wait for.
    fn open(&mut self, label: Label, vars: &[Var]) {
        let types = self.module.types_of(vars);
        self.arguments.insert(label, types.into_iter().map(|ty| self.module.add_memory(Memory::local(ty))).collect());
    }

    /// The pixels that wait for a label run again, with the arguments that they brought.
    fn land(&mut self, label: Label, vars: &[Var]) {
        let is_waiting = self.has_state(label.0);
        self.set_state(is_waiting, RUNNING);
        for (var, memory) in vars.iter().zip(self.arguments[&label].clone()) {
            self.define(*var, Op::Load(Access::whole(memory)), &[Value::TRUE]);
        }
    }

    fn block(&mut self, block: Block) {
        let mut plain = Vec::new();
        for stmt in block.stmts {
            match stmt {
                Stmt::Inst(inst) if inst.op.needs_quad() => {
                    self.guarded_before_more(std::mem::take(&mut plain));
                    plain.extend(self.among_running(inst).map(Stmt::Inst));
                }
                Stmt::If { condition, when, body, .. } if self.needs_quad(&body) => {
                    self.guarded_before_more(std::mem::take(&mut plain));
                    let after = self.module.add_label();
                    let is_running = self.is_running();
                    let fails = if when { self.op(Op::Not, &[condition], &Type::BOOL) } else { condition };
                    let skips = self.op(Op::Arith(Arith::And), &[is_running, fails], &Type::BOOL);
                    self.open(after, &[]);
                    self.set_state(skips, after.0);
                    self.block(body);
                    self.land(after, &[]);
                }
                Stmt::Scope { label, results, body } if self.needs_quad(&body) => {
                    self.guarded_before_more(std::mem::take(&mut plain));
                    self.open(label, &results);
                    self.block(body);
                    self.land(label, &results);
                }
                stmt => plain.push(stmt),
            }
        }
        let end = self.module.add_label();
        match block.exit {
            Exit::Loop(a_loop) if self.held.contains(&a_loop.label) || self.needs_quad(&a_loop.body) => {
                self.open(a_loop.label, &a_loop.params);
                let exit = Exit::Jump(a_loop.label, a_loop.initial.clone());
                self.guarded(Block { stmts: plain, exit }, end, Vec::new());
                self.a_loop(*a_loop);
            }
            exit => self.guarded(Block { stmts: plain, exit }, end, Vec::new()),
        }
    }

    fn a_loop(&mut self, original: Loop) {
        let (again, done) = (self.module.add_label(), self.module.add_label());
        let outer = std::mem::take(&mut self.out);
        self.land(original.label, &original.params);
        let goes_on = self.is_any_running();
        self.leave(goes_on, false, Block::jump(done, Vec::new()));
        self.block(original.body);
        let body = Block { stmts: std::mem::replace(&mut self.out, outer), exit: Exit::Jump(again, Vec::new()) };
        let trips = original.trips.map(|trips| trips.saturating_add(1));
        let exit = Exit::Loop(Box::new(Loop { label: again, params: Vec::new(), initial: Vec::new(), trips, body }));
        self.out.push(Stmt::Scope { label: done, results: Vec::new(), body: Block { stmts: Vec::new(), exit } });
    }

    /// As `guarded`, for statements whose values the code after them may use.
    fn guarded_before_more(&mut self, stmts: Vec<Stmt>) {
        if stmts.is_empty() {
            return;
        }
        let end = self.module.add_label();
        let mut block = Block { stmts, exit: Exit::Jump(end, Vec::new()) };
        let own_uses = count_uses(&block);
        let is_used_later = |var: &Var| self.uses.get(&Value::Var(*var)) > own_uses.get(&Value::Var(*var));
        let results: Vec<_> = block.stmts.iter().flat_map(Stmt::defined).copied().filter(is_used_later).collect();
        block.exit = Exit::Jump(end, results.iter().copied().map(Value::Var).collect());
        self.guarded(block, end, results);
    }

    /// Writes code without derivatives, for the running pixels alone, in a scope with this label and these results.
    fn guarded(&mut self, mut body: Block, end: Label, results: Vec<Var>) {
        let zeros: Vec<_> = self.module.types_of(&results).iter().map(|ty| self.module.zero(ty)).collect();
        body.visit_blocks_mut(&mut |block| {
            let state = match &block.exit {
                Exit::Jump(label, args) if let Some(memories) = self.arguments.get(label) => {
                    block
                        .stmts
                        .extend(memories.iter().zip(args).map(|(memory, arg)| store(*memory, Value::TRUE, *arg)));
                    label.0
                }
                Exit::Discard => DISCARDED,
                Exit::Jump(..) | Exit::Loop(_) => return,
            };
            block.stmts.push(store(self.state, Value::TRUE, Value::u32(state)));
            block.exit = Exit::Jump(end, zeros.clone());
        });
        let condition = self.is_running();
        body.stmts.insert(0, Stmt::If { condition, when: false, body: Block::jump(end, zeros), span: self.span });
        self.out.push(Stmt::Scope { label: end, results, body });
    }
}
