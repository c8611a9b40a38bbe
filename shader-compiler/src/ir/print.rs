//! The IR as text, for error reports and for reading what a pass did.

use std::fmt::{self, Display, Formatter};

use super::*;

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Var(var) => write!(f, "v{}", var.0),
            Self::Const(Scalar::F32, bits) => write!(f, "{:?}f32", f32::from_bits(bits as u32)),
            Self::Const(Scalar::F64, bits) => write!(f, "{:?}f64", f64::from_bits(bits)),
            Self::Const(scalar, bits) => write!(f, "{}{scalar}", scalar.value_of(bits)),
        }
    }
}

fn values(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

fn vars(vars: &[Var]) -> String {
    values(&vars.iter().copied().map(Value::Var).collect::<Vec<_>>())
}

impl Display for Inst {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(result) = self.result {
            write!(f, "v{} = ", result.0)?;
        }
        write!(f, "{:?}({})", self.op, values(&self.args))
    }
}

fn block(f: &mut Formatter<'_>, body: &Block, depth: usize) -> fmt::Result {
    let indent = "  ".repeat(depth);
    for stmt in &body.stmts {
        match stmt {
            Stmt::Inst(inst) => writeln!(f, "{indent}{inst}")?,
            Stmt::If { condition, when, body, .. } => {
                writeln!(f, "{indent}{} {condition}:", if *when { "if" } else { "unless" })?;
                block(f, body, depth + 1)?;
            }
            Stmt::Scope { label, results, body } => {
                writeln!(f, "{indent}scope L{}({}):", label.0, vars(results))?;
                block(f, body, depth + 1)?;
            }
        }
    }
    match &body.exit {
        Exit::Jump(label, args) => writeln!(f, "{indent}jump L{}({})", label.0, values(args)),
        Exit::Discard => writeln!(f, "{indent}discard"),
        Exit::Loop(inner) => {
            writeln!(f, "{indent}loop L{}({}) from ({}):", inner.label.0, vars(&inner.params), values(&inner.initial))?;
            block(f, &inner.body, depth + 1)
        }
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.functions.iter().try_for_each(|function| {
            writeln!(f, "fn {}({}) -> L{}:", function.name, vars(&function.params), function.label.0)?;
            block(f, &function.body, 1)
        })
    }
}
