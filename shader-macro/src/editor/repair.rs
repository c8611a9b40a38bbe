//! Makes a half-typed item parse, since an editor blames the attribute for any syntax error in its expansion.
//!
//! This is error repair as a parser does it: at the first error, try a few small edits, take the one after which syn gets
//! furthest, and go on. In `let x = ; x.` the first error is at the `;`, and inserting an expression there moves it to the
//! end. An edit leaves the text before it alone, which completion needs: it finds its place by the offset of the cursor
//! in the expansion.
//!
//! This file uses `proc_macro`'s tokens, since proc-macro2 panics at a stray bracket.

use std::ops::Range;

use proc_macro::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// What stands for a `.` without a field. Unless the value is an `Option` or the like, the result has no known type, so
/// nothing is said of it.
const ANY_FIELD: &str = "?";
/// What may be missing. Of two that do equally well, the earlier is taken. `loop {}` suits any type and names nothing.
#[rustfmt::skip]
const INSERTIONS: &[&str] = &[
    ";", ",", "loop {}", "_", "{}", "loop {};", "_;",
    // In lists of parameters and of fields.
    ": _", ": _,", "_,", "unnamed: _", "unnamed: _,", ", _", ">", "_>",
    // In the heads of `if`, `for`, `fn` and the arms of `match`.
    "loop {} {}", "{} {}", "= loop {} {}", "in loop {} {}", "=> {}", "() {}",
];
const MOST_EDITS: usize = 32;

/// A token, in a list that has no nesting.
#[derive(Clone)]
enum Piece {
    Open(Delimiter, Span),
    Close(Delimiter),
    Leaf(TokenTree),
    /// Tokens that the user didn't write.
    Filler(&'static str),
}

/// Replaces some pieces by a filler, or by nothing.
struct Edit {
    range: Range<usize>,
    filler: Option<&'static str>,
}

/// An item that is beyond repair stays as it is.
pub fn repaired(item: TokenStream) -> TokenStream {
    let mut pieces = Vec::new();
    let has_strays = flatten(item.clone(), &mut pieces);
    let mut error = first_error(&pieces);
    if error.is_none() && !has_strays {
        return item;
    }
    for _ in 0..MOST_EDITS {
        let Some(at) = error else { return nested(&mut pieces.into_iter(), &mut Span::call_site()) };
        let Some(best) = best_edit(&pieces, at) else { break };
        (pieces, error) = best;
    }
    item
}

/// Leaves out malformed literals and brackets that have no partner, and returns whether there were any.
fn flatten(tokens: TokenStream, pieces: &mut Vec<Piece>) -> bool {
    let mut has_strays = false;
    for token in tokens {
        match &token {
            TokenTree::Group(group) => {
                pieces.push(Piece::Open(group.delimiter(), group.span()));
                has_strays |= flatten(group.stream(), pieces);
                pieces.push(Piece::Close(group.delimiter()));
            }
            TokenTree::Punct(punct) if "()[]{}".contains(punct.as_char()) => has_strays = true,
            TokenTree::Literal(literal) if !is_literal(&literal.to_string()) => has_strays = true,
            _ => pieces.push(Piece::Leaf(token)),
        }
    }
    has_strays
}

fn is_literal(text: &str) -> bool {
    without_editor(|| text.parse::<proc_macro2::Literal>().is_ok())
}

/// Has proc-macro2 use its own lexer and spans for a while.
fn without_editor<T>(work: impl FnOnce() -> T) -> T {
    proc_macro2::fallback::force();
    let result = work();
    proc_macro2::fallback::unforce();
    result
}

fn is_joint(piece: &Piece) -> bool {
    matches!(piece, Piece::Leaf(TokenTree::Punct(punct)) if punct.spacing() == Spacing::Joint)
}

fn is_punct(piece: &Piece, character: char) -> bool {
    matches!(piece, Piece::Leaf(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// Whether the last piece is a `.`, and not the end of a `..`.
fn ends_with_dot(pieces: &[Piece]) -> bool {
    matches!(pieces, [.., before, last] if is_punct(last, '.') && !is_punct(before, '.'))
}

/// The pieces after the edit that leaves the fewest of them unread, and their first error.
fn best_edit(pieces: &[Piece], error: usize) -> Option<(Vec<Piece>, Option<usize>)> {
    let mut best = None;
    let mut fewest_unread = usize::MAX;
    for Edit { range, filler } in edits(pieces, error) {
        let is_insertion = range.is_empty();
        let mut edited = pieces.to_vec();
        edited.splice(range, filler.map(Piece::Filler));
        let Some(next) = first_error(&edited) else { return Some((edited, None)) };
        let unread = edited.len() - next;
        // Insertions that get no further could go on for ever.
        let is_progress = !is_insertion || unread < pieces.len() - error;
        if is_progress && unread < fewest_unread {
            (best, fewest_unread) = (Some((edited, Some(next))), unread);
        }
    }
    best
}

/// The edits to try for an error at this piece.
fn edits(pieces: &[Piece], at: usize) -> Vec<Edit> {
    if ends_with_dot(&pieces[..at]) {
        return vec![Edit { range: at - 1..at, filler: Some(ANY_FIELD) }];
    }
    let mut edits: Vec<_> = INSERTIONS.iter().map(|text| Edit { range: at..at, filler: Some(text) }).collect();
    let previous = match &pieces[..at] {
        [] => None,
        [.., Piece::Open(..)] => Some(at - 1..end_of_tree(pieces, at - 1)).filter(|group| group.len() == 2),
        [.., first, second] if is_punct(first, ':') && is_punct(second, ':') => Some(at - 2..at),
        _ => (0..at).rfind(|start| end_of_tree(pieces, *start) == at).map(|start| start..at),
    };
    let current = Some(at..end_of_tree(pieces, at)).filter(|range| !range.is_empty());
    edits.extend(previous.into_iter().chain(current).map(|range| Edit { range, filler: None }));
    edits
}

/// Where the token or the group that starts here ends. Nothing starts at a closing bracket.
fn end_of_tree(pieces: &[Piece], start: usize) -> usize {
    let mut depth = 0;
    for (at, piece) in pieces.iter().enumerate().skip(start) {
        match piece {
            Piece::Open(..) => depth += 1,
            Piece::Close(_) if depth == 0 => break,
            Piece::Close(_) => depth -= 1,
            Piece::Leaf(_) | Piece::Filler(_) => {}
        }
        if depth == 0 {
            return at + 1;
        }
    }
    start
}

/// The piece at which syn gives up, or the number of pieces if it does so at the end.
fn first_error(pieces: &[Piece]) -> Option<usize> {
    // An editor's spans don't say where they are, so syn reads a text, with proc-macro2's own spans. The braces give the
    // end a span too.
    let mut text = String::from("mod item {");
    let mut ends = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        // No rule of the grammar takes a `~`, but a macro's arguments may have one.
        text += &if is_misplaced_let(&pieces[..=at]) { "~".into() } else { spelling(piece) };
        ends.push(text.len());
        text.extend((!is_joint(piece)).then_some(' '));
    }
    text.push('}');
    let offset = without_editor(|| syn::parse_str::<syn::ItemMod>(&text).err().map(|it| it.span().byte_range().start));
    offset.map(|offset| ends.partition_point(|end| *end <= offset))
}

/// Whether the last piece is a `let` that neither starts a statement nor is in a condition, as when the line before it
/// ends with an operator. syn would take it for an expression, and an editor doesn't.
fn is_misplaced_let(pieces: &[Piece]) -> bool {
    let is_word = |piece: &Piece, words: &[&str]| matches!(piece, Piece::Leaf(TokenTree::Ident(word)) if words.contains(&&*word.to_string()));
    let Some((_, before)) = pieces.split_last().filter(|(last, _)| is_word(last, &["let"])) else { return false };
    let statement = || before.iter().rev().take_while(|piece| !is_punct(piece, ';'));
    let is_in_place = match before {
        [.., first, second] if is_punct(first, '&') && is_punct(second, '&') => {
            statement().any(|piece| is_word(piece, &["if", "while"]))
        }
        [.., Piece::Close(Delimiter::Bracket)] => statement().any(|piece| is_punct(piece, '#')),
        [.., Piece::Open(delimiter, _) | Piece::Close(delimiter)] => {
            matches!(delimiter, Delimiter::Brace | Delimiter::None)
        }
        [.., Piece::Filler(text)] => text.ends_with([';', '}']),
        [.., last] => is_punct(last, ';') || is_word(last, &["if", "while"]),
        [] => false,
    };
    !is_in_place
}

fn spelling(piece: &Piece) -> String {
    let brackets = |delimiter| match delimiter {
        Delimiter::Parenthesis => ["(", ")"],
        Delimiter::Bracket => ["[", "]"],
        Delimiter::Brace => ["{", "}"],
        Delimiter::None => ["", ""],
    };
    match piece {
        Piece::Open(delimiter, _) => brackets(*delimiter)[0].into(),
        Piece::Close(delimiter) => brackets(*delimiter)[1].into(),
        Piece::Leaf(TokenTree::Ident(word)) => word.to_string().replace("$crate", "crate"),
        Piece::Leaf(token) => token.to_string(),
        Piece::Filler(text) => text.to_string(),
    }
}

/// The tokens up to the end of the present group. A filler has no width, and stands at the end of `last`, the span of the
/// user's last token, so that what an editor says of it is said there.
fn nested(pieces: &mut impl Iterator<Item = Piece>, last: &mut Span) -> TokenStream {
    let mut tokens = Vec::new();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Open(delimiter, span) => {
                let mut group = Group::new(delimiter, nested(pieces, last));
                group.set_span(span);
                tokens.push(group.into());
                *last = span;
            }
            Piece::Close(_) => break,
            Piece::Leaf(token) => {
                *last = token.span();
                tokens.push(token);
            }
            Piece::Filler(text) => {
                let filler = text.parse().expect("a filler is made of whole tokens");
                tokens.extend(TokenStream::from(crate::tokens::respanned(filler, last.end().into())));
            }
        }
    }
    tokens.into_iter().collect()
}
