//! Keeps derivatives and samples right where some pixels of a 2×2 quad have left, by `discard` or by any other branch
//! after which they take no more derivatives.
//!
//! A device takes a derivative from all four pixels, and it is undefined if one is gone. On the CPU a pixel that has
//! left stays gone, and the quad's other row or column stands in for its own. Demoting the pixel to a helper is not
//! the same: it would run code that the source says it never reaches, past the very test that made that code safe.
//!
//! So from the first branch at which pixels part, the code is predicated: all four go to each
//! derivative, those that have left do nothing on the way, and the derivative is taken as the CPU does.
//!
//! Lavapipe 26 ends a loop as soon as only helper invocations are left in it, so they bring unfinished values to the
//! next derivative. The twin therefore *holds* the quad in each loop that its pixels may run apart before a derivative.

mod derivative;
mod predication;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uniformity::Uniformity;
use crate::*;

pub fn keep_whole(module: &mut Module, holds_loops: bool) {
    let entry = module.entry();
    let quad = &super::variation::in_quad(module);
    let mut partings =
        Partings { quad, labels: FxHashMap::default(), found: false, holds_loops, held: FxHashSet::default() };
    let Some(parting) = partings.first(entry) else { return };
    // Every pixel of the quad must enter the predicated code, so that starts before any can have gone elsewhere.
    let may_split = |stmt: &Stmt| match stmt {
        Stmt::Inst(_) => false,
        Stmt::If { condition, .. } => !quad.is_uniform_branch(*condition),
        Stmt::Scope { label, body, .. } => body.discards() || body.targets().iter().any(|target| target != label),
    };
    let start = entry.body.stmts[..parting].iter().position(may_split).unwrap_or(parting);
    predication::predicate_entry(module, start, &partings.held);
}

/// Looks for branches after which one side may take a derivative, and the other never does, and for loops to
/// hold. It walks backwards, and each method returns whether a derivative may follow the start of its code.
struct Partings<'u> {
    quad: &'u Uniformity,
    labels: FxHashMap<Label, bool>,
    found: bool,
    holds_loops: bool,
    held: FxHashSet<Label>,
}

impl Partings<'_> {
    /// The index of the first statement that holds such a branch. The function's exit counts as one more statement.
    fn first(&mut self, function: &Function) -> Option<usize> {
        let Block { stmts, exit } = &function.body;
        self.labels.insert(function.label, false);
        let mut follows = self.exit(exit);
        let mut first = std::mem::take(&mut self.found).then_some(stmts.len());
        for (index, stmt) in stmts.iter().enumerate().rev() {
            follows = self.stmt(stmt, follows);
            if std::mem::take(&mut self.found) {
                first = Some(index);
            }
        }
        first
    }

    fn block(&mut self, block: &Block) -> bool {
        let follows = self.exit(&block.exit);
        block.stmts.iter().rev().fold(follows, |follows, stmt| self.stmt(stmt, follows))
    }

    fn stmt(&mut self, stmt: &Stmt, follows: bool) -> bool {
        match stmt {
            Stmt::Inst(inst) => follows || inst.op.needs_quad(),
            Stmt::If { condition, body, .. } => {
                let follows_inside = self.block(body);
                self.found |= follows_inside != follows && !self.quad.is_uniform_branch(*condition);
                follows_inside || follows
            }
            Stmt::Scope { label, body, .. } => {
                self.labels.insert(*label, follows);
                self.block(body)
            }
        }
    }

    fn exit(&mut self, exit: &Exit) -> bool {
        match exit {
            Exit::Jump(label, _) => self.labels[label],
            Exit::Discard => false,
            Exit::Loop(a_loop) => {
                let follows = a_loop.body.any(|inst| inst.op.needs_quad())
                    || a_loop.body.targets().iter().any(|label| *label != a_loop.label && self.labels[label]);
                self.labels.insert(a_loop.label, follows);
                if self.holds_loops && follows && !self.quad.is_uniform_loop(a_loop.label) {
                    self.held.insert(a_loop.label);
                    self.found = true;
                }
                self.block(&a_loop.body)
            }
        }
    }
}
