//! Checks the IR's invariants:
//!
//! - a variable is used only where it is visible;
//! - a jump goes to a label around it, with arguments of that label's types;
//! - a condition is a `bool`, and the operands of arithmetic and of `Select` have the result's type.

use super::*;

struct Verifier<'m> {
    module: &'m Module,
    visible: Vec<bool>,
    labels: Vec<(Label, Vec<Type>)>,
}

/// Returns what is wrong, if anything is.
pub fn verify(module: &Module) -> Result<(), String> {
    let visible = module.vars.iter().map(|var| var.constant.is_some()).collect();
    let mut verifier = Verifier { module, visible, labels: Vec::new() };
    for function in &module.functions {
        verifier.labels = vec![(function.label, function.results.clone())];
        verifier.block(&function.body, &function.params)?;
    }
    Ok(())
}

impl Verifier<'_> {
    fn types(&self, values: &[Value]) -> Result<Vec<Type>, String> {
        let typed = |value: &Value| match value {
            Value::Var(var) if !self.visible[var.0 as usize] => Err(format!("{value} is used out of its scope")),
            _ => Ok(self.module.type_of(*value)),
        };
        values.iter().map(typed).collect()
    }

    fn labelled(&mut self, label: Label, vars: &[Var], body: &Block, params: &[Var]) -> Result<(), String> {
        self.labels.push((label, vars.iter().map(|var| self.module.type_of(Value::Var(*var))).collect()));
        self.block(body, params)?;
        self.labels.pop();
        Ok(())
    }

    fn block(&mut self, block: &Block, params: &[Var]) -> Result<(), String> {
        let mut defined = Vec::new();
        let mut define = |this: &mut Self, vars: &[Var]| {
            vars.iter().for_each(|var| this.visible[var.0 as usize] = true);
            defined.extend_from_slice(vars);
        };
        define(self, params);
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => {
                    self.inst(inst)?;
                    define(self, inst.result.as_slice());
                }
                Stmt::If { condition, body, .. } if self.types(&[*condition])? == [Type::BOOL] => {
                    self.block(body, &[])?
                }
                Stmt::If { condition, .. } => return Err(format!("the condition {condition} is not a bool")),
                Stmt::Scope { label, results, body } => {
                    self.labelled(*label, results, body, &[])?;
                    define(self, results);
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) if !self.labels.contains(&(*label, self.types(args)?)) => {
                return Err(format!("a jump to L{} has no such label, or the wrong arguments", label.0));
            }
            Exit::Loop(inner) => {
                self.types(&inner.initial)?;
                self.labelled(inner.label, &inner.params, &inner.body, &inner.params)?;
            }
            _ => {}
        }
        defined.iter().for_each(|var| self.visible[var.0 as usize] = false);
        Ok(())
    }

    fn inst(&self, inst: &Inst) -> Result<(), String> {
        let types = self.types(&inst.args)?;
        let alike = match inst.op {
            Op::Arith(Arith::Shl | Arith::Shr) => &types[..1],
            Op::Arith(_) | Op::Neg | Op::Not => &types[..],
            Op::Select => &types[1..],
            _ => &[],
        };
        let result = inst.result.map(|var| self.module.type_of(Value::Var(var)));
        if alike.iter().all(|ty| Some(ty) == result.as_ref()) { Ok(()) } else { Err(format!("`{inst}` mixes types")) }
    }
}
