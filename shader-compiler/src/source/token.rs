//! Token trees. Unlike proc-macro2's, they have hygiene, and the inside of a pair of braces is lexed only when needed.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Mentions;
use super::lex::Unlexed;
use crate::diagnostic::{Position, Span};
use crate::map::CrateId;
use crate::parse::ast::Name;

pub type Tokens = Rc<[Token]>;

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum TokenKind {
    /// A raw one keeps its `r#`.
    Ident(Name),
    Literal(Name),
    /// One character, and whether the next token is part of the same operator or lifetime.
    Punct(char, bool),
    Group(Rc<Group>),
    DollarCrate(CrateId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Parenthesis,
    Bracket,
    Brace,
    /// What a macro's variable held, which stays in one piece.
    Invisible(Fragment),
}

/// What a macro's variable matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Block,
    Expr,
    /// An expression that doesn't start with `_` or `const`.
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

pub struct Group {
    pub delimiter: Delimiter,
    /// Where its closing delimiter is.
    pub end: Position,
    pub(super) tokens: OnceCell<Tokens>,
    pub(super) unlexed: Option<Unlexed>,
}

impl Group {
    pub fn tokens(&self) -> &Tokens {
        self.tokens.get_or_init(|| self.unlexed.as_ref().expect("a group has its tokens or its text").lex())
    }

    /// What may be inside it, at any depth.
    pub fn mentions(&self) -> Mentions {
        self.unlexed.as_ref().map_or_else(|| Mentions::of(self.tokens()), |unlexed| unlexed.mentions)
    }
}

impl Token {
    pub fn group(delimiter: Delimiter, tokens: impl Into<Tokens>, span: Span, end: Position) -> Self {
        let group = Group { delimiter, end, tokens: OnceCell::from(tokens.into()), unlexed: None };
        Self { kind: TokenKind::Group(Rc::new(group)), span }
    }

    pub fn is(&self, word: &str) -> bool {
        matches!(&self.kind, TokenKind::Ident(name) if **name == *word)
    }

    pub fn is_punct(&self, character: char) -> bool {
        matches!(self.kind, TokenKind::Punct(own, _) if own == character)
    }

    /// An identifier's or a keyword's text.
    pub fn word(&self) -> Option<&str> {
        if let TokenKind::Ident(name) = &self.kind { Some(name) } else { None }
    }

    /// An identifier without its `r#`.
    pub fn name(&self) -> Option<Name> {
        let TokenKind::Ident(name) = &self.kind else { return None };
        Some(if name.as_bytes().get(1) == Some(&b'#') { name[2..].into() } else { name.clone() })
    }

    pub fn any_group(&self) -> Option<&Rc<Group>> {
        if let TokenKind::Group(group) = &self.kind { Some(group) } else { None }
    }

    pub fn inside(&self, delimiter: Delimiter) -> Option<&Tokens> {
        self.any_group().filter(|group| group.delimiter == delimiter).map(|group| group.tokens())
    }

    pub fn is_braces(&self) -> bool {
        self.any_group().is_some_and(|group| group.delimiter == Delimiter::Brace)
    }

    pub fn fragment(&self) -> Option<(Fragment, &Tokens)> {
        let group = self.any_group()?;
        if let Delimiter::Invisible(fragment) = group.delimiter { Some((fragment, group.tokens())) } else { None }
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        match (&self.kind, self.fragment()) {
            (TokenKind::Literal(text), _) => syn::parse_str::<syn::LitStr>(text).ok().map(|literal| literal.value()),
            (_, Some((_, inside))) if let [only] = &inside[..] => only.string(),
            _ => None,
        }
    }

    /// Where the token after it would start, if nothing came between.
    pub fn end(&self) -> Position {
        let Position { line, column } = self.span.at;
        match &self.kind {
            TokenKind::Ident(text) | TokenKind::Literal(text) => {
                Position { line, column: column + text.chars().count() as u32 }
            }
            TokenKind::Punct(..) | TokenKind::DollarCrate(_) => Position { line, column: column + 1 },
            TokenKind::Group(group) => Position { column: group.end.column + 1, ..group.end },
        }
    }
}

impl Delimiter {
    pub fn characters(self) -> Option<[char; 2]> {
        match self {
            Self::Parenthesis => Some(['(', ')']),
            Self::Bracket => Some(['[', ']']),
            Self::Brace => Some(['{', '}']),
            Self::Invisible(_) => None,
        }
    }
}

/// The number of tokens in the first operator, lifetime or other token.
pub fn unit_len(tokens: &[Token]) -> usize {
    let joined = tokens.iter().take_while(|token| matches!(token.kind, TokenKind::Punct(_, true))).count();
    (joined + 1).min(tokens.len())
}

/// The tokens after an operator, if they start with just that one.
pub fn strip_operator<'t>(tokens: &'t [Token], operator: &str) -> Option<&'t [Token]> {
    let is_it = tokens.first()?.is_punct(operator.as_bytes()[0].into())
        && unit_len(tokens) == operator.len()
        && tokens.iter().zip(operator.chars()).all(|(token, character)| token.is_punct(character));
    is_it.then(|| &tokens[operator.len()..])
}

/// The tokens with the invisible groups opened, apart from those that `keep` chooses.
pub fn opened(tokens: &[Token], keep: fn(Fragment) -> bool) -> Vec<Token> {
    let mut all = Vec::with_capacity(tokens.len());
    for token in tokens {
        match token.fragment() {
            Some((fragment, inside)) if !keep(fragment) => all.extend(opened(inside, keep)),
            _ => all.push(token.clone()),
        }
    }
    all
}

/// The parts of a list in which no part has a comma of its own.
pub fn split_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is_punct(',')).filter(|part| !part.is_empty())
}

/// The tokens on one line, with a space wherever the source has any.
pub fn text_of(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].end() != token.span.at {
            text.push(' ');
        }
        match &token.kind {
            TokenKind::Ident(word) | TokenKind::Literal(word) => text += word,
            TokenKind::Punct(character, _) => text.push(*character),
            TokenKind::DollarCrate(_) => text += "$crate",
            TokenKind::Group(group) => {
                let inside = text_of(group.tokens());
                text += &match group.delimiter.characters() {
                    Some(['{', _]) if !inside.is_empty() => format!("{{ {inside} }}"),
                    Some([open, close]) => format!("{open}{inside}{close}"),
                    None => inside,
                };
            }
        }
    }
    text
}
