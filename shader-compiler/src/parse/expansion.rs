//! Calls of `macro_rules!` macros, in each place where one can stand.

use syn::parse::ParseStream;

use super::*;
use crate::map::{Called, SimplePath};
use crate::source::{TokenKind, Tokens};

/// What a macro call comes to.
pub(super) enum Expanded {
    Tokens(Tokens),
    /// One of std's, by its name.
    Standard(Name),
}

impl Parser<'_> {
    /// Where a path starts.
    pub(super) fn root(&self, path: &syn::Path) -> Root {
        let first = path.segments.first().filter(|first| first.ident == "crate");
        match first.and_then(|first| self.token(first.ident.span())).map(|token| &token.kind) {
            Some(TokenKind::DollarCrate(krate)) => Root::Crate(*krate),
            _ if path.leading_colon.is_some() => Root::Global,
            _ => Root::Here,
        }
    }

    pub(super) fn macro_span(&self, mac: &syn::Macro) -> Span {
        mac.path.segments.first().map_or(self.fallback, |first| self.span(first.ident.span()))
    }

    /// The brackets of a macro call with what is in them, unless it is the library's.
    pub(super) fn macro_input(&self, mac: &syn::Macro) -> Option<Token> {
        self.token(mac.delimiter.span().open()).cloned()
    }

    pub(super) fn expand(&mut self, mac: &syn::Macro) -> Result<Expanded> {
        let root = self.root(&mac.path);
        let span = self.macro_span(mac);
        let names = mac.path.segments.iter().skip(usize::from(matches!(root, Root::Crate(_))));
        let path = SimplePath { root, segments: names.map(|segment| name_of(&segment.ident)).collect() };
        let name = path.segments.last().cloned().unwrap_or_default();
        let Some((scope, input)) = self.scope.zip(self.macro_input(mac)) else { return Ok(Expanded::Standard(name)) };
        let at = (scope, self.macros);
        match self.map.call_macro(&path, &input, span, at, self.calls) {
            Called::Expanded(tokens) => Ok(Expanded::Tokens(tokens)),
            Called::Standard(name) if &*name == "include" => {
                let (_, tokens) = self.map.include(&input, at, self.calls).map_err(|why| Error::shader(span, why))?;
                Ok(Expanded::Tokens(tokens))
            }
            Called::Standard(name) => Ok(Expanded::Standard(name)),
            Called::Failed(why) => Err(Error::shader(span, format!("{why}; write a function, or the code itself"))),
            Called::NotFound => Err(Error::rust(span, macros::lacks(&name))),
        }
    }

    /// Parses an expansion with syn, and goes on with the result.
    pub(super) fn in_expansion<S, T>(
        &mut self,
        tokens: &[Token],
        syntax: fn(ParseStream) -> syn::Result<S>,
        parse: impl FnOnce(&mut Self, &S) -> Result<T>,
    ) -> Result<T> {
        let syntax = self.with_syn(tokens, syntax)?;
        self.calls += 1;
        let parsed = parse(self, &syntax);
        self.calls -= 1;
        parsed
    }

    /// Expands a macro in the place of a type or a pattern, where none of std's can stand.
    pub(super) fn expand_as<S, T>(
        &mut self,
        mac: &syn::Macro,
        syntax: fn(ParseStream) -> syn::Result<S>,
        parse: impl FnOnce(&mut Self, &S) -> Result<T>,
    ) -> Result<T> {
        match self.expand(mac)? {
            Expanded::Tokens(tokens) => self.in_expansion(&tokens, syntax, parse),
            Expanded::Standard(name) => Err(Error::shader(self.macro_span(mac), macros::lacks(&name))),
        }
    }

    pub(super) fn macro_expr(&mut self, mac: &syn::Macro) -> Result<Expr> {
        let expression = |input: ParseStream| {
            let value = input.parse()?;
            input.parse::<Option<syn::Token![;]>>().map(|_| value)
        };
        match self.expand(mac)? {
            Expanded::Tokens(tokens) => self.in_expansion(&tokens, expression, Self::expr),
            Expanded::Standard(name) => self.standard_macro(&name, mac),
        }
    }

    /// Takes note of a `macro_rules!` among statements.
    pub(super) fn define_macro(&mut self, mac: &syn::Macro) {
        let Some((scope, body)) = self.scope.zip(self.macro_input(mac)) else { return };
        if let Some(after) = body.any_group().and_then(|body| self.map.macros_after(body, scope)) {
            self.macros = after;
            self.body.visible.extend(self.map.last_macro(after).map(Visible::Macro));
        }
    }
}
