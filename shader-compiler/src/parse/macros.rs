//! The macros of std that a shader can call.

use shader_ir::{MessageKind, Scalar};
use syn::Token;
use syn::parse::ParseStream;
use syn::punctuated::{Pair, Punctuated};

use super::*;
use crate::source::{Tokens, text_of};

/// An argument of a macro.
pub(super) struct Argument {
    pub value: syn::Expr,
    /// It as it is written. In the library, that is left out.
    tokens: Vec<crate::source::Token>,
}

/// What to say of a macro that a shader doesn't have.
pub(super) fn lacks(name: &str) -> String {
    match name {
        "vec" => "a shader has no heap, so it can't use `vec!`; write an array, or pass a buffer".to_owned(),
        "format" | "write" | "writeln" => format!("a shader has no text, so it can't use `{name}!`; use `println!`"),
        _ => format!("a shader can't expand the macro `{name}!`; write a function, or the code itself"),
    }
}

impl Parser<'_> {
    pub(super) fn standard_macro(&mut self, name: &str, mac: &syn::Macro) -> Result<Expr> {
        let span = self.macro_span(mac);
        let literal = |literal| Ok(ExprKind::Literal(literal).at(span));
        let panic = |this: &mut Self, prefix: &str, separator: &str| {
            let arguments = this.arguments(mac)?;
            let prefix = if arguments.is_empty() { prefix.to_owned() } else { format!("{prefix}{separator}") };
            this.report(MessageKind::Panic, [&prefix, ""], Vec::new(), &arguments, span)
        };
        let print = |this: &mut Self, kind, end| {
            let arguments = this.arguments(mac)?;
            this.report(kind, ["", end], Vec::new(), &arguments, span)
        };
        match name {
            "panic" if self.input(mac).is_empty() && mac.tokens.is_empty() => panic(self, "explicit panic", ""),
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
            "cfg" if let Some(scope) = self.scope => {
                let holds = self.map.holds(self.map.crate_of(scope), &self.input(mac));
                literal(Literal::Bool(holds.map_err(|why| Error::shader(span, why))?))
            }
            // A dependency then takes its portable path.
            "is_x86_feature_detected" if self.scope.is_some_and(|it| self.map.crate_of(it) != Map::OWN) => {
                literal(Literal::Bool(false))
            }
            "line" | "column" if let Some((_, line, column)) = self.map.sources.locate(span) => {
                literal(Literal::Int(if name == "line" { line } else { column }.into(), Some(Scalar::U32)))
            }
            "concat" | "stringify" | "file" | "module_path" | "env"
                if let Some(scope) = self.scope
                    && let Some(text) =
                        self.map.standard_text(name, &self.input(mac), span, (scope, self.macros), self.calls) =>
            {
                literal(Literal::Str(text.into()))
            }
            "compile_error" if self.scope.is_none() => {
                let text = mac.parse_body::<syn::LitStr>().map_err(|error| self.syntax_error(&error))?;
                Ok(ExprKind::Refuse(text.value().into()).at(span))
            }
            name => {
                let assertion = match name.trim_start_matches("debug_") {
                    "assert" => self.assert(mac, span)?,
                    "assert_eq" => self.assert_compare(mac, BinaryOp::Eq, span)?,
                    "assert_ne" => self.assert_compare(mac, BinaryOp::Ne, span)?,
                    _ => return Err(Error::shader(span, lacks(name))),
                };
                if !name.starts_with("debug_") {
                    return Ok(assertion);
                }
                let enabled = library_call("debug_assertions", Vec::new(), span);
                Ok(ExprKind::If(Box::new(enabled), Box::new(assertion), None).at(span))
            }
        }
    }

    /// The arguments of a call, unless it is the library's.
    fn input(&self, mac: &syn::Macro) -> Tokens {
        self.macro_input(mac).and_then(|input| Some(input.any_group()?.tokens().clone())).unwrap_or_default()
    }

    fn parse_input<T>(&mut self, mac: &syn::Macro, parse: impl FnOnce(ParseStream) -> syn::Result<T>) -> Result<T> {
        match self.scope {
            Some(_) => self.with_syn(&self.input(mac), parse),
            None => mac.parse_body_with(parse).map_err(|error| self.syntax_error(&error)),
        }
    }

    fn arguments(&mut self, mac: &syn::Macro) -> Result<Vec<Argument>> {
        let list = self.parse_input(mac, Punctuated::<syn::Expr, Token![,]>::parse_terminated)?;
        let input = self.input(mac);
        let mut rest = &input[..];
        let argument = |pair: Pair<syn::Expr, Token![,]>| {
            let comma = pair.punct().map(|comma| self.span(comma.span));
            let len = rest.iter().position(|token| token.is_punct(',') && Some(token.span) == comma);
            let tokens = rest[..len.unwrap_or(rest.len())].to_vec();
            rest = len.map_or(&[], |len| &rest[len + 1..]);
            Argument { value: pair.into_value(), tokens }
        };
        Ok(list.into_pairs().map(argument).collect())
    }

    /// The string that an argument is, or that its macros give.
    pub(super) fn text(&mut self, argument: &Argument) -> Option<String> {
        match &argument.value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
            _ => self.map.text(&argument.tokens, (self.scope?, self.macros), self.calls),
        }
    }

    fn assert(&mut self, mac: &syn::Macro, span: Span) -> Result<Expr> {
        let arguments = self.arguments(mac)?;
        let [condition, message @ ..] = &arguments[..] else { return Err(Error::rust(span, "expected a condition")) };
        let default = format!("assertion failed: {}", format::escape(&text_of(&condition.tokens)));
        let prefix = if message.is_empty() { &default } else { "" };
        let holds = self.expr(&condition.value)?;
        Ok(unless(holds, self.report(MessageKind::Panic, [prefix, ""], Vec::new(), message, span)?))
    }

    fn assert_compare(&mut self, mac: &syn::Macro, op: BinaryOp, span: Span) -> Result<Expr> {
        let arguments = self.arguments(mac)?;
        let [left, right, message @ ..] = &arguments[..] else { return Err(Error::rust(span, "expected two values")) };
        let mut stmts = Vec::new();
        let mut locals = Vec::new();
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
        let place = self.map.sources.locate(span);
        let place =
            place.map_or(String::new(), |(file, line, column)| format!("[{}:{line}:{column}]", format::escape(file)));
        let mut values = Vec::new();
        for argument in self.arguments(mac)? {
            let local = self.hidden_local();
            let value = Some(self.expr(&argument.value)?);
            let text = format!("{place} {} = {{0:#?}}\n", format::escape(&text_of(&argument.tokens)));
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
        let (value, pat, guard) = self.parse_input(mac, parse)?;
        let value = self.boxed(&value)?;
        let (pat, guard) = self.scoped(|this| (this.pattern(&pat), guard.map(|guard| this.expr(&guard)).transpose()));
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
