//! The one compiler of this process, and the tokens as it takes them.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use proc_macro::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use shader_compiler::input::{Marked, Origin, Text, Token};
use shader_compiler::{Compiler, Failure, Position};

static COMPILER: LazyLock<Result<Option<Compiler>, Failure>> = LazyLock::new(Compiler::for_this_process);

/// `None` in an editor.
pub fn compiler() -> Result<Option<&'static Compiler>, Failure> {
    COMPILER.as_ref().map(Option::as_ref).map_err(Clone::clone)
}

pub fn is_in_editor() -> bool {
    matches!(compiler(), Ok(None)) && !Compiler::is_documenting()
}

/// Whether the expansion is only read, by an editor or by rustdoc, and never run.
pub fn is_only_read() -> bool {
    is_in_editor() || Compiler::is_documenting()
}

/// The path by which the expansion names `shader_runtime`.
pub fn runtime_path() -> &'static str {
    static PATH: LazyLock<Option<String>> = LazyLock::new(|| compiler().ok()??.runtime_path().ok());
    PATH.as_deref().unwrap_or("::shader_runtime")
}

pub fn marked(options: TokenStream, item: TokenStream) -> Marked {
    let mut reader = Reader::default();
    Marked { attribute: reader.origin(Span::call_site()), options: reader.tokens(options), item: reader.tokens(item) }
}

pub fn position(span: Span) -> Position {
    Position { line: span.line() as u32, column: span.column().saturating_sub(1) as u32 }
}

#[derive(Default)]
struct Reader {
    /// The file of the last token.
    file: Arc<PathBuf>,
    /// The last place that rustc was asked for, and how many more tokens are given that place.
    place: Option<(Position, u32)>,
}

/// rustc counts a line's characters to find a token's place. Past this column, it is asked only now and then, so that a
/// table on one line doesn't take quadratic time.
const LONG_LINE: u32 = 1000;
const TOKENS_PER_PLACE: u32 = 500;

impl Reader {
    fn origin(&mut self, span: Span) -> Origin {
        let at = self.place(span);
        Origin { file: self.file.clone(), at, context: context(span) }
    }

    /// Also sets `file`, for which rustc counts the same characters.
    fn place(&mut self, span: Span) -> Position {
        if let Some((place, left @ 1..)) = &mut self.place
            && place.column > LONG_LINE
        {
            *left -= 1;
            return *place;
        }
        let file = span.local_file().unwrap_or_else(|| span.file().into());
        if file.as_os_str() != self.file.as_os_str() {
            self.file = Arc::new(file);
        }
        self.place.insert((position(span), TOKENS_PER_PLACE)).0
    }

    fn tokens(&mut self, tokens: TokenStream) -> Vec<Token> {
        tokens.into_iter().map(|token| Token { origin: self.origin(token.span()), text: self.text(token) }).collect()
    }

    fn text(&mut self, token: TokenTree) -> Text {
        match token {
            TokenTree::Ident(word) => Text::Word(word.to_string()),
            TokenTree::Literal(literal) => Text::Literal(literal.to_string()),
            TokenTree::Punct(punct) => {
                // The line is likely to end with its statement.
                self.place.take_if(|_| punct.as_char() == ';');
                Text::Punct(punct.as_char(), punct.spacing() == Spacing::Joint)
            }
            TokenTree::Group(group) => {
                let open = match group.delimiter() {
                    Delimiter::Parenthesis => Some('('),
                    Delimiter::Bracket => Some('['),
                    Delimiter::Brace => Some('{'),
                    Delimiter::None => None,
                };
                Text::Group(open, self.tokens(group.stream()), self.place(group.span_close()))
            }
        }
    }
}

/// The number of a span's hygiene context, which only its `Debug` shows.
fn context(span: Span) -> u32 {
    let text = format!("{span:?}");
    text.strip_prefix('#').and_then(|rest| rest.split(' ').next()?.parse().ok()).unwrap_or(0)
}
