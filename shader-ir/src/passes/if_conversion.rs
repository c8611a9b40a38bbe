//! If-conversion. It turns short branches into selections, and dissolves the scopes that this leaves with one path.

use rustc_hash::FxHashMap;

use crate::*;

/// The most instructions to run on a path that didn't ask for them.
const MAX_SPECULATED: usize = 8;

struct Conversion<'m> {
    module: &'m mut Module,
    replaced: FxHashMap<Var, Value>,
}

/// A condition, and the value that it is tested for.
type Test = (Value, bool);

pub fn convert(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.functions);
    let mut pass = Conversion { module, replaced: FxHashMap::default() };
    functions.iter_mut().for_each(|function| pass.block(&mut function.body));
    module.functions = functions;
}

fn is_cheap(stmts: &[Stmt]) -> bool {
    let is_safe = |stmt: &Stmt| match stmt {
        Stmt::Inst(Inst { op: Op::Arith(Arith::Div | Arith::Rem), args, .. }) => {
            args[1].bits().is_some_and(|bits| bits != 0 && bits < 127)
        }
        Stmt::Inst(inst) => inst.op.row().is_cheap,
        Stmt::If { .. } | Stmt::Scope { .. } => false,
    };
    stmts.len() <= MAX_SPECULATED && stmts.iter().all(is_safe)
}

impl Conversion<'_> {
    fn rename(&self, values: &mut [Value]) {
        for value in values.iter_mut().filter(|_| !self.replaced.is_empty()) {
            if let Value::Var(var) = value {
                *value = self.replaced.get(var).copied().unwrap_or(*value);
            }
        }
    }

    fn block(&mut self, block: &mut Block) {
        let mut out = Vec::new();
        for mut stmt in std::mem::take(&mut block.stmts) {
            match &mut stmt {
                Stmt::Inst(inst) => self.rename(&mut inst.args),
                Stmt::If { condition, when, body, span } => {
                    self.rename(std::slice::from_mut(condition));
                    self.block(body);
                    if let (true, Exit::Jump(label, args)) = (body.stmts.is_empty(), &mut body.exit)
                        && let Some(earlier) = self.absorb(&mut out, *label, args)
                    {
                        (*condition, *when) = self.either(earlier, (*condition, *when), *span, &mut out);
                    }
                }
                Stmt::Scope { label, results, body } => {
                    self.block(body);
                    if let Exit::Jump(target, args) = &body.exit
                        && target == label
                        && !body.stmts.iter().any(|it| matches!(it, Stmt::If { body, .. } | Stmt::Scope { body, .. } if body.targets().contains(label)))
                    {
                        self.replaced.extend(results.iter().copied().zip(args.iter().copied()));
                        out.append(&mut body.stmts);
                        continue;
                    }
                }
            }
            out.push(stmt);
        }
        match &mut block.exit {
            Exit::Jump(label, args) => {
                self.rename(args);
                while self.absorb(&mut out, *label, args).is_some() {}
            }
            Exit::Loop(inner) => {
                self.rename(&mut inner.initial);
                self.block(&mut inner.body);
            }
            Exit::Discard => {}
        }
        block.stmts = out;
    }

    /// Removes the last `If` if it too jumps to `label` and both its sides are cheap. `args` then hold for both sides.
    fn absorb(&mut self, stmts: &mut Vec<Stmt>, label: Label, args: &mut [Value]) -> Option<Test> {
        let at = stmts.iter().rposition(|stmt| !matches!(stmt, Stmt::Inst(_)))?;
        let Stmt::If { condition, when, body: Block { stmts: inside, exit: Exit::Jump(target, other) }, span } =
            &stmts[at]
        else {
            return None;
        };
        let differing = args.iter().zip(other).filter(|(a, b)| a != b);
        let can_select = differing.clone().count() <= MAX_SPECULATED
            && differing.clone().all(|(a, _)| self.module.type_of(*a).is_leaf());
        if *target != label || !can_select || !is_cheap(inside) || !is_cheap(&stmts[at + 1..]) {
            return None;
        }
        let condition = *condition;
        let when = *when;
        let span = *span;
        let inside = inside.clone();
        let other = other.clone();
        let after = stmts.split_off(at + 1);
        stmts.pop();
        for (side, runs_when) in [(inside, when), (after, !when)] {
            for mut stmt in side {
                if let Stmt::Inst(Inst { op: Op::Check(_), args, .. }) = &mut stmt {
                    let skipped = self.truth((condition, !runs_when), span, stmts);
                    args[0] = if args[0] == Value::FALSE {
                        skipped
                    } else {
                        self.add(Op::Arith(Arith::Or), &[args[0], skipped], span, stmts)
                    };
                }
                stmts.push(stmt);
            }
        }
        for (arg, other) in args.iter_mut().zip(other).filter(|(arg, other)| **arg != *other) {
            let (yes, no) = if when { (other, *arg) } else { (*arg, other) };
            *arg = match (yes, no) {
                (Value::TRUE, Value::FALSE) => condition,
                (Value::TRUE, _) => self.add(Op::Arith(Arith::Or), &[condition, no], span, stmts),
                (_, Value::FALSE) => self.add(Op::Arith(Arith::And), &[condition, yes], span, stmts),
                _ => self.add(Op::Select, &[condition, yes, no], span, stmts),
            };
        }
        Some((condition, when))
    }

    fn either(&mut self, first: Test, second: Test, span: Span, stmts: &mut Vec<Stmt>) -> Test {
        if !first.1 && !second.1 {
            return (self.add(Op::Arith(Arith::And), &[first.0, second.0], span, stmts), false);
        }
        let args = [self.truth(first, span, stmts), self.truth(second, span, stmts)];
        (self.add(Op::Arith(Arith::Or), &args, span, stmts), true)
    }

    fn truth(&mut self, (condition, when): Test, span: Span, stmts: &mut Vec<Stmt>) -> Value {
        if when { condition } else { self.add(Op::Not, &[condition], span, stmts) }
    }

    fn add(&mut self, op: Op, args: &[Value], span: Span, stmts: &mut Vec<Stmt>) -> Value {
        let ty = args.last().map_or(Type::Scalar(Scalar::Bool), |last| self.module.type_of(*last));
        let result = self.module.add_var(ty);
        stmts.push(Stmt::Inst(Inst::new(Some(result), op, args.to_vec(), span)));
        Value::Var(result)
    }
}
