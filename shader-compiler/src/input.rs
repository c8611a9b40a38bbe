//! What the compiler is given: the tokens of a `#[shader]` item, in a form that can leave rustc's thread.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Context, Position, Span};
use crate::map::Map;
use crate::source::{self, Delimiter, Expansion, Fragment, TokenKind};

/// The attributes of parameters and fields that only a shader knows.
pub const OWN_ATTRIBUTES: [&str; 14] = [
    "builtin",
    "binding",
    "each",
    "input",
    "spec",
    "workgroup",
    "flat",
    "linear",
    "centroid",
    "sample",
    "location",
    "invariant",
    "payload",
    "output",
];

/// An item that rustc has handed to `#[shader]`.
#[derive(Debug)]
pub struct Marked {
    /// Where the attribute is.
    pub attribute: Origin,
    /// What stands in its parentheses.
    pub options: Vec<Token>,
    /// The item, with its other attributes.
    pub item: Vec<Token>,
}

/// Where a token comes from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Its file.
    pub file: Arc<PathBuf>,
    /// Its start.
    pub at: Position,
    /// The number of rustc's hygiene context, which is 0 for what is written in a file.
    pub context: u32,
}

/// A token tree.
#[derive(Debug)]
pub struct Token {
    /// What it is.
    pub text: Text,
    /// Where it starts.
    pub origin: Origin,
}

/// What a token is.
#[derive(Debug)]
pub enum Text {
    /// An identifier, a keyword or `$crate`.
    Word(String),
    /// A literal, as it is written.
    Literal(String),
    /// A character, and whether the next token continues it.
    Punct(char, bool),
    /// The opening bracket unless it is invisible, the tokens inside, and where the closing bracket is.
    Group(Option<char>, Vec<Token>, Position),
}

/// Turns rustc's tokens into the map's.
#[derive(Default)]
pub(crate) struct Importer {
    contexts: FxHashMap<u32, Context>,
}

impl Importer {
    pub fn span(&mut self, origin: &Origin, map: &mut Map) -> Span {
        let context = match origin.context {
            0 => Context::ROOT,
            number => *self.contexts.entry(number).or_insert_with(|| map.sources.add_context(Expansion::Opaque)),
        };
        Span { file: map.sources.file(&origin.file), at: origin.at, context }
    }

    pub fn tokens(&mut self, tokens: &[Token], map: &mut Map) -> Vec<source::Token> {
        tokens.iter().map(|token| self.token(token, map)).collect()
    }

    fn token(&mut self, token: &Token, map: &mut Map) -> source::Token {
        let span = self.span(&token.origin, map);
        let kind = match &token.text {
            Text::Word(word) if word == "$crate" => TokenKind::DollarCrate(map.crate_of_file(span.file)),
            Text::Word(word) => TokenKind::Ident(word.as_str().into()),
            Text::Literal(text) => TokenKind::Literal(text.as_str().into()),
            Text::Punct(character, is_joint) => TokenKind::Punct(*character, *is_joint),
            Text::Group(open, inside, end) => {
                let inside = self.tokens(inside, map);
                let delimiter = match open {
                    Some('(') => Delimiter::Parenthesis,
                    Some('[') => Delimiter::Bracket,
                    Some(_) => Delimiter::Brace,
                    None => Delimiter::Invisible(fragment_of(&inside)),
                };
                return source::Token::group(delimiter, inside, span, *end);
            }
        };
        source::Token { kind, span }
    }
}

/// rustc doesn't say what an invisible group holds. It matters only whether that must stay in one piece.
fn fragment_of(tokens: &[source::Token]) -> Fragment {
    let starts_no_value = |first: &source::Token| {
        first.is_punct('#') || first.is_punct('\'') && tokens.len() == 2 || matches!(first.word(), Some("pub" | "let"))
    };
    let is_item = crate::map::skim::macro_call(tokens).is_none() && crate::map::skim::item_len(tokens).is_some();
    if tokens.len() < 2 || is_item || starts_no_value(&tokens[0]) { Fragment::Stmt } else { Fragment::Expr }
}
