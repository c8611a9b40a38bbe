//! Finds where an expression, a type or another fragment of a macro's input ends.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

use crate::build::Edition;
use crate::map::skim;
use crate::source::*;

/// How many commas of its own a fragment may have outside brackets, as in `Map<K, V>`.
const MAX_COMMAS: usize = 64;

pub(super) fn named(name: &str, edition: Edition) -> Option<Fragment> {
    Some(match name {
        "block" => Fragment::Block,
        "expr" if edition >= Edition::E2024 => Fragment::Expr,
        "expr" | "expr_2021" => Fragment::Expr2021,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if edition >= Edition::E2021 => Fragment::Pat,
        "pat" | "pat_param" => Fragment::PatParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Stmt,
        "tt" => Fragment::Tt,
        "ty" => Fragment::Ty,
        "vis" => Fragment::Vis,
        _ => return None,
    })
}

/// What a variable holds of the tokens that it matched.
pub(super) fn captured(fragment: Fragment, tokens: &[Token]) -> Vec<Token> {
    match (fragment, tokens) {
        (Fragment::Expr2021, _) => captured(Fragment::Expr, tokens),
        (Fragment::Vis, []) => {
            let nowhere = crate::diagnostic::Span::LIBRARY;
            vec![Token::group(Delimiter::Invisible(fragment), [], nowhere, nowhere.at)]
        }
        (Fragment::Ident | Fragment::Lifetime | Fragment::Tt, _) | (_, []) => tokens.to_vec(),
        (_, [only]) if only.fragment().is_some_and(|(own, _)| own == fragment) => tokens.to_vec(),
        (_, [first, ..]) => {
            let mut end = tokens[tokens.len() - 1].end();
            end.column = end.column.saturating_sub(1);
            vec![Token::group(Delimiter::Invisible(fragment), tokens, first.span, end)]
        }
    }
}

/// The number of tokens in the fragment that the input starts with, if it starts with one.
pub(super) fn len(fragment: Fragment, input: &[Token]) -> Option<usize> {
    let Some(first) = input.first() else { return (fragment == Fragment::Vis).then_some(0) };
    let held = first.fragment().map(|(held, _)| held);
    match fragment {
        Fragment::Tt => Some(unit_len(input)),
        Fragment::Expr2021 if first.is("_") || first.is("const") => None,
        Fragment::Expr2021 => parsed_len(Fragment::Expr, input),
        Fragment::Ident => (first.word().is_some_and(|word| word != "_")
            || matches!(first.kind, TokenKind::DollarCrate(_)))
        .then_some(1),
        Fragment::Lifetime => first.is_punct('\'').then_some(2),
        Fragment::Block => (first.is_braces() || held == Some(Fragment::Block)).then_some(1),
        Fragment::Vis if held == Some(Fragment::Vis) => Some(1),
        Fragment::Vis => Some(skim::visibility_len(input)),
        Fragment::Literal => literal_len(input),
        Fragment::Item | Fragment::Meta | Fragment::Stmt if held == Some(fragment) => Some(1),
        Fragment::Item => skim::item_len(input),
        Fragment::Stmt if let Some(len) = skim::item_len(input).filter(|_| skim::macro_call(input).is_none()) => {
            Some(len)
        }
        Fragment::Stmt if first.is("let") => {
            let ends = |token: &Token| token.is_punct('=') || token.is_punct(',') || token.is_punct(';');
            match skim::outside_angles(input, ends) {
                Some(at) if input[at].is_punct('=') => {
                    let end = at + 1 + parsed_len(Fragment::Expr, &input[at + 1..])?;
                    Some(end + if input.get(end).is_some_and(|next| next.is("else")) { 2 } else { 0 })
                }
                end => Some(end.unwrap_or(input.len())),
            }
        }
        Fragment::Stmt => parsed_len(Fragment::Expr, input),
        Fragment::Meta => {
            let (_, rest) = skim::path(input)?;
            let value_len = match (rest.first(), strip_operator(rest, "=")) {
                (_, Some(value)) => 1 + parsed_len(Fragment::Expr, value)?,
                (next, None) => next.and_then(Token::any_group).is_some().into(),
            };
            Some(input.len() - rest.len() + value_len)
        }
        Fragment::Expr | Fragment::Ty | Fragment::Pat | Fragment::PatParam | Fragment::Path => {
            parsed_len(fragment, input)
        }
    }
}

fn literal_len(input: &[Token]) -> Option<usize> {
    let sign = usize::from(input[0].is_punct('-'));
    let token = input.get(sign)?;
    let is_literal = match token.fragment() {
        Some((Fragment::Literal | Fragment::Expr, inside)) => literal_len(inside) == Some(inside.len()),
        _ => matches!(token.kind, TokenKind::Literal(_)) || token.is("true") || token.is("false"),
    };
    is_literal.then_some(sign + 1)
}

/// Asks syn, about as few tokens as it takes: those up to the first comma that the fragment doesn't reach past.
fn parsed_len(fragment: Fragment, input: &[Token]) -> Option<usize> {
    use Fragment::*;
    let may_start = match input.first()?.fragment() {
        None => !(fragment == Expr && input[0].is("let")),
        Some((held, _)) => match fragment {
            Expr => matches!(held, Expr | Literal | Path | Block),
            Ty | Path => matches!(held, Ty | Path),
            _ => matches!(held, Pat | PatParam | Literal | Expr | Path),
        },
    };
    if !may_start {
        return None;
    }
    let statement = input.iter().enumerate().take_while(|(at, _)| *at == 0 || !input[at - 1].is_punct(';'));
    let stops = statement.filter(|(_, token)| token.is_punct(',') || token.is_punct(';')).map(|(at, _)| at);
    let is_last = |end: &usize| input.get(*end).is_none_or(|stop| stop.is_punct(';'));
    for end in stops.chain([input.len()]).take(MAX_COMMAS) {
        let parse = |stream: ParseStream| {
            match fragment {
                Expr => drop(stream.parse::<syn::Expr>()?),
                Ty => drop(stream.parse::<syn::Type>()?),
                Path => drop(stream.parse::<syn::Path>()?),
                Pat => drop(syn::Pat::parse_multi_with_leading_vert(stream)?),
                _ => drop(syn::Pat::parse_single(stream)?),
            }
            Ok(stream.parse::<TokenStream>()?.into_iter().count())
        };
        match &input[..end] {
            [only] if only.fragment().is_some() => return Some(1),
            tokens if let Ok(left) = parse.parse2(tokens.iter().map(outline).collect()) => return Some(end - left),
            _ if is_last(&end) => break,
            _ => {}
        }
    }
    None
}

/// A token for syn, with a stand-in for whatever can't change where a fragment ends.
fn outline(token: &Token) -> TokenTree {
    use proc_macro2::{Delimiter as D, Group, Ident, Literal, Punct, Spacing};
    let name = || TokenTree::from(Ident::new("x", Span::call_site()));
    match &token.kind {
        TokenKind::Ident(word) if word.is_ascii() && !word.contains('#') => Ident::new(word, Span::call_site()).into(),
        TokenKind::Ident(_) | TokenKind::DollarCrate(_) => name(),
        TokenKind::Literal(_) => Literal::u8_unsuffixed(0).into(),
        TokenKind::Punct(character, is_joint) => {
            Punct::new(*character, if *is_joint { Spacing::Joint } else { Spacing::Alone }).into()
        }
        TokenKind::Group(group) => match group.delimiter {
            Delimiter::Parenthesis => Group::new(D::Parenthesis, name().into()).into(),
            Delimiter::Bracket => Group::new(D::Bracket, name().into()).into(),
            Delimiter::Brace | Delimiter::Invisible(Fragment::Block) => Group::new(D::Brace, TokenStream::new()).into(),
            Delimiter::Invisible(_) => name(),
        },
    }
}
