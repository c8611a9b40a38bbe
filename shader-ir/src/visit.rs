//! Walks over the IR.

use crate::*;

impl Module {
    /// Calls `visitor` on every instruction of every function.
    pub fn visit(&self, visitor: &mut impl FnMut(&Inst)) {
        self.functions.iter().for_each(|function| function.body.visit(visitor));
    }

    pub fn any(&self, test: impl Fn(&Inst) -> bool) -> bool {
        self.functions.iter().any(|function| function.body.any(&test))
    }
}

impl Exit {
    /// The values that it passes on.
    pub fn arguments_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Jump(_, args) => args,
            Self::Loop(a_loop) => &mut a_loop.initial,
            Self::Discard => &mut [],
        }
    }
}

impl Block {
    /// Calls `visitor` on this block and on each inside it.
    pub fn visit_blocks<'b>(&'b self, visitor: &mut impl FnMut(&'b Self)) {
        visitor(self);
        for stmt in &self.stmts {
            if let Stmt::If { body, .. } | Stmt::Scope { body, .. } = stmt {
                body.visit_blocks(visitor);
            }
        }
        if let Exit::Loop(inner) = &self.exit {
            inner.body.visit_blocks(visitor);
        }
    }

    pub fn visit<'b>(&'b self, visitor: &mut impl FnMut(&'b Inst)) {
        self.visit_blocks(&mut |block| {
            block.stmts.iter().for_each(|stmt| {
                if let Stmt::Inst(inst) = stmt {
                    visitor(inst);
                }
            });
        });
    }

    /// As `visit_blocks`, from the inside out.
    pub fn visit_blocks_mut(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        for stmt in &mut self.stmts {
            if let Stmt::If { body, .. } | Stmt::Scope { body, .. } = stmt {
                body.visit_blocks_mut(visitor);
            }
        }
        if let Exit::Loop(inner) = &mut self.exit {
            inner.body.visit_blocks_mut(visitor);
        }
        visitor(self);
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Inst)) {
        self.visit_blocks_mut(&mut |block| {
            for stmt in &mut block.stmts {
                if let Stmt::Inst(inst) = stmt {
                    visitor(inst);
                }
            }
        });
    }

    /// Calls `visitor` on each use of a value.
    pub fn visit_operands(&self, visitor: &mut impl FnMut(Value)) {
        self.visit_blocks(&mut |block| {
            for stmt in &block.stmts {
                match stmt {
                    Stmt::Inst(inst) => inst.args.iter().copied().for_each(&mut *visitor),
                    Stmt::If { condition, .. } => visitor(*condition),
                    Stmt::Scope { .. } => {}
                }
            }
            match &block.exit {
                Exit::Jump(_, args) => args.iter().copied().for_each(&mut *visitor),
                Exit::Loop(a_loop) => a_loop.initial.iter().copied().for_each(&mut *visitor),
                Exit::Discard => {}
            }
        });
    }

    pub fn visit_operands_mut(&mut self, visitor: &mut impl FnMut(&mut Value)) {
        self.visit_blocks_mut(&mut |block| {
            for stmt in &mut block.stmts {
                match stmt {
                    Stmt::Inst(inst) => inst.args.iter_mut().for_each(&mut *visitor),
                    Stmt::If { condition, .. } => visitor(condition),
                    Stmt::Scope { .. } => {}
                }
            }
            block.exit.arguments_mut().iter_mut().for_each(&mut *visitor);
        });
    }

    pub fn any(&self, test: impl Fn(&Inst) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |inst| found = found || test(inst));
        found
    }

    pub fn any_loop(&self, test: impl Fn(&Loop) -> bool) -> bool {
        let mut found = false;
        self.visit_blocks(&mut |block| found |= matches!(&block.exit, Exit::Loop(it) if test(it)));
        found
    }

    pub fn discards(&self) -> bool {
        let mut found = false;
        self.visit_blocks(&mut |block| found |= matches!(block.exit, Exit::Discard));
        found
    }

    /// The labels outside it that it jumps to.
    pub fn targets(&self) -> Vec<Label> {
        let mut targets = Vec::new();
        let mut inner = Vec::new();
        self.visit_blocks(&mut |block| {
            inner.extend(
                block
                    .stmts
                    .iter()
                    .filter_map(|it| if let Stmt::Scope { label, .. } = it { Some(*label) } else { None }),
            );
            match &block.exit {
                Exit::Jump(label, _) => targets.push(*label),
                Exit::Loop(a_loop) => inner.push(a_loop.label),
                Exit::Discard => {}
            }
        });
        inner.sort_unstable();
        targets.retain(|label| inner.binary_search(label).is_err());
        targets.sort_unstable();
        targets.dedup();
        targets
    }
}
