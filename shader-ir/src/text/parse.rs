//! Reads the text form.

use std::rc::Rc;
use std::str::FromStr;

use super::ops;
use crate::*;

/// More than a module may have, so that a slip in a test asks for no great memory.
const MAX_VARS: u32 = 1 << 24;

pub(super) struct Parser<'t> {
    /// Each with its line, from the last to the next.
    tokens: Vec<(&'t str, usize)>,
    line: usize,
    pub module: Module,
}

pub(super) type Result<T> = std::result::Result<T, String>;

/// The error names a line. The module is not verified.
pub fn parse(text: &str) -> Result<Module> {
    let mut tokens: Vec<_> =
        text.lines().zip(1..).flat_map(|(line, number)| words(line).map(move |it| (it, number))).collect();
    tokens.reverse();
    // A constant is a variable too, and comes after those that the text names.
    let vars = tokens.iter().filter_map(|(token, _)| numbered(token, 'v')).max().map_or(0, |last| last + 1);
    let labels = tokens.iter().filter_map(|(token, _)| numbered(token, 'L')).max().unwrap_or(0);
    let vars = vec![VarInfo { ty: Type::unit(), constant: None }; vars as usize];
    let mut parser = Parser { tokens, line: 1, module: Module { vars, labels, ..Module::default() } };
    while !parser.tokens.is_empty() {
        parser.item().map_err(|error| format!("line {}: {error}", parser.line))?;
    }
    Ok(parser.module)
}

/// The tokens of a line, up to its `//`.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let is_in_word = |character: char| character.is_alphanumeric() || "_.-+>".contains(character);
        let len = match line.chars().next().filter(|_| !line.starts_with("//"))? {
            '"' => line[1..].find('"').map_or(line.len(), |end| end + 2),
            first if is_in_word(first) => line.find(|it| !is_in_word(it)).unwrap_or(line.len()),
            first => first.len_utf8(),
        };
        let word;
        (word, line) = line.split_at(len);
        Some(word)
    })
}

fn numbered(token: &str, prefix: char) -> Option<u32> {
    token.strip_prefix(prefix)?.parse().ok().filter(|number| *number < MAX_VARS)
}

fn scalar_constant(token: &str) -> Option<Value> {
    if let Ok(value) = token.parse() {
        return Some(Value::bool(value));
    }
    let (number, scalar) = token.rsplit_once('_')?;
    Some(match (scalar_named(scalar)?, number.strip_prefix("0x")) {
        (scalar, Some(bits)) => Value::Const(scalar, u64::from_str_radix(bits, 16).ok()?),
        (Scalar::F32, _) => Value::Const(Scalar::F32, number.parse::<f32>().ok()?.to_bits().into()),
        (Scalar::F64, _) => Value::Const(Scalar::F64, number.parse::<f64>().ok()?.to_bits()),
        (scalar, _) => Value::int(scalar, number.parse().ok().filter(|_| scalar.is_int())?),
    })
}

impl<'t> Parser<'t> {
    pub fn peek(&self) -> Option<&'t str> {
        self.tokens.last().map(|(token, _)| *token)
    }

    /// Takes the next token, which `read` must accept.
    pub fn take<T>(&mut self, what: &str, read: impl FnOnce(&'t str) -> Option<T>) -> Result<T> {
        let token;
        (token, self.line) = self.tokens.pop().ok_or_else(|| format!("expected {what}, and the text ends"))?;
        read(token).ok_or_else(|| format!("expected {what}, found `{token}`"))
    }

    pub fn expect(&mut self, wanted: &str) -> Result<()> {
        self.take(&format!("`{wanted}`"), |token| (token == wanted).then_some(()))
    }

    pub fn eat(&mut self, wanted: &str) -> bool {
        self.peek() == Some(wanted) && self.expect(wanted).is_ok()
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        self.take("a number", |token| token.parse().ok())
    }

    pub fn string(&mut self) -> Result<&'t str> {
        self.take("a string", |token| token.strip_prefix('"')?.strip_suffix('"'))
    }

    fn label(&mut self) -> Result<Label> {
        self.take("a label", |token| numbered(token, 'L').map(Label))
    }

    fn list<T>(&mut self, [open, close]: [&str; 2], item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn in_parentheses<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.list(["(", ")"], item)
    }

    pub fn ty(&mut self) -> Result<Type> {
        if self.peek() == Some("(") {
            return Ok(Type::Struct(self.in_parentheses(Self::ty)?.into()));
        }
        if self.eat("[") {
            let element = self.ty()?;
            self.expect(";")?;
            let len = self.number()?;
            return self.expect("]").map(|()| Type::Array(Rc::new(element), len));
        }
        self.take("a type", |token| match token.split_once('x') {
            _ if let Some(matrix) = MatrixType::named(token) => Some(Type::Scalar(Scalar::Matrix(matrix))),
            Some((lane, len)) => Some(Type::Vector(Scalar::named(lane)?, len.parse().ok()?)),
            None => Scalar::named(token).map(Type::Scalar),
        })
    }

    fn declaration(&mut self) -> Result<Var> {
        let number = self.take("a variable", |token| numbered(token, 'v'))?;
        self.expect(":")?;
        self.module.vars[number as usize].ty = self.ty()?;
        Ok(Var(number))
    }

    pub fn value(&mut self) -> Result<Value> {
        if self.eat("const") {
            let ty = self.ty()?;
            let parts = self.list(["{", "}"], Self::value)?;
            return Ok(self.module.add_constant(ty, parts.into()));
        }
        self.take("a value", |token| {
            numbered(token, 'v').map(|it| Value::Var(Var(it))).or_else(|| scalar_constant(token))
        })
    }

    fn item(&mut self) -> Result<()> {
        match self.take("an item", Some)? {
            "stage" => self.stage(),
            "memory" => self.memory(),
            "param" => self.param(),
            "input" => self.port(interface::Direction::In),
            "output" => self.port(interface::Direction::Out),
            "message" => self.message(),
            "site" => {
                self.expect(&self.module.calls.len().to_string())?;
                self.expect("=")?;
                let callee = self.string()?.into();
                self.module.add_call(Call { callee, span: Span::LIBRARY, caller: Caller::Host });
                Ok(())
            }
            "fn" => self.function(),
            other => Err(format!("expected an item, found `{other}`")),
        }
    }

    fn message(&mut self) -> Result<()> {
        self.expect(&self.module.messages.len().to_string())?;
        self.expect("=")?;
        let kind = self.take("`panic`, `print` or `eprint`", |token| match token {
            "panic" => Some(MessageKind::Panic),
            "print" => Some(MessageKind::Print),
            "eprint" => Some(MessageKind::PrintError),
            _ => None,
        })?;
        let format = Rc::new(Format { kind, text: self.string()?.into(), slots: Vec::new() });
        let message =
            Message { format, arguments: Rc::new([]), span: Span::LIBRARY, caller: Caller::Host, parameter: None };
        self.module.messages.push(message);
        Ok(())
    }

    fn function(&mut self) -> Result<()> {
        let name = self.string()?.into();
        let params = self.in_parentheses(Self::declaration)?;
        self.expect("->")?;
        let label = self.label()?;
        let results = self.in_parentheses(Self::ty)?;
        let body = self.block()?;
        self.module.functions.push(Function { name, params, label, results, body });
        Ok(())
    }

    fn block(&mut self) -> Result<Block> {
        self.expect("{")?;
        let mut stmts = Vec::new();
        let exit = loop {
            if self.eat("jump") {
                break Exit::Jump(self.label()?, self.in_parentheses(Self::value)?);
            } else if self.eat("discard") {
                break Exit::Discard;
            } else if self.eat("loop") {
                break Exit::Loop(Box::new(self.a_loop()?));
            }
            stmts.push(self.stmt()?);
        };
        self.expect("}").map(|()| Block { stmts, exit })
    }

    fn a_loop(&mut self) -> Result<Loop> {
        let label = self.label()?;
        let params = self.in_parentheses(Self::declaration)?;
        self.expect("from")?;
        let initial = self.in_parentheses(Self::value)?;
        let trips = self.eat("trips").then(|| self.number()).transpose()?;
        Ok(Loop { label, params, initial, trips, body: self.block()? })
    }

    fn stmt(&mut self) -> Result<Stmt> {
        let when = self.eat("if");
        if when || self.eat("unless") {
            return Ok(Stmt::If { condition: self.value()?, when, body: self.block()?, span: Span::LIBRARY });
        }
        if self.eat("scope") {
            let label = self.label()?;
            return Ok(Stmt::Scope { label, results: self.in_parentheses(Self::declaration)?, body: self.block()? });
        }
        let has_result = self.peek().is_some_and(|token| numbered(token, 'v').is_some());
        let result = has_result.then(|| self.declaration()).transpose()?;
        if has_result {
            self.expect("=")?;
        }
        let op = self.take("an operation", ops::named)?;
        Ok(Stmt::Inst(Inst::new(result, op, self.in_parentheses(Self::value)?, Span::LIBRARY)))
    }
}

fn scalar_named(name: &str) -> Option<Scalar> {
    Scalar::named(name).or_else(|| MatrixType::named(name).map(Scalar::Matrix))
}
