//! Hands our tokens to syn, with `cfg` settled, and finds them again from the spans in what syn returns.
//!
//! A span of proc-macro2 has only a line and a column. So each token gets a line of its own in a long, empty text,
//! and that line's number is its index among the parser's tokens.

use std::cell::RefCell;

use proc_macro2::{Delimiter as SynDelimiter, Group, Ident, Literal, Punct, Spacing, TokenStream, TokenTree};

use super::*;
use crate::diagnostic::FileId;
use crate::map::skim;
use crate::source::*;

/// How deep brackets may nest.
const MAX_NESTING: usize = 500;

/// A span that syn makes up is on line 1.
const FIRST_LINE: usize = 2;

/// The name that syn sees for `$crate`.
const DOLLAR_CRATE: &str = "crate";

/// The span from the start of one token's line to the end of another's.
fn lines(first: usize, last: usize) -> proc_macro2::Span {
    thread_local!(static TEXT: RefCell<Option<Literal>> = const { RefCell::new(None) });
    let range = FIRST_LINE + first..FIRST_LINE + last + 1;
    TEXT.with_borrow_mut(|text| {
        text.as_ref().and_then(|text| text.subspan(range.clone())).unwrap_or_else(|| {
            let longer = format!("\"{}\"", "\n".repeat(4096 + 2 * range.end)).parse().expect("it is a string");
            text.insert(longer).subspan(range).expect("the text is long enough")
        })
    })
}

/// The library's text as syn takes it. It needs no spans and no `cfg`, and our lexer is faster than proc-macro2's.
pub(super) fn library_stream(text: &str) -> TokenStream {
    fn stream(tokens: &[Token]) -> TokenStream {
        tokens.iter().map(tree).collect()
    }
    fn tree(token: &Token) -> TokenTree {
        match &token.kind {
            TokenKind::Ident(name) => ident(name, proc_macro2::Span::call_site()).into(),
            TokenKind::Literal(text) => text.parse::<Literal>().expect("the library is Rust").into(),
            TokenKind::Punct(character, is_joint) => punct(*character, *is_joint).into(),
            TokenKind::Group(group) => Group::new(syn_delimiter(group.delimiter), stream(group.tokens())).into(),
            TokenKind::DollarCrate(_) => unreachable!("only a macro's expansion has `$crate`"),
        }
    }
    stream(&lex(&text.into(), FileId::LIBRARY))
}

fn ident(name: &str, span: proc_macro2::Span) -> Ident {
    match name.as_bytes() {
        [b'r', b'#', ..] => Ident::new_raw(&name[2..], span),
        // These are names in older editions, and nothing that a shader can have in later ones.
        b"gen" | b"try" => Ident::new_raw(name, span),
        _ => Ident::new(name, span),
    }
}

fn punct(character: char, is_joint: bool) -> Punct {
    Punct::new(character, if is_joint { Spacing::Joint } else { Spacing::Alone })
}

fn syn_delimiter(delimiter: Delimiter) -> SynDelimiter {
    match delimiter {
        Delimiter::Parenthesis => SynDelimiter::Parenthesis,
        Delimiter::Bracket => SynDelimiter::Bracket,
        Delimiter::Brace => SynDelimiter::Brace,
        Delimiter::Invisible(_) => SynDelimiter::None,
    }
}

/// Whether the last tokens are the `name!` of a macro call, or `macro_rules! name`.
fn opens_macro(before: &[Token]) -> bool {
    let is_name = |token: &Token| {
        token.word().is_some_and(|it| !matches!(it, "if" | "while" | "match" | "return" | "break" | "in" | "mut"))
    };
    match before {
        [.., quote, _, _] if quote.is_punct('\'') => false,
        [.., rules, bang, _] if rules.is("macro_rules") && bang.is_punct('!') => true,
        [.., name, bang] => bang.is_punct('!') && is_name(name),
        _ => false,
    }
}

fn is_operator(token: Option<&Token>) -> bool {
    matches!(token, Some(Token { kind: TokenKind::Punct(character, _), .. }) if !matches!(character, ';' | ',' | '#' | '\''))
}

impl Parser<'_> {
    /// The token that a span of syn's starts at. The library has none.
    pub(super) fn token(&self, span: proc_macro2::Span) -> Option<&Token> {
        self.scope.and_then(|_| self.tokens.get(span.start().line.checked_sub(FIRST_LINE)?))
    }

    pub(super) fn span(&self, span: proc_macro2::Span) -> Span {
        self.token(span).map_or(self.fallback, |token| token.span)
    }

    /// Parses tokens with syn.
    pub(super) fn with_syn<P: syn::parse::Parser>(&mut self, tokens: &[Token], parser: P) -> Result<P::Output> {
        let stream = self.stream(tokens, 0)?;
        parser.parse2(stream).map_err(|error| self.syntax_error(&error))
    }

    pub(super) fn stream(&mut self, tokens: &[Token], depth: usize) -> Result<TokenStream> {
        let mut out = Vec::with_capacity(tokens.len());
        self.convert(tokens, depth, &mut out)?;
        Ok(out.into_iter().collect())
    }

    fn convert(&mut self, tokens: &[Token], depth: usize, out: &mut Vec<TokenTree>) -> Result<()> {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if token.is_punct('#') {
                let (brackets, rest) = skim::attributes(skim::attributes(&tokens[at..], true).1, false);
                if rest.len() < tokens.len() - at {
                    self.convert_attributes(token, &brackets, depth, out)?;
                    at = tokens.len() - rest.len();
                    continue;
                }
            }
            match (token.any_group(), token.fragment()) {
                // At the start of a statement, syn would end such an expression at its braces.
                (_, Some((Fragment::Expr, inside)))
                    if inside.last().is_some_and(Token::is_braces) && is_operator(tokens.get(at + 1)) =>
                {
                    out.push(self.group(token, Delimiter::Parenthesis, inside, depth)?)
                }
                (_, Some((fragment, inside))) => self.convert_fragment(token, fragment, inside, depth, out)?,
                // A macro's arguments are looked at only when it is expanded.
                (Some(group), _) if opens_macro(&tokens[..at]) => {
                    out.push(self.group(token, group.delimiter, &[], depth)?)
                }
                (Some(group), _) => out.push(self.group(token, group.delimiter, group.tokens(), depth)?),
                (None, _) => out.push(self.leaf(token)?),
            }
            at += 1;
        }
        Ok(())
    }

    fn next_span(&mut self, token: &Token) -> proc_macro2::Span {
        self.tokens.push(token.clone());
        lines(self.tokens.len() - 1, self.tokens.len() - 1)
    }

    fn leaf(&mut self, token: &Token) -> Result<TokenTree> {
        let span = self.next_span(token);
        let mut tree: TokenTree = match &token.kind {
            TokenKind::Ident(name) => ident(name, span).into(),
            TokenKind::DollarCrate(_) => Ident::new(DOLLAR_CRATE, span).into(),
            TokenKind::Literal(text) => text.parse::<Literal>().map_err(|error| Error::rust(token.span, error))?.into(),
            TokenKind::Punct(character, _) if "\\`".contains(*character) || character.is_control() => {
                return Err(Error::rust(token.span, "this character is not Rust"));
            }
            TokenKind::Punct(character, is_joint) => punct(*character, *is_joint).into(),
            TokenKind::Group(_) => return Err(Error::bug(token.span, "a group is taken for a single token")),
        };
        tree.set_span(span);
        Ok(tree)
    }

    fn group(&mut self, token: &Token, delimiter: Delimiter, inside: &[Token], depth: usize) -> Result<TokenTree> {
        if depth == MAX_NESTING {
            let message = format!("brackets nest more than {MAX_NESTING} deep here; move the inner part to a function");
            return Err(Error::shader(token.span, message));
        }
        let first = self.tokens.len();
        self.tokens.push(token.clone());
        let mut group = Group::new(syn_delimiter(delimiter), self.stream(inside, depth + 1)?);
        group.set_span(lines(first, first));
        Ok(group.into())
    }

    /// What a macro's variable held stays in one piece only where opening it could change its meaning.
    fn convert_fragment(
        &mut self,
        token: &Token,
        fragment: Fragment,
        inside: &[Token],
        depth: usize,
        out: &mut Vec<TokenTree>,
    ) -> Result<()> {
        let is_path = skim::path(inside).is_some_and(|(_, rest)| rest.is_empty());
        let is_rest = inside.last().is_some_and(|last| last.is_punct('.'));
        let delimiter = match fragment {
            _ if inside.len() < 2 || is_path => None,
            Fragment::Expr | Fragment::Literal | Fragment::Ty | Fragment::Path => Some(Delimiter::Invisible(fragment)),
            Fragment::Pat | Fragment::PatParam
                if inside.iter().any(|it| it.is_punct('|') || it.is_punct('.')) && !is_rest =>
            {
                Some(Delimiter::Parenthesis)
            }
            _ => None,
        };
        match delimiter {
            Some(delimiter) => out.push(self.group(token, delimiter, inside, depth)?),
            None => self.convert(inside, depth, out)?,
        }
        Ok(())
    }

    /// Leaves `#[cfg(false)]` if a `cfg` fails, and otherwise the attributes that a shader reads.
    fn convert_attributes(
        &mut self,
        hash: &Token,
        brackets: &[&Token],
        depth: usize,
        out: &mut Vec<TokenTree>,
    ) -> Result<()> {
        let krate = self.map.crate_of(self.scope.expect("the library is parsed from text"));
        match self.map.settled(krate, brackets).map_err(|why| Error::shader(hash.span, why))? {
            Some(attributes) => self.add_attributes(hash.span, &attributes, depth, out)?,
            None => out.extend("#[cfg(false)]".parse::<TokenStream>().expect("it is an attribute")),
        }
        Ok(())
    }

    pub(super) fn add_attributes(
        &mut self,
        span: Span,
        attributes: &[crate::map::Attribute],
        depth: usize,
        out: &mut Vec<TokenTree>,
    ) -> Result<()> {
        let hash = Token { kind: TokenKind::Punct('#', false), span };
        for attribute in attributes.iter().filter(|attribute| attribute::is_read(attribute)) {
            out.extend([self.leaf(&hash)?, self.group(&hash, Delimiter::Bracket, &attribute.tokens, depth)?]);
        }
        Ok(())
    }
}
