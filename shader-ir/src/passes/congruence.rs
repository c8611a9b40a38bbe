//! Finds the values that are computed in the same way from the same values, in different branches.

use rustc_hash::FxHashMap;

use crate::*;

/// For each such value, the first of its kind.
pub struct Congruence(FxHashMap<Value, Value>);

impl Congruence {
    pub fn of(module: &Module, function: &Function) -> Self {
        let mut found = Self(FxHashMap::default());
        let mut firsts = FxHashMap::default();
        found.block(module, &function.body, &mut firsts);
        found
    }

    pub fn are_equal(&self, a: Value, b: Value) -> bool {
        self.first(a) == self.first(b)
    }

    fn first(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    fn block<'m>(&mut self, module: &Module, block: &'m Block, firsts: &mut FxHashMap<Computation<'m>, Value>) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(Inst { result: Some(result), op, args, .. }) => {
                    let (result, ty) = (Value::Var(*result), module.type_of(Value::Var(*result)));
                    // A driver may round one float expression differently in two places, and what `assume_uniform`
                    // says in a branch holds only there.
                    if op.is_pure() && *op != Op::AssumeUniform && !ty.as_lane().is_some_and(Scalar::is_float) {
                        let args = args.iter().map(|arg| self.first(*arg)).collect();
                        self.0.insert(result, *firsts.entry((op, args, ty)).or_insert(result));
                    }
                }
                Stmt::Inst(_) => {}
                Stmt::If { body, .. } | Stmt::Scope { body, .. } => self.block(module, body, firsts),
            }
        }
        if let Exit::Loop(a_loop) = &block.exit {
            self.block(module, &a_loop.body, firsts);
        }
    }
}

/// An operation, its arguments, and the type of its result.
type Computation<'m> = (&'m Op, Vec<Value>, Type);
