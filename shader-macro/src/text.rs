//! Turns tokens into the text that the compiler reads. Each token keeps its column, and each line notes its origin.

use proc_macro::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use shader_compiler::{Line, Position};

use crate::item::{Attribute, flattened};
use crate::tokens::*;

/// How deep brackets may nest.
const MAX_DEPTH: usize = 500;

#[derive(Default)]
pub struct Text {
    pub text: String,
    pub lines: Vec<Line>,
    spans: Vec<(Position, Span)>,
    /// The `cfg` predicates, each once.
    pub predicates: Vec<TokenStream>,
    /// Which of them hold. Those past its end are taken to.
    settled: Vec<bool>,
    /// Each `$crate`. The text has `crate::__crate0` for the first.
    pub crates: Vec<Ident>,
    pub too_deep: Option<Span>,
    column: usize,
    /// How the next token may follow the last.
    glue: Glue,
    depth: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Glue {
    #[default]
    Free,
    /// At once, as one operator or lifetime.
    Joint,
    /// Not at once, if it is punctuation too.
    Punct,
    Word,
}

/// The number of a span's hygiene context, which only its `Debug` shows.
pub fn context(span: Span) -> u32 {
    let text = format!("{span:?}");
    text.strip_prefix('#').and_then(|rest| rest.split(' ').next()?.parse().ok()).unwrap_or(0)
}

impl Text {
    pub fn new(tokens: TokenStream, settled: &[bool]) -> Self {
        let mut text = Self { settled: settled.to_vec(), ..Self::default() };
        text.tokens(&opened(tokens));
        text
    }

    /// The token at or before a position.
    pub fn span(&self, at: Position) -> Span {
        let after = self.spans.partition_point(|(known, _)| (known.line, known.column) <= (at.line, at.column));
        self.spans.get(after.wrapping_sub(1)).map_or(Span::call_site(), |(_, span)| *span)
    }

    fn write(&mut self, token: &str, span: Span, context: Option<u32>, glue: Glue) {
        let (source, column) = (span.line() as u32, span.column().saturating_sub(1));
        let last = self.lines.last().copied();
        let line = Line { source, context: context.or(last.map(|last| last.context)).unwrap_or(0) };
        let would_merge = column == self.column
            && self.glue != Glue::Free
            && (self.glue == Glue::Word) == (glue == Glue::Word)
            && glue != Glue::Free;
        if self.glue != Glue::Joint {
            if last != Some(line) || column < self.column || would_merge {
                self.text.extend(last.map(|_| '\n'));
                self.lines.push(line);
                self.column = 0;
            }
            self.text.push_str(&" ".repeat(column - self.column));
            self.column = column;
        }
        self.spans.push((Position { line: self.lines.len() as u32, column: self.column as u32 }, span));
        self.text.push_str(token);
        self.column += token.chars().count();
        for (more, part) in (1..).zip(token.split('\n').skip(1)) {
            self.lines.push(Line { source: source + more, ..line });
            self.column = part.chars().count();
        }
        self.glue = glue;
    }

    fn holds(&mut self, predicate: &[TokenTree]) -> bool {
        let predicate = stream(split_commas(predicate).first().copied().unwrap_or_default());
        let text = predicate.to_string();
        let index = self.predicates.iter().position(|known| known.to_string() == text).unwrap_or(self.predicates.len());
        if index == self.predicates.len() {
            self.predicates.push(predicate);
        }
        self.settled.get(index).copied().unwrap_or(true)
    }

    fn attribute(&mut self, attribute: &Attribute, inside: &[TokenTree], span: Span) {
        match &*attribute.name {
            "doc" => {}
            "cfg" => {
                let holds = self.holds(&attribute.arguments);
                let is_test = holds && matches!(&attribute.arguments[..], [only] if is_word(only, "test"));
                let settled = if is_test { "test".into() } else { holds.to_string() };
                self.write(&format!("#[cfg({settled})]"), span, None, Glue::Free);
            }
            "cfg_attr" if self.holds(&attribute.arguments) => {
                for part in split_commas(&attribute.arguments).into_iter().skip(1) {
                    let brackets = Group::new(Delimiter::Bracket, stream(part));
                    self.attribute(&Attribute::new(&brackets.clone().into(), &brackets), part, span);
                }
            }
            "cfg_attr" => {}
            _ => {
                self.write("#[", span, None, Glue::Free);
                self.tokens(inside);
                self.write("]", span, None, Glue::Free);
            }
        }
    }

    fn tokens(&mut self, mut tokens: &[TokenTree]) {
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            match (token, rest) {
                (TokenTree::Punct(hash), [TokenTree::Group(brackets), rest @ ..])
                    if *hash == '#' && brackets.delimiter() == Delimiter::Bracket =>
                {
                    self.glue = Glue::Free;
                    self.attribute(&Attribute::new(token, brackets), &flattened(brackets.stream()), hash.span());
                    tokens = rest;
                }
                (TokenTree::Punct(hash), [bang, TokenTree::Group(brackets), rest @ ..])
                    if *hash == '#' && is_punct(bang, '!') =>
                {
                    let attribute = Attribute::new(token, brackets);
                    if attribute.name == "cfg" && !self.holds(&attribute.arguments) {
                        return;
                    }
                    tokens = rest;
                }
                (TokenTree::Ident(_), [bang, TokenTree::Group(predicate), rest @ ..])
                    if is_punct(bang, '!') && is_word(token, "cfg") =>
                {
                    let holds = self.holds(&opened(predicate.stream()));
                    self.write(&format!("cfg!({holds})"), token.span(), None, Glue::Word);
                    tokens = rest;
                }
                (TokenTree::Ident(ident), _) => {
                    let mut name = ident.to_string();
                    if name == "$crate" {
                        name = format!("crate::__crate{}", self.crates.len());
                        self.crates.push(ident.clone());
                    }
                    self.write(&name, ident.span(), Some(context(ident.span())), Glue::Word);
                }
                (TokenTree::Literal(literal), _) => {
                    let text = literal.to_string();
                    self.write(
                        &text,
                        literal.span(),
                        text.ends_with(['"', '#']).then(|| context(literal.span())),
                        Glue::Word,
                    );
                }
                (TokenTree::Punct(punct), _) => {
                    let is_joint = punct.spacing() == Spacing::Joint
                        && (*punct == '\'' || matches!(rest, [TokenTree::Punct(_), ..]));
                    self.write(
                        &punct.as_char().to_string(),
                        punct.span(),
                        None,
                        if is_joint { Glue::Joint } else { Glue::Punct },
                    );
                }
                (TokenTree::Group(group), _) => self.group(group),
            }
        }
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
        };
        if self.depth == MAX_DEPTH {
            self.too_deep.get_or_insert(group.span_open());
            return;
        }
        self.write(open, group.span_open(), None, Glue::Free);
        self.depth += 1;
        self.tokens(&opened(group.stream()));
        self.depth -= 1;
        self.write(close, group.span_close(), None, Glue::Free);
    }

    /// The error for brackets that nest too deep.
    pub fn depth_error(&self) -> Option<TokenStream> {
        Some(error(
            &format!("brackets nest more than {MAX_DEPTH} deep here; move the inner part to a function"),
            self.too_deep?,
        ))
    }
}
