//! Text to tokens. A macro runs unoptimized and must skim whole crates, so this allocates nothing for what stands in
//! braces until that is needed. rustc reads the same text, so nothing is checked here.

use std::cell::OnceCell;
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::token::*;
use crate::diagnostic::{Context, FileId, Position, Span};

/// The reasons to look for items inside a body.
#[derive(Clone, Copy, Default)]
pub struct Mentions {
    /// An `impl`; an attribute, which may be `#[shader]` or `#[macro_export]`; or a call of whatever macro a `$name` is.
    pub items: bool,
    pub macro_calls: MacroNames,
}

/// A set of names that may seem to have more than it has, since each is one of 128 bits.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MacroNames(pub u128);

impl MacroNames {
    pub fn of(name: &[u8]) -> Self {
        Self(1 << (name.iter().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add((*byte).into())) % 127))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn may_share(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The inside of a pair of braces.
pub(super) struct Unlexed {
    start: Lexer,
    pub mentions: Mentions,
}

#[derive(Clone)]
struct Lexer {
    text: Rc<str>,
    file: FileId,
    at: usize,
    line: u32,
    /// What to take from an offset in this line to get its column.
    line_start: usize,
    /// Whether it is in a macro's arguments or rules, where a doc comment counts as an attribute.
    is_in_macro: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Lexeme {
    Word,
    Literal,
    Punct(u8),
    Open(u8),
    Close,
    /// A doc comment, and whether it is an inner one.
    Doc(bool),
    End,
}

pub fn lex(text: &Rc<str>, file: FileId) -> Tokens {
    Lexer { text: text.clone(), file, at: 0, line: 1, line_start: 0, is_in_macro: false }.tokens().0
}

impl Unlexed {
    pub fn lex(&self) -> Tokens {
        self.start.clone().tokens().0
    }
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut all = Self::default();
        for (index, token) in tokens.iter().enumerate() {
            let inside = token.any_group().map_or(Self::default(), |group| group.mentions());
            all.items |= inside.items || token.is("impl") || token.is_punct('#');
            let called = index.checked_sub(1).filter(|_| token.is_punct('!')).and_then(|name| tokens[name].word());
            all.items |= called.is_some() && index >= 2 && tokens[index - 2].is_punct('$');
            all.macro_calls = all
                .macro_calls
                .with(inside.macro_calls)
                .with(called.map(|it| MacroNames::of(it.as_bytes())).unwrap_or_default());
        }
        all
    }
}

/// Whether a character continues an operator.
fn joins(operator: &[u8], next: u8) -> bool {
    match (operator, next) {
        ([b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|' | b'!' | b'=' | b'<' | b'>'], b'=') => true,
        (b"<<" | b">>" | b"..", b'=') | (b"..", b'.') | (b"-" | b"=", b'>') | (b"<", b'-') => true,
        ([first @ (b':' | b'.' | b'&' | b'|' | b'<' | b'>')], _) => *first == next,
        _ => false,
    }
}

impl Lexer {
    /// The tokens up to the next closing delimiter, and where that is.
    fn tokens(&mut self) -> (Tokens, Position) {
        let text = self.text.clone();
        let mut tokens = Vec::new();
        let mut operator_start = None;
        loop {
            let (lexeme, start, at) = self.next(text.as_bytes());
            let span = Span { file: self.file, at, context: Context::ROOT };
            let own = &text[start..self.at];
            let was_in_macro = self.is_in_macro;
            if let Lexeme::Open(_) = lexeme {
                self.is_in_macro |=
                    tokens.iter().rev().take(2).any(|it: &Token| matches!(it.kind, TokenKind::Punct('!', false)));
            }
            let kind = match lexeme {
                Lexeme::Doc(is_inner) => {
                    let token = |kind| Token { kind, span };
                    tokens.extend(
                        ['#', '!'][..1 + usize::from(is_inner)].iter().map(|it| token(TokenKind::Punct(*it, false))),
                    );
                    let inside = [
                        TokenKind::Ident("doc".into()),
                        TokenKind::Punct('=', false),
                        TokenKind::Literal("\"\"".into()),
                    ];
                    Token::group(Delimiter::Bracket, inside.map(token), span, at).kind
                }
                Lexeme::Close | Lexeme::End => return (tokens.into(), at),
                Lexeme::Word if own.is_ascii() => TokenKind::Ident(own.into()),
                Lexeme::Word => TokenKind::Ident(own.nfc().collect::<String>().into()),
                Lexeme::Literal => TokenKind::Literal(own.into()),
                Lexeme::Punct(byte) => {
                    let first = operator_start.take().unwrap_or(start);
                    let is_joint = joins(&text.as_bytes()[first..self.at], byte_at(text.as_bytes(), self.at));
                    operator_start = is_joint.then_some(first);
                    TokenKind::Punct(byte.into(), is_joint || byte == b'\'')
                }
                Lexeme::Open(b'{') => TokenKind::Group(Rc::new(self.skip_braces(text.as_bytes()))),
                Lexeme::Open(open) => {
                    let delimiter = if open == b'(' { Delimiter::Parenthesis } else { Delimiter::Bracket };
                    let (inside, end) = self.tokens();
                    Token::group(delimiter, inside, span, end).kind
                }
            };
            self.is_in_macro = was_in_macro;
            tokens.push(Token { kind, span });
        }
    }

    fn skip_braces(&mut self, bytes: &[u8]) -> Group {
        let start = self.clone();
        let mut mentions = Mentions::default();
        let mut depth = 0;
        let mut word = 0..0;
        let end = loop {
            match self.next(bytes) {
                (Lexeme::Word, start, _) => {
                    mentions.items |= self.at - start == 4 && bytes[start] == b'i' && &bytes[start..self.at] == b"impl";
                    word = start..self.at;
                }
                (Lexeme::Punct(b'#'), ..) => mentions.items = true,
                (Lexeme::Punct(b'!'), ..) if byte_at(bytes, self.at) != b'=' => {
                    mentions.macro_calls = mentions.macro_calls.with(MacroNames::of(&bytes[word.clone()]));
                    mentions.items |= word.end + 1 == self.at && word.start > 0 && bytes[word.start - 1] == b'$';
                }
                (Lexeme::Open(_), ..) => depth += 1,
                (Lexeme::Close, ..) if depth > 0 => depth -= 1,
                (Lexeme::Close | Lexeme::End, _, at) => break at,
                _ => {}
            }
        };
        Group { delimiter: Delimiter::Brace, end, tokens: OnceCell::new(), unlexed: Some(Unlexed { start, mentions }) }
    }

    /// Moves past one byte, of any kind.
    fn step(&mut self, bytes: &[u8]) {
        if self.at < bytes.len() {
            match bytes[self.at] {
                b'\n' => (self.line, self.line_start) = (self.line + 1, self.at + 1),
                0x80..0xC0 => self.line_start += 1,
                _ => {}
            }
            self.at += 1;
        }
    }

    /// Moves past the next lexeme. Also returns its offset and its position.
    fn next(&mut self, bytes: &[u8]) -> (Lexeme, usize, Position) {
        let doc = self.skip_blanks(bytes);
        let start = self.at;
        let at = Position { line: self.line, column: (self.at - self.line_start) as u32 };
        if let Some(doc) = doc {
            return (doc, start, at);
        }
        if start == bytes.len() {
            return (Lexeme::End, start, at);
        }
        let lexeme = match bytes[start] {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => self.word(bytes),
            b'0'..=b'9' => self.number(bytes),
            b'"' => self.quoted(bytes),
            b'\'' if self.is_character(bytes) => self.quoted(bytes),
            byte => {
                self.at += 1;
                match byte {
                    b'(' | b'[' | b'{' => Lexeme::Open(byte),
                    b')' | b']' | b'}' => Lexeme::Close,
                    _ => Lexeme::Punct(byte),
                }
            }
        };
        (lexeme, start, at)
    }

    /// It stops after a doc comment that counts.
    fn skip_blanks(&mut self, bytes: &[u8]) -> Option<Lexeme> {
        while self.at < bytes.len() {
            match bytes[self.at] {
                b' ' | b'\t' | b'\r' | 0x0B | 0x0C => self.at += 1,
                b'\n' => self.step(bytes),
                b'/' if let kind @ (b'/' | b'*') = byte_at(bytes, self.at + 1) => {
                    let (third, fourth) = (byte_at(bytes, self.at + 2), byte_at(bytes, self.at + 3));
                    if kind == b'*' {
                        self.skip_comment(bytes);
                    }
                    while kind == b'/' && self.at < bytes.len() && bytes[self.at] != b'\n' {
                        self.at += 1;
                    }
                    if self.is_in_macro && (third == b'!' || third == kind && fourth != kind && fourth != b'/') {
                        return Some(Lexeme::Doc(third == b'!'));
                    }
                }
                0x80.. if let Some(blank) = self.text[self.at..].chars().next().filter(|it| is_wide_blank(*it)) => {
                    (0..blank.len_utf8()).for_each(|_| self.step(bytes));
                }
                _ => break,
            }
        }
        None
    }

    fn skip_comment(&mut self, bytes: &[u8]) {
        let mut depth = 0;
        while self.at < bytes.len() {
            match (bytes[self.at], byte_at(bytes, self.at + 1)) {
                (b'/', b'*') => (depth, self.at) = (depth + 1, self.at + 2),
                (b'*', b'/') => (depth, self.at) = (depth - 1, self.at + 2),
                _ => self.step(bytes),
            }
            if depth == 0 {
                return;
            }
        }
    }

    fn skip_letters(&mut self, bytes: &[u8]) {
        while self.at < bytes.len() {
            match bytes[self.at] {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => self.at += 1,
                0xC0.. if self.text[self.at..].starts_with(is_wide_blank) => return,
                0x80.. => self.step(bytes),
                _ => return,
            }
        }
    }

    /// An identifier, or a literal that starts with a letter.
    fn word(&mut self, bytes: &[u8]) -> Lexeme {
        let start = self.at;
        self.skip_letters(bytes);
        let next = byte_at(bytes, self.at);
        if !matches!(next, b'"' | b'\'' | b'#') {
            return Lexeme::Word;
        }
        let hashes = bytes[self.at..].iter().take_while(|byte| **byte == b'#').count();
        match (&bytes[start..self.at], next) {
            (b"r" | b"br" | b"cr", _) if byte_at(bytes, self.at + hashes) == b'"' => {
                let closing = [&b"\""[..], &bytes[self.at..self.at + hashes]].concat();
                self.at += closing.len();
                while self.at < bytes.len() && (bytes[self.at] != b'"' || !bytes[self.at..].starts_with(&closing)) {
                    self.step(bytes);
                }
                self.at = bytes.len().min(self.at + closing.len());
                Lexeme::Literal
            }
            (b"b", b'"' | b'\'') | (b"c", b'"') => self.quoted(bytes),
            (b"r", b'#') => {
                self.at += 1;
                self.skip_letters(bytes);
                Lexeme::Word
            }
            _ => Lexeme::Word,
        }
    }

    fn number(&mut self, bytes: &[u8]) -> Lexeme {
        let is_decimal = !matches!(byte_at(bytes, self.at + 1), b'x' | b'o' | b'b');
        self.skip_letters(bytes);
        let follows_digit = matches!(bytes[self.at - 1], b'0'..=b'9' | b'_');
        if is_decimal && follows_digit && byte_at(bytes, self.at) == b'.' {
            match byte_at(bytes, self.at + 1) {
                b'.' | b'_' | b'a'..=b'z' | b'A'..=b'Z' | 0x80.. => {}
                _ => {
                    self.at += 1;
                    self.skip_letters(bytes);
                }
            }
        }
        let has_exponent = matches!(bytes[self.at - 1], b'e' | b'E') && !bytes[self.at - 2].is_ascii_alphabetic();
        if is_decimal && has_exponent && matches!(byte_at(bytes, self.at), b'+' | b'-') {
            self.at += 1;
            self.skip_letters(bytes);
        }
        Lexeme::Literal
    }

    /// Whether the `'` here starts a character, and not a lifetime.
    fn is_character(&self, bytes: &[u8]) -> bool {
        let first = self.text[self.at + 1..].chars().next();
        first.is_some_and(|first| first == '\\' || byte_at(bytes, self.at + 1 + first.len_utf8()) == b'\'')
    }

    fn quoted(&mut self, bytes: &[u8]) -> Lexeme {
        let quote = bytes[self.at];
        self.at += 1;
        while self.at < bytes.len() && bytes[self.at] != quote {
            self.at += usize::from(bytes[self.at] == b'\\');
            self.step(bytes);
        }
        self.step(bytes);
        Lexeme::Literal
    }
}

fn byte_at(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

fn is_wide_blank(character: char) -> bool {
    matches!(character, '\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}')
}
