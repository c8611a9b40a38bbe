//! Statements that give a meaning to the tokens of options and attributes, which are otherwise not in the expansion.
//!
//! An editor finds what a token means by its span. So for `#[builtin(position)]` there is a
//! `use vocabulary::attribute::builtin::{position as _};` whose last word has the user's span.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::format_ident;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprRange, Token};

use super::vocabulary::Word;
use crate::tokens::{Paths, code, group, is_punct};

/// To complete a name, rust-analyzer expands the macro once more, with this text at the cursor.
const CURSOR: &str = "raCompletionMarker";

/// The words whose parentheses hold constant expressions.
const TAKE_CONSTANTS: [&str; 5] = ["workgroup_size", "subgroup_size", "push_constants", "chunks", "location"];

/// `attributes` has what stands between the brackets of each, with commas between them.
pub fn mentions(options: TokenStream, attributes: TokenStream) -> TokenStream {
    let (Paths { rt, .. }, all) = (Paths::new(), Word::all());
    let of_kind = |(kind, tokens)| {
        let kind = all.get(kind).expect("the documentation has words of both kinds");
        list(&code!(#rt::vocabulary), kind, tokens)
    };
    let statements = [("option", options), ("attribute", attributes)].map(of_kind);
    code!(#[allow(unused_imports)] { #(#statements)* };)
}

/// Mentions the words in the parentheses of `outer`, whose module is in `parent`.
fn list(parent: &TokenStream, outer: &Word, tokens: TokenStream) -> TokenStream {
    let name = outer.ident(Span::mixed_site());
    let module = code!(#parent::#name);
    let mut names = Vec::new();
    let mut nested = TokenStream::new();
    for entry in Vec::from_iter(tokens).split(|token| is_punct(token, ',')) {
        let [TokenTree::Ident(written), rest @ ..] = entry else { continue };
        let Some(word) = outer.get(&written.to_string()) else {
            names.push(half_typed(written));
            continue;
        };
        let name = word.ident(written.span());
        names.push(code!(#name as _));
        match rest.first().and_then(|token| group(token, Delimiter::Parenthesis)) {
            Some(arguments) if word.takes_words() => nested.extend(list(&module, word, arguments.stream())),
            Some(arguments) if TAKE_CONSTANTS.contains(&word.name) => nested.extend(constants(arguments.stream())),
            _ => {}
        }
    }
    code!(use #module::{#(#names),*}; #nested)
}

/// The word itself would be an unresolved import, so it stands there only while it is being completed. Otherwise a
/// longer import that means nothing takes its place, since completion looks at the same offset in both expansions.
fn half_typed(word: &Ident) -> TokenStream {
    if word.to_string().contains(CURSOR) {
        return code!(#word);
    }
    let unused = format_ident!("_{}", word, span = Span::mixed_site());
    code!(self as #unused)
}

/// rust-analyzer resolves the names in an array's length, and objects neither to its type nor to a half-typed name.
fn constants(tokens: TokenStream) -> TokenStream {
    let expressions = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens).into_iter().flatten();
    let lengths = expressions.flat_map(|expression| match expression {
        Expr::Range(ExprRange { start, end, .. }) => start.into_iter().chain(end).map(|end| *end).collect(),
        other => vec![other],
    });
    // A literal means nothing more, and rust-analyzer panics at a length that is a float.
    let is_literal = |length: &Expr| match length {
        Expr::Unary(negated) => matches!(*negated.expr, Expr::Lit(_)),
        other => matches!(other, Expr::Lit(_)),
    };
    let lengths = lengths.filter(|length| !is_literal(length));
    code!(#(let _: [(); #lengths];)*)
}
