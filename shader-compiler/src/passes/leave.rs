//! Adds ways out of loops, for invocations that would otherwise stay for ever.
//!
//! Such an invocation gives zeros for the loop's results. The ranges that remove checks allow for that.

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::ir::*;

/// One way out of a loop.
pub struct Leave {
    /// Operations without arguments or results, to run before the test.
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
                let label = if leave.to == Destination::Return { self.open[0] } else { nearest };
                let stmts = if leave.repeats { &mut at_top } else { &mut block.stmts };
                stmts.extend(self.way_out(leave, label));
            }
        }
        self.inside(a_loop.label, self.module.types_of(&a_loop.params), &mut a_loop.body);
        a_loop.body.stmts.splice(0..0, at_top);
    }

    fn way_out(&mut self, Leave { first, test, when, .. }: Leave, label: Label) -> Vec<Stmt> {
        let (result, span) = (self.module.add_var(Type::BOOL), Span::LIBRARY);
        let zeros = self.types[&label].iter().map(|ty| self.module.zero(ty)).collect();
        let inst = |op, result| Stmt::Inst(Inst { result, op, args: Vec::new(), span });
        let branch = Stmt::If { condition: Value::Var(result), when, body: Block::jump(label, zeros), span };
        first.into_iter().map(|op| inst(op, None)).chain([inst(test, Some(result)), branch]).collect()
    }
}
