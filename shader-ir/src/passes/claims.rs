//! Places the points at which an invocation that has panicked *claims* the report, so that a panic which only follows
//! from it comes second, and so that polls find it.
//!
//! It claims before anything by which another could notice, such as a barrier. Those who poll may also share its
//! subgroup, and then hold it up wherever its way parts from theirs. So it claims before a poll, and before any branch
//! or jump that may take it past one.

use crate::*;

pub fn insert(module: &mut Module) {
    let mut claims = Claims { polling_functions: Vec::new(), open: Vec::new() };
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        function.body.visit_blocks_mut(&mut |block| claims.finish_branches(module, block));
        claims.inside(function.label, &mut function.body, 0, false);
        claims.polling_functions.push(claims.polls(&function.body));
    }
    module.functions = functions;
}

pub fn may_panic(inst: &Inst) -> bool {
    matches!(inst.op, Op::Check(_) | Op::Call(..))
}

struct Claims {
    polling_functions: Vec<bool>,
    /// The labels around the current block, from the function's inwards.
    open: Vec<Label>,
}

impl Claims {
    fn is_poll(&self, inst: &Inst) -> bool {
        inst.op == Op::Unwind(Unwind::Poll)
            || matches!(inst.op, Op::Call(callee, _) if self.polling_functions[callee.index()])
    }

    fn polls(&self, block: &Block) -> bool {
        block.any(|inst| self.is_poll(inst))
    }

    /// How many statements of a block have a poll in or after them. Its exit counts as one more statement.
    fn before_last_poll(&self, block: &Block) -> usize {
        // What follows a branch is its other side, and a device may run either side first.
        let is_polling_branch = |stmt: &Stmt| matches!(stmt, Stmt::If { body, .. } if self.polls(body));
        if block.stmts.iter().any(is_polling_branch) || matches!(&block.exit, Exit::Loop(it) if self.polls(&it.body)) {
            return block.stmts.len() + 1;
        }
        let polls = |stmt: &Stmt| match stmt {
            Stmt::Inst(inst) => self.is_poll(inst),
            Stmt::If { body, .. } | Stmt::Scope { body, .. } => self.polls(body),
        };
        block.stmts.iter().rposition(polls).unwrap_or(0)
    }

    /// A device may run either side of a branch first, and one that polls may never end unless the other has panicked.
    /// So the side that may panic is run to its end, and its jump is made only when all have come together again.
    fn finish_branches(&self, module: &mut Module, block: &mut Block) {
        let before_poll = self.before_last_poll(block);
        for (at, stmt) in std::mem::take(&mut block.stmts).into_iter().enumerate() {
            match stmt {
                Stmt::If { condition, when, body: Block { stmts, exit: Exit::Jump(target, args) }, span }
                    if at < before_poll && self.only_checks(&stmts) =>
                {
                    let label = module.add_label();
                    let types: Vec<_> = args.iter().map(|arg| module.type_of(*arg)).collect();
                    let results: Vec<_> = types.iter().map(|ty| module.add_var(ty.clone())).collect();
                    let skipped = Exit::Jump(label, types.iter().map(|ty| module.zero(ty)).collect());
                    let side = Stmt::If { condition, when, body: Block { stmts, exit: Exit::Jump(label, args) }, span };
                    let jump = Block::jump(target, results.iter().copied().map(Value::Var).collect());
                    block.stmts.push(Stmt::Scope { label, results, body: Block { stmts: vec![side], exit: skipped } });
                    block.stmts.push(Stmt::If { condition, when, body: jump, span });
                }
                other => block.stmts.push(other),
            }
        }
    }

    /// Whether it is straight code that may panic, and doesn't poll.
    fn only_checks(&self, stmts: &[Stmt]) -> bool {
        stmts.iter().all(|stmt| matches!(stmt, Stmt::Inst(inst) if !self.is_poll(inst)))
            && stmts.iter().any(|stmt| matches!(stmt, Stmt::Inst(inst) if may_panic(inst)))
    }

    fn inside(&mut self, label: Label, body: &mut Block, passing: usize, is_due: bool) {
        self.open.push(label);
        self.block(body, passing, is_due);
        self.open.pop();
    }

    /// A jump to one of the outermost `passing` labels passes a poll. `is_due` says whether there may be a panic that
    /// has not been claimed.
    fn block(&mut self, block: &mut Block, passing: usize, mut is_due: bool) {
        let before_poll = self.before_last_poll(block);
        let len = block.stmts.len();
        let depth = self.open.len();
        let passing_at = |at: usize| if at < before_poll { depth } else { passing };
        let mut stmts = Vec::with_capacity(len);
        for (at, mut stmt) in std::mem::take(&mut block.stmts).into_iter().enumerate() {
            if is_due && self.needs_claim(&stmt, passing_at(at)) {
                stmts.push(claim());
                is_due = false;
            }
            match &mut stmt {
                Stmt::Inst(inst) => is_due |= may_panic(inst),
                Stmt::If { body, .. } => self.block(body, passing_at(at), is_due),
                Stmt::Scope { label, body, .. } => {
                    self.inside(*label, body, passing_at(at), is_due);
                    is_due |= body.any(may_panic);
                }
            }
            stmts.push(stmt);
        }
        match &mut block.exit {
            Exit::Jump(label, _) if is_due && self.open[..passing_at(len)].contains(label) => stmts.push(claim()),
            Exit::Loop(a_loop) => {
                if is_due && self.polls(&a_loop.body) {
                    stmts.push(claim());
                    is_due = false;
                }
                is_due |= a_loop.body.any(may_panic);
                self.inside(a_loop.label, &mut a_loop.body, passing_at(len), is_due);
            }
            Exit::Jump(..) | Exit::Discard => {}
        }
        block.stmts = stmts;
    }

    fn needs_claim(&self, stmt: &Stmt, passing: usize) -> bool {
        let passes_poll = |body: &Block| {
            passing > 0 && (body.discards() || body.targets().iter().any(|to| self.open[..passing].contains(to)))
        };
        match stmt {
            Stmt::Inst(inst) if let Some(op) = inst.op.atomic() => matches!(op, Atomic::Load | Atomic::CompareSwap),
            Stmt::Inst(inst) => {
                self.is_poll(inst)
                    || matches!(inst.op, Op::Barrier(_) | Op::Subgroup(_) | Op::Matrix(_) | Op::Derivative(_))
            }
            Stmt::If { body, .. } => passes_poll(body),
            Stmt::Scope { .. } => false,
        }
    }
}

fn claim() -> Stmt {
    Stmt::Inst(Inst::new(None, Op::Unwind(Unwind::Claim), Vec::new(), Span::LIBRARY))
}
