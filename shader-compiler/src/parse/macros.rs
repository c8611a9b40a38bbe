//! The macros of std that a shader can call.

use syn::Token;
use syn::parse::ParseStream;

use super::*;
use crate::MessageKind;
use crate::scalar::Scalar;

/// An argument of a macro, and its text.
pub(super) struct Argument {
    pub value: syn::Expr,
    text: String,
}

impl Parser<'_> {
    pub(super) fn unknown_macro(&self, mac: &syn::Macro) -> Box<Error> {
        let Some(last) = mac.path.segments.last() else { return Error::bug(Span::LIBRARY, "a macro has no name") };
        let name = name_of(&last.ident);
        let message = match &*name {
            "vec" => "a shader has no heap, so it can't use `vec!`; write an array, or pass a buffer".to_owned(),
            "format" | "write" | "writeln" => {
                format!("a shader has no text, so it can't use `{name}!`; use `println!`")
            }
            _ => format!("a shader can't expand the macro `{name}!`; write a `#[shader] fn`, or the code itself"),
        };
        Error::shader(self.span(last.ident.span()), message)
    }

    pub(super) fn macro_expr(&mut self, mac: &syn::Macro) -> Result<Expr> {
        let names: Vec<_> = mac.path.segments.iter().map(|segment| name_of(&segment.ident)).collect();
        let span = mac.path.segments.first().map_or(Span::LIBRARY, |first| self.span(first.ident.span()));
        let name = match &names[..] {
            [name] => name,
            [root, name] if matches!(&**root, "core" | "std") => name,
            _ => return Err(self.unknown_macro(mac)),
        };
        self.findings.macros.push((names.clone(), span));
        let panic = |this: &mut Self, prefix: &str, separator: &str| {
            let arguments = this.arguments(mac)?;
            let prefix = if arguments.is_empty() { prefix.to_owned() } else { format!("{prefix}{separator}") };
            this.report(MessageKind::Panic, [&prefix, ""], Vec::new(), &arguments, span)
        };
        let print = |this: &mut Self, kind, end| {
            let arguments = this.arguments(mac)?;
            this.report(kind, ["", end], Vec::new(), &arguments, span)
        };
        match &**name {
            "panic" if mac.tokens.is_empty() => panic(self, "explicit panic", ""),
            "panic" => panic(self, "", ""),
            "unreachable" => panic(self, "internal error: entered unreachable code", ": "),
            "todo" => panic(self, "not yet implemented", ": "),
            "unimplemented" => panic(self, "not implemented", ": "),
            "print" => print(self, MessageKind::Print, ""),
            "println" => print(self, MessageKind::Print, "\n"),
            "eprint" => print(self, MessageKind::PrintError, ""),
            "eprintln" => print(self, MessageKind::PrintError, "\n"),
            "dbg" => self.dbg(mac, span),
            "matches" => self.matches(mac, span),
            "cfg" => Ok(ExprKind::Literal(Literal::Bool(mac.tokens.to_string() == "true")).at(span)),
            "line" => {
                let line = self.unit.map_or(0, |unit| unit.origin(span.at.line).source);
                Ok(ExprKind::Literal(Literal::Int(line.into(), Some(Scalar::U32))).at(span))
            }
            "compile_error" if self.unit.is_none() => {
                let text = mac.parse_body::<syn::LitStr>().map_err(|error| self.syntax_error(&error))?;
                Ok(ExprKind::Refuse(text.value().into()).at(span))
            }
            name => {
                let assertion = match name.trim_start_matches("debug_") {
                    "assert" => self.assert(mac, span)?,
                    "assert_eq" => self.assert_compare(mac, BinaryOp::Eq, span)?,
                    "assert_ne" => self.assert_compare(mac, BinaryOp::Ne, span)?,
                    _ => return Err(self.unknown_macro(mac)),
                };
                if !name.starts_with("debug_") {
                    return Ok(assertion);
                }
                let enabled = library_call("debug_assertions", Vec::new(), span);
                Ok(ExprKind::If(Box::new(enabled), Box::new(assertion), None).at(span))
            }
        }
    }

    fn arguments(&self, mac: &syn::Macro) -> Result<Vec<Argument>> {
        let parse = |input: ParseStream| {
            let mut arguments = Vec::new();
            while !input.is_empty() {
                let start = input.span();
                let value = input.parse()?;
                let end =
                    if input.is_empty() { mac.delimiter.span().close() } else { input.parse::<Token![,]>()?.span };
                arguments.push(Argument { value, text: text_between(start, end) });
            }
            Ok(arguments)
        };
        mac.parse_body_with(parse).map_err(|error| self.syntax_error(&error))
    }

    fn assert(&mut self, mac: &syn::Macro, span: Span) -> Result<Expr> {
        let arguments = self.arguments(mac)?;
        let [condition, message @ ..] = &arguments[..] else { return Err(Error::rust(span, "expected a condition")) };
        let default = format!("assertion failed: {}", format::escape(&condition.text));
        let prefix = if message.is_empty() { &default } else { "" };
        let holds = self.expr(&condition.value)?;
        Ok(unless(holds, self.report(MessageKind::Panic, [prefix, ""], Vec::new(), message, span)?))
    }

    fn assert_compare(&mut self, mac: &syn::Macro, op: BinaryOp, span: Span) -> Result<Expr> {
        let arguments = self.arguments(mac)?;
        let [left, right, message @ ..] = &arguments[..] else { return Err(Error::rust(span, "expected two values")) };
        let (mut stmts, mut locals) = (Vec::new(), Vec::new());
        for side in [left, right] {
            let value = ExprKind::Borrow(Mutability::Shared, self.boxed(&side.value)?).at(span);
            locals.push(self.hidden_local());
            stmts.push(Stmt::Let {
                pat: bind(locals[locals.len() - 1], span),
                ty: None,
                value: Some(value),
                otherwise: None,
            });
        }
        let side = |index: usize| ExprKind::Deref(Box::new(ExprKind::Local(locals[index]).at(span))).at(span);
        let symbol = if op == BinaryOp::Eq { "==" } else { "!=" };
        let prefix = format!("assertion `left {symbol} right` failed{}", if message.is_empty() { "" } else { ": " });
        let around = [&*prefix, "\n  left: {0:?}\n right: {1:?}"];
        let failure = self.report(MessageKind::Panic, around, vec![side(0), side(1)], message, span)?;
        let holds = ExprKind::Binary(op, Box::new(side(0)), Box::new(side(1))).at(span);
        Ok(ExprKind::Block(stmts, Some(Box::new(unless(holds, failure)))).at(span))
    }

    fn dbg(&mut self, mac: &syn::Macro, span: Span) -> Result<Expr> {
        let place = self.unit.map_or(String::new(), |unit| {
            format!("[{}:{}:{}]", format::escape(&unit.file), unit.origin(span.at.line).source, span.at.column + 1)
        });
        let mut values = Vec::new();
        for argument in self.arguments(mac)? {
            let local = self.hidden_local();
            let value = Some(self.expr(&argument.value)?);
            let text = format!("{place} {} = {{0:#?}}\n", format::escape(&argument.text));
            let print =
                self.report(MessageKind::PrintError, [&text, ""], vec![ExprKind::Local(local).at(span)], &[], span)?;
            let stmts = vec![Stmt::Let { pat: bind(local, span), ty: None, value, otherwise: None }, Stmt::Expr(print)];
            values.push(ExprKind::Block(stmts, Some(Box::new(ExprKind::Local(local).at(span)))).at(span));
        }
        match values.len() {
            0 => self.report(MessageKind::PrintError, [&place, "\n"], Vec::new(), &[], span),
            1 => Ok(values.remove(0)),
            _ => Ok(ExprKind::Tuple(values).at(span)),
        }
    }

    fn matches(&mut self, mac: &syn::Macro, span: Span) -> Result<Expr> {
        let parse = |input: ParseStream| {
            let value: syn::Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pat = syn::Pat::parse_multi_with_leading_vert(input)?;
            let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<syn::Expr>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((value, pat, guard))
        };
        let (value, pat, guard) = mac.parse_body_with(parse).map_err(|error| self.syntax_error(&error))?;
        let value = self.boxed(&value)?;
        let (pat, guard) = self.scoped(|this| (this.refutable(&pat), guard.map(|guard| this.expr(&guard)).transpose()));
        let answer = |answer| ExprKind::Literal(Literal::Bool(answer)).at(span);
        let arms =
            vec![Arm { pat: pat?, guard: guard?, body: answer(true) }, arm(PatKind::Wild.at(span), answer(false))];
        Ok(ExprKind::Match(value, arms).at(span))
    }
}

fn unless(condition: Expr, failure: Expr) -> Expr {
    let span = failure.span;
    ExprKind::If(Box::new(condition), Box::new(unit_value(span)), Some(Box::new(failure))).at(span)
}

/// The source from one token up to another, of one character, on a single line.
fn text_between(start: proc_macro2::Span, end: proc_macro2::Span) -> String {
    let mut text = start.join(end).and_then(|span| span.source_text()).unwrap_or_default();
    text.pop();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
