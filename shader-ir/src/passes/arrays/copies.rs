//! Reads an array itself in place of its copy, until either is written. `into_iter` and a move make such copies.

use rustc_hash::FxHashMap;

use super::whole_store;
use crate::*;

/// What is known where the walk stands.
#[derive(Clone, Default)]
struct Copies {
    /// The values that a local array still holds, with that array.
    contents: FxHashMap<Value, MemoryId>,
    /// Each copy, with its source.
    sources: FxHashMap<MemoryId, MemoryId>,
}

pub fn forward_copies(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.functions);
    functions.iter_mut().for_each(|function| Copies::default().block(module, &mut function.body));
    module.functions = functions;
}

impl Copies {
    fn block(mut self, module: &Module, block: &mut Block) {
        for stmt in &mut block.stmts {
            match stmt {
                Stmt::Inst(inst) => self.inst(module, inst),
                // No path comes out of an `If` to the next statement.
                Stmt::If { body, .. } => self.clone().block(module, body),
                Stmt::Scope { body, .. } => {
                    self.clone().block(module, body);
                    self.forget_written(body);
                }
            }
        }
        if let Exit::Loop(a_loop) = &mut block.exit {
            self.forget_written(&a_loop.body);
            self.block(module, &mut a_loop.body);
        }
    }

    fn inst(&mut self, module: &Module, inst: &mut Inst) {
        let copied = whole_store(module, inst).and_then(|(copy, value)| Some((copy, *self.contents.get(&value)?)));
        match &mut inst.op {
            Op::Load(access) if module.memory(access.memory).kind == MemoryKind::Local => {
                access.memory = self.sources.get(&access.memory).copied().unwrap_or(access.memory);
                if access.steps.is_empty() && inst.args == [Value::TRUE] {
                    self.contents.retain(|_, array| *array != access.memory);
                    self.contents.extend(inst.result.map(|value| (Value::Var(value), access.memory)));
                }
            }
            Op::Store(access) => {
                self.forget(access.memory);
                self.sources.extend(copied);
            }
            _ => {}
        }
    }

    fn forget(&mut self, written: MemoryId) {
        self.contents.retain(|_, array| *array != written);
        self.sources.retain(|copy, source| *copy != written && *source != written);
    }

    fn forget_written(&mut self, block: &Block) {
        if !self.contents.is_empty() || !self.sources.is_empty() {
            block.visit(&mut |inst| {
                if let Op::Store(access) = &inst.op {
                    self.forget(access.memory);
                }
            });
        }
    }
}
