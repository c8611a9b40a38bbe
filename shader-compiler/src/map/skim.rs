//! Finds the outlines of items among tokens, without parsing them. rustc has, or will, so nothing is checked.

use super::{DefKind, Root, SimplePath};
use crate::parse::ast::Name;
use crate::source::*;

/// What an item starts with, after its visibility.
#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Def(DefKind),
    Mod,
    Use,
    ExternCrate,
    ExternBlock,
    MacroRules,
    MacroCall,
}

/// The brackets of the attributes that the tokens start with, and the rest. Inner attributes have a `!`.
pub fn attributes(mut tokens: &[Token], are_inner: bool) -> (Vec<&Token>, &[Token]) {
    let mut brackets = Vec::new();
    while let [hash, rest @ ..] = tokens
        && hash.is_punct('#')
        && rest.first().is_some_and(|next| next.is_punct('!') == are_inner)
        && let [inside, rest @ ..] = &rest[usize::from(are_inner)..]
        && inside.inside(Delimiter::Bracket).is_some()
    {
        brackets.push(inside);
        tokens = rest;
    }
    (brackets, tokens)
}

pub fn visibility_len(tokens: &[Token]) -> usize {
    let restricts = |token: &Token| {
        matches!(token.inside(Delimiter::Parenthesis).map(|inside| &inside[..]), Some([first, rest @ ..])
            if first.is("in") || rest.is_empty() && matches!(first.word(), Some("crate" | "self" | "super")))
    };
    match tokens {
        [first, ..] if matches!(first.fragment(), Some((Fragment::Vis, _))) => 1,
        [first, second, ..] if first.is("pub") && restricts(second) => 2,
        [first, ..] if first.is("pub") => 1,
        _ => 0,
    }
}

/// The path that the tokens start with, up to any generic arguments, and the rest.
pub fn path(tokens: &[Token]) -> Option<(SimplePath, &[Token])> {
    let first = tokens.first()?;
    let (mut path, mut rest) = match (&first.kind, first.fragment()) {
        (TokenKind::DollarCrate(krate), _) => {
            (SimplePath { root: Root::Crate(*krate), segments: Vec::new() }, &tokens[1..])
        }
        (_, Some((Fragment::Path | Fragment::Ty | Fragment::Meta, inside))) => (path(inside)?.0, &tokens[1..]),
        (TokenKind::Punct(':', true), _) => (SimplePath { root: Root::Global, segments: Vec::new() }, tokens),
        _ => (SimplePath { root: Root::Here, segments: vec![first.name()?] }, &tokens[1..]),
    };
    while let Some([next, after @ ..]) = strip_operator(rest, "::")
        && let Some(name) = next.name()
    {
        path.segments.push(name);
        rest = after;
    }
    Some((path, rest))
}

/// The path and the arguments of the macro call that the tokens start with, and the rest.
pub fn macro_call(tokens: &[Token]) -> Option<(SimplePath, &Token, &[Token])> {
    let second = tokens.get(1).filter(|it| it.is_punct('!') || it.is_punct(':'));
    if second.is_none() || matches!(tokens[0].word(), Some("if" | "while" | "match" | "return" | "break")) {
        return None;
    }
    match path(tokens)? {
        (path, [bang, arguments, rest @ ..]) if bang.is_punct('!') && arguments.any_group().is_some() => {
            Some((path, arguments, rest))
        }
        _ => None,
    }
}

/// The keyword of the item that the tokens start with, and the tokens after it.
pub fn keyword(tokens: &[Token]) -> Option<(Keyword, &[Token])> {
    if macro_call(tokens).is_some() {
        return Some((Keyword::MacroCall, tokens));
    }
    let [first, rest @ ..] = tokens else { return None };
    let next = rest.first().and_then(Token::word);
    let def = |kind| Some((Keyword::Def(kind), rest));
    match (first.word()?, next) {
        ("fn", Some(_)) => def(DefKind::Fn),
        ("const", Some("fn" | "unsafe" | "async" | "extern")) | ("unsafe" | "async" | "safe" | "auto", Some(_)) => {
            keyword(rest)
        }
        ("const", Some(_)) => def(DefKind::Const),
        ("static", Some("mut")) => Some((Keyword::Def(DefKind::Static), &rest[1..])),
        ("static", Some(_)) => def(DefKind::Static),
        ("struct", _) => def(DefKind::Struct),
        ("enum", _) => def(DefKind::Enum),
        ("union", Some(name)) if name != "as" => def(DefKind::Union),
        ("type", _) => def(DefKind::Alias),
        ("trait", _) => def(DefKind::Trait),
        ("impl", _) => def(DefKind::Impl),
        ("mod", _) => Some((Keyword::Mod, rest)),
        ("use", _) => Some((Keyword::Use, rest)),
        ("macro_rules", None) if rest.first()?.is_punct('!') => Some((Keyword::MacroRules, &rest[1..])),
        ("extern", Some("crate")) => Some((Keyword::ExternCrate, &rest[1..])),
        ("extern", _) => {
            let after_abi = &rest[usize::from(next.is_none() && !rest.first()?.is_braces())..];
            if after_abi.first()?.is_braces() { Some((Keyword::ExternBlock, after_abi)) } else { keyword(after_abi) }
        }
        _ => None,
    }
}

/// The number of tokens in the item that the tokens start with, attributes included.
pub fn item_len(tokens: &[Token]) -> Option<usize> {
    let (_, rest) = attributes(tokens, false);
    if let Some((Fragment::Item, _)) = rest.first()?.fragment() {
        return Some(tokens.len() - rest.len() + 1);
    }
    let (keyword, rest) = keyword(&rest[visibility_len(rest)..])?;
    let end = match keyword {
        Keyword::Use | Keyword::ExternCrate | Keyword::Def(DefKind::Const | DefKind::Static | DefKind::Alias) => {
            rest.iter().position(|token| token.is_punct(';'))?
        }
        _ => {
            let is_body = |token: &Token| token.is_braces() || matches!(token.fragment(), Some((Fragment::Block, _)));
            outside_angles(rest, |token| token.is_punct(';') || is_body(token))?
        }
    };
    Some(tokens.len() - rest.len() + end + 1)
}

/// The index of the first token outside all `<` and `>` that passes the test. A closing `>` counts as outside.
pub fn outside_angles(tokens: &[Token], test: impl Fn(&Token) -> bool) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Punct('<', _) => depth += 1,
            TokenKind::Punct('>', _) if depth > 0 && !tokens[index - 1].is_punct('-') => depth -= 1,
            _ => {}
        }
        if depth == 0 && test(token) {
            return Some(index);
        }
    }
    None
}

/// The items of a module or a block, each with its attributes. In a block, a macro call that is a statement is one.
pub fn items(tokens: &[Token]) -> Vec<&[Token]> {
    let mut rest = attributes(tokens, true).1;
    let mut items = Vec::new();
    while !rest.is_empty() {
        let len = match macro_call(attributes(rest, false).1) {
            Some((_, arguments, after)) if after.first().is_none_or(|it| it.is_punct(';') || arguments.is_braces()) => {
                Some(rest.len() - after.len())
            }
            Some(_) => None,
            None => item_len(rest),
        };
        items.extend(len.map(|len| &rest[..len]));
        // Whatever follows braces in an expression starts no item, so any other statement may be left there.
        let skipped = || rest.iter().position(|token| token.is_punct(';') || token.is_braces()).map(|at| at + 1);
        rest = &rest[len.or_else(skipped).unwrap_or(rest.len())..];
    }
    items
}

/// The trait, if there is one, and the type of an `impl`, from the tokens after that word. Also gives its generics.
pub fn impl_header(tokens: &[Token]) -> (&[Token], Option<&[Token]>, &[Token]) {
    let has_generics = tokens.first().is_some_and(|first| first.is_punct('<'));
    let generics_len = outside_angles(tokens, |_| true).filter(|_| has_generics).map_or(0, |close| close + 1);
    let (generics, rest) = tokens.split_at(generics_len);
    let header = &rest[..outside_angles(rest, |token| token.is("where") || token.is_braces()).unwrap_or(rest.len())];
    match outside_angles(header, |token| token.is("for")).filter(|at| *at > 0) {
        Some(at) => (generics, Some(&header[..at]), &header[at + 1..]),
        None => (generics, None, header),
    }
}

/// The brackets of each variant's attributes, and its name, from the inside of an enum.
pub fn variants(mut tokens: &[Token]) -> Vec<(Vec<&Token>, Name)> {
    let mut variants = Vec::new();
    while let (brackets, [first, rest @ ..]) = attributes(tokens, false) {
        variants.extend(first.name().map(|name| (brackets, name)));
        // Among generic arguments in a discriminant, a comma is followed by a `>` before the next variant's `=`.
        let has_turbofish = |end: usize| rest[..end].windows(2).any(|it| it[0].is_punct(':') && it[1].is_punct('<'));
        let end = match rest.iter().position(|token| token.is_punct(',')) {
            Some(end) if has_turbofish(end) => outside_angles(rest, |token| token.is_punct(',')),
            end => end,
        };
        tokens = &rest[end.map_or(rest.len(), |end| end + 1)..];
    }
    variants
}
