//! A module's file, cut into the pieces that a shader may or may not depend on.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::diagnostic::Position;
use crate::map::DefKind;
use crate::map::skim::{self, Keyword};
use crate::parse::ast::Name;
use crate::source::{Delimiter, MacroNames, Token, TokenKind, Tokens};

/// Modules that nest deeper stay in one piece.
const MAX_DEPTH: u32 = 128;

pub struct Outline(Vec<Piece>);

/// An item, or the start or the end of one that holds others.
struct Piece {
    /// The tokens around it, and its own among them.
    tokens: (Tokens, Range<usize>),
    kind: Kind,
    /// By [`Share`].
    hashes: [OnceCell<u64>; 3],
}

enum Kind {
    /// It may matter without being named, as an import, a macro or the header of an `impl` does.
    Unnamed,
    /// A type, a constant or a static.
    Named(Name),
    Function(Name),
}

/// How much of a piece counts.
#[derive(Clone, Copy, Hash)]
enum Share {
    /// A function without its body.
    Header,
    Tokens,
    /// With each token's line and column, which a panic shows.
    TokensAndPlaces,
}

/// What a shader has asked of a file.
pub struct Questions<'q> {
    /// The names that it has looked up.
    pub names: &'q FxHashSet<Name>,
    /// The macros that may write items, which a body that calls them would then hold.
    pub item_macros: MacroNames,
    /// A place in each item that it has used, in order.
    pub places: &'q [Position],
}

impl Outline {
    pub fn of(file: &Tokens) -> Self {
        let mut outline = Self(Vec::new());
        outline.add_items(file, 0);
        outline
    }

    fn add_items(&mut self, tokens: &Tokens, depth: u32) {
        let mut next = 0;
        for item in skim::items(tokens) {
            let start = tokens.element_offset(&item[0]).expect("an item is a part of the tokens");
            // Inner attributes stand between items, and so does what rustc will refuse.
            self.add(tokens, next..start, Kind::Unnamed);
            next = start + item.len();
            let (_, rest) = skim::attributes(item, false);
            let kind = match skim::keyword(&rest[skim::visibility_len(rest)..]) {
                Some((Keyword::Mod | Keyword::Def(DefKind::Impl | DefKind::Trait), _)) => {
                    if let Some(inside) = tokens[next - 1].inside(Delimiter::Brace).filter(|_| depth < MAX_DEPTH) {
                        self.add(tokens, start..next - 1, Kind::Unnamed);
                        self.add_items(inside, depth + 1);
                        continue;
                    }
                    Kind::Unnamed
                }
                Some((Keyword::Def(kind), [name, ..])) if let Some(name) = name.name().filter(|it| &**it != "_") => {
                    if kind == DefKind::Fn {
                        Kind::Function(name)
                    } else {
                        Kind::Named(name)
                    }
                }
                _ => Kind::Unnamed,
            };
            self.add(tokens, start..next, kind);
        }
        self.add(tokens, next..tokens.len(), Kind::Unnamed);
        // A piece without tokens marks the end.
        self.0.push(Piece { tokens: (tokens.clone(), 0..0), kind: Kind::Unnamed, hashes: Default::default() });
    }

    fn add(&mut self, tokens: &Tokens, range: Range<usize>, kind: Kind) {
        if !range.is_empty() {
            self.0.push(Piece { tokens: (tokens.clone(), range), kind, hashes: Default::default() });
        }
    }

    fn shares<'o>(&'o self, questions: &'o Questions) -> impl Iterator<Item = (&'o Piece, Share)> {
        self.0.iter().filter_map(|piece| Some((piece, piece.share(questions)?)))
    }

    /// A hash of all that the answers depend on.
    pub fn digest(&self, questions: &Questions) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.shares(questions).for_each(|(piece, share)| hasher.write_u64(piece.hash(share)));
        hasher.finish()
    }

    /// The lines of all that.
    #[cfg(feature = "reload")]
    pub fn lines(&self, questions: &Questions) -> Vec<std::ops::RangeInclusive<u32>> {
        let lines = |tokens: &[Token]| Some(tokens.first()?.span.at.line..=tokens.last()?.end().line);
        self.shares(questions).filter_map(|(piece, share)| lines(piece.tokens_of(share))).collect()
    }
}

impl Piece {
    fn tokens_of(&self, share: Share) -> &[Token] {
        let (all, Range { start, end }) = &self.tokens;
        &all[*start..end - usize::from(matches!(share, Share::Header))]
    }

    /// `None` if nothing of it counts.
    fn share(&self, Questions { names, item_macros, places }: &Questions) -> Option<Share> {
        let tokens = self.tokens_of(Share::Tokens);
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return Some(Share::Tokens) };
        let first_inside = places.get(places.partition_point(|place| *place < first.span.at));
        if first_inside.is_some_and(|place| *place < last.end()) {
            return Some(Share::TokensAndPlaces);
        }
        match &self.kind {
            Kind::Unnamed => Some(Share::Tokens),
            _ if may_leak_items(tokens, *item_macros) => Some(Share::Tokens),
            Kind::Named(name) => names.contains(name).then_some(Share::Tokens),
            // Whether a member of a trait has a body counts too.
            Kind::Function(name) => {
                names.contains(name).then_some(if last.is_braces() { Share::Header } else { Share::Tokens })
            }
        }
    }

    fn hash(&self, share: Share) -> u64 {
        *self.hashes[share as usize].get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            share.hash(&mut hasher);
            hash_tokens(self.tokens_of(share), matches!(share, Share::TokensAndPlaces), &mut hasher);
            hasher.finish()
        })
    }
}

/// Whether an item's groups may hold an `impl` or an exported macro, which count wherever they stand.
fn may_leak_items(tokens: &[Token], item_macros: MacroNames) -> bool {
    tokens.iter().filter_map(Token::any_group).any(|group| {
        let mentions = group.mentions();
        let is_telling = |token: &Token| matches!(token.word(), Some("impl" | "macro_export" | "mod"));
        mentions.macro_calls.may_share(item_macros)
            || mentions.items && (group.tokens().iter().any(is_telling) || may_leak_items(group.tokens(), item_macros))
    })
}

/// Whether a token touches the one before it counts, since `stringify!` and `assert!` show that.
pub fn hash_tokens(tokens: &[Token], with_places: bool, hasher: &mut DefaultHasher) {
    let mut text = Vec::new();
    spell(tokens, with_places, &mut text);
    hasher.write(&text);
}

fn spell(tokens: &[Token], with_places: bool, text: &mut Vec<u8>) {
    let mut end = None;
    for token in tokens {
        // UTF-8 has neither byte.
        text.push(if end.replace(token.end()) == Some(token.span.at) { 0xFE } else { 0xFF });
        if with_places {
            text.extend_from_slice(
                &(u64::from(token.span.at.line) << 32 | u64::from(token.span.at.column)).to_le_bytes(),
            );
        }
        match &token.kind {
            TokenKind::Ident(word) | TokenKind::Literal(word) => text.extend_from_slice(word.as_bytes()),
            TokenKind::Punct(character, _) => text.push(*character as u8),
            TokenKind::DollarCrate(_) => text.extend_from_slice(b"$crate"),
            TokenKind::Group(group) => {
                text.push(group.delimiter.characters().map_or(0xFD, |[open, _]| open as u8));
                spell(group.tokens(), with_places, text);
                text.push(0xFC);
            }
        }
    }
}
