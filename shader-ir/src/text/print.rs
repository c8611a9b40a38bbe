//! Writes the text form.

use std::fmt::{self, Display, Formatter};

use crate::*;

fn list<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Vector(lane, len) => write!(f, "{lane}x{len}"),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Struct(fields) => write!(f, "({})", list(fields.iter(), Self::to_string)),
            Self::Pointer => write!(f, "pointer"),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Var(var) => write!(f, "v{}", var.0),
            Self::Const(Scalar::Bool, bits) => write!(f, "{}", bits != 0),
            Self::Const(Scalar::F32, bits) if f32::from_bits(bits as u32).is_finite() => {
                write!(f, "{:?}_f32", f32::from_bits(bits as u32))
            }
            Self::Const(Scalar::F64, bits) if f64::from_bits(bits).is_finite() => {
                write!(f, "{:?}_f64", f64::from_bits(bits))
            }
            Self::Const(scalar, bits) if scalar.is_float() => write!(f, "{bits:#x}_{scalar}"),
            Self::Const(scalar, bits) => write!(f, "{}_{scalar}", scalar.value_of(bits)),
        }
    }
}

impl Module {
    /// One instruction as text.
    pub fn display(&self, inst: &Inst) -> String {
        let result = inst.result.map_or(String::new(), |var| format!("{} = ", self.declaration(&var)));
        format!("{result}{}({})", inst.op, self.operands(&inst.args))
    }

    fn declaration(&self, var: &Var) -> String {
        format!("v{}: {}", var.0, self.type_of(Value::Var(*var)))
    }

    pub(super) fn operand(&self, value: &Value) -> String {
        match self.constant_parts(*value) {
            Some(parts) => format!("const {} {{{}}}", self.type_of(*value), self.operands(parts)),
            None => value.to_string(),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        list(values, |value| self.operand(value))
    }

    /// Writes a block's statements and its closing brace, for a header that is so deep.
    fn write_block(&self, f: &mut Formatter<'_>, block: &Block, depth: usize) -> fmt::Result {
        let (outer, indent) = ("    ".repeat(depth), "    ".repeat(depth + 1));
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => writeln!(f, "{indent}{}", self.display(inst))?,
                Stmt::If { condition, when, body, span: _ } => {
                    writeln!(f, "{indent}{} {condition} {{", if *when { "if" } else { "unless" })?;
                    self.write_block(f, body, depth + 1)?;
                }
                Stmt::Scope { label, results, body } => {
                    writeln!(f, "{indent}scope L{}({}) {{", label.0, list(results, |var| self.declaration(var)))?;
                    self.write_block(f, body, depth + 1)?;
                }
            }
        }
        match &block.exit {
            Exit::Jump(label, args) => writeln!(f, "{indent}jump L{}({})", label.0, self.operands(args))?,
            Exit::Discard => writeln!(f, "{indent}discard")?,
            Exit::Loop(a_loop) => {
                let Loop { label, params, initial, trips, body } = &**a_loop;
                let params = list(params, |var| self.declaration(var));
                let initial = self.operands(initial);
                let trips = trips.map_or(String::new(), |trips| format!(" trips {trips}"));
                writeln!(f, "{indent}loop L{}({params}) from ({initial}){trips} {{", label.0)?;
                self.write_block(f, body, depth + 1)?;
            }
        }
        writeln!(f, "{outer}}}")
    }
}

/// Text stays on its line, and inside its quotes.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace(char::is_control, " "))
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_interface(f)?;
        for (index, message) in self.messages.iter().enumerate() {
            let kind = match message.format.kind {
                MessageKind::Panic => "panic",
                MessageKind::Print => "print",
                MessageKind::PrintError => "eprint",
            };
            writeln!(f, "message {index} = {kind} {}", quoted(&message.format.text))?;
        }
        for (index, call) in self.calls.iter().enumerate() {
            writeln!(f, "site {index} = {}", quoted(&call.callee))?;
        }
        self.functions.iter().try_for_each(|Function { name, params, label, results, body }| {
            let params = list(params, |var| self.declaration(var));
            let results = list(results, Type::to_string);
            writeln!(f, "fn {}({params}) -> L{}({results}) {{", quoted(name), label.0)?;
            self.write_block(f, body, 0)
        })
    }
}
