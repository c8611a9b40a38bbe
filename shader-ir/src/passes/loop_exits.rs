//! Adds ways out of loops, for invocations that would otherwise stay for ever.
//!
//! Such an invocation gives zeros for the loop's results. The ranges that remove checks allow for that.

use rustc_hash::FxHashMap;

use crate::*;

/// One way out of a loop.
pub struct Leave {
    /// Operations without results, to run before a test that repeats. They take the iteration's number, from 1.
    pub first: Vec<Op>,
    /// An operation without arguments, and the result on which to leave.
    pub test: Op,
    pub when: bool,
    /// Whether to test in every iteration, and not only before the first.
    pub repeats: bool,
    pub to: Destination,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// The innermost place that the loop already goes to.
    Nearest,
    Return,
}

struct Inserter<'m, F> {
    module: &'m mut Module,
    ways_out: F,
    /// The labels around the current block, from the function's inwards.
    open: Vec<Label>,
    types: FxHashMap<Label, Vec<Type>>,
}

/// Gives each loop that may run long the ways out that `ways_out` chooses for it.
pub fn insert(module: &mut Module, ways_out: impl FnMut(&Loop) -> Vec<Leave>) {
    let mut functions = std::mem::take(&mut module.functions);
    let mut inserter = Inserter { module, ways_out, open: Vec::new(), types: FxHashMap::default() };
    for function in &mut functions {
        inserter.inside(function.label, function.results.clone(), &mut function.body);
    }
    module.functions = functions;
}

impl<F: FnMut(&Loop) -> Vec<Leave>> Inserter<'_, F> {
    fn inside(&mut self, label: Label, types: Vec<Type>, body: &mut Block) {
        self.types.insert(label, types);
        self.open.push(label);
        self.block(body);
        self.open.pop();
    }

    fn block(&mut self, block: &mut Block) {
        for stmt in &mut block.stmts {
            match stmt {
                Stmt::Inst(_) => {}
                Stmt::If { body, .. } => self.block(body),
                Stmt::Scope { label, results, body } => self.inside(*label, self.module.types_of(results), body),
            }
        }
        let Exit::Loop(a_loop) = &mut block.exit else { return };
        let mut at_top = Vec::new();
        if a_loop.may_run_long() {
            let targets = a_loop.body.targets();
            let nearest = *self.open.iter().rfind(|label| targets.contains(label)).unwrap_or(&self.open[0]);
            for leave in (self.ways_out)(a_loop) {
                if !leave.first.is_empty() {
                    let number = self.count_iterations(a_loop, &mut at_top);
                    at_top.extend(leave.first.iter().map(|op| inst(None, op.clone(), vec![number])));
                }
                let label = if leave.to == Destination::Return { self.open[0] } else { nearest };
                let stmts = if leave.repeats { &mut at_top } else { &mut block.stmts };
                stmts.extend(self.way_out(leave, label));
            }
        }
        self.inside(a_loop.label, self.module.types_of(&a_loop.params), &mut a_loop.body);
        a_loop.body.stmts.splice(0..0, at_top);
    }

    /// Gives a loop a counter of its own, which a device can keep once for a whole subgroup.
    fn count_iterations(&mut self, a_loop: &mut Loop, at_top: &mut Vec<Stmt>) -> Value {
        let ([before, number], own) = ([(); 2].map(|()| self.module.add_var(Type::U32)), a_loop.label);
        a_loop.params.push(before);
        a_loop.initial.push(Value::u32(0));
        at_top.push(inst(Some(number), Op::Arith(Arith::Add), vec![Value::Var(before), Value::u32(1)]));
        a_loop.body.visit_blocks_mut(&mut |block| match &mut block.exit {
            Exit::Jump(label, args) if *label == own => args.push(Value::Var(number)),
            _ => {}
        });
        Value::Var(number)
    }

    fn way_out(&mut self, Leave { test, when, .. }: Leave, label: Label) -> [Stmt; 2] {
        let result = self.module.add_var(Type::BOOL);
        let body = Block::jump(label, self.types[&label].iter().map(|ty| self.module.zero(ty)).collect());
        [
            inst(Some(result), test, Vec::new()),
            Stmt::If { condition: Value::Var(result), when, body, span: Span::LIBRARY },
        ]
    }
}

fn inst(result: Option<Var>, op: Op, args: Vec<Value>) -> Stmt {
    Stmt::Inst(Inst::new(result, op, args, Span::LIBRARY))
}
