//! What all parts of the expansion write with.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

/// As `quote!`, but its variables can't clash with the user's.
macro_rules! code {
    ($($token:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($token)*) };
}
pub(crate) use code;

/// How the expansion names the runtime, and the runtime's private module.
pub struct Paths {
    pub rt: TokenStream,
    pub p: TokenStream,
}

impl Paths {
    pub fn new() -> Self {
        Self::at(Span::mixed_site())
    }

    pub fn at(span: Span) -> Self {
        let in_editor = crate::compiler::is_in_editor().then(crate::editor::runtime_path).flatten();
        let path = in_editor.as_deref().unwrap_or(crate::compiler::runtime_path());
        let rt = respanned(path.parse().expect("a path is made of tokens"), span);
        Self { p: quote_spanned!(span=> #rt::__private), rt }
    }
}

pub fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan).collect()
}

/// In an editor, the name with an empty span at its start. Go-to-definition still leads there, but hover and rename don't
/// take it for a meaning of the user's token.
pub fn detached(name: &Ident) -> Ident {
    let mut name = name.clone();
    if crate::compiler::is_in_editor() {
        name.set_span(name.span().unwrap().start().into());
    }
    name
}

/// A group like the given one, with other contents.
pub fn regrouped(model: &Group, contents: TokenStream) -> TokenTree {
    let mut group = Group::new(model.delimiter(), contents);
    group.set_span(model.span());
    group.into()
}

pub fn error(message: &str, span: Span) -> TokenStream {
    let mut text = Literal::string(message);
    text.set_span(span);
    // At the user's span, `::core` would be missing in the edition 2015.
    quote_spanned!(span=> compile_error! { #text })
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// Whether the word is among the tokens, at any depth.
pub fn has_word(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == word,
        TokenTree::Group(group) => has_word(group.stream(), word),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

pub fn group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    if let TokenTree::Group(group) = token { Some(group).filter(|group| group.delimiter() == delimiter) } else { None }
}

/// rustc ignores the invisible group of a `macro_rules!` variable once another macro has taken it out of its stream and
/// written it again. So `$n * 2` gets parentheses if `$n` is a sum, and any other such group is opened.
pub fn with_visible_groups(tokens: TokenStream) -> TokenStream {
    visible(tokens, |brackets| regrouped(brackets, with_visible_groups(brackets.stream())))
}

/// The same for one level. Brackets that are passed on whole keep the meaning of what they hold.
pub fn with_visible_outer_groups(tokens: TokenStream) -> TokenStream {
    visible(tokens, |brackets| brackets.clone().into())
}

fn visible(tokens: TokenStream, in_brackets: fn(&Group) -> TokenTree) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_one_of = |at: Option<usize>, puncts: [char; 2]| {
        at.and_then(|at| tokens.get(at)).is_some_and(|token| puncts.iter().any(|punct| is_punct(token, *punct)))
    };
    let make_visible = |(at, token): (usize, &TokenTree)| -> TokenStream {
        let TokenTree::Group(group) = token else { return token.clone().into() };
        if group.delimiter() != Delimiter::None {
            return in_brackets(group).into();
        }
        let inside = visible(group.stream(), in_brackets);
        if !needs_grouping(&inside) {
            inside
        } else if is_one_of(at.checked_sub(1), ['<', ',']) && is_one_of(Some(at + 1), ['>', ',']) {
            quote!({ #inside })
        } else {
            quote_spanned!(group.span()=> (#inside))
        }
    };
    tokens.iter().enumerate().map(make_visible).collect()
}

/// Whether these tokens are an expression that its neighbours could bind to a part of.
pub fn needs_grouping(tokens: &TokenStream) -> bool {
    use syn::Expr::*;
    match syn::parse2(tokens.clone()) {
        Ok(Binary(_) | Cast(_) | Range(_) | Unary(_) | Field(_) | Closure(_) | Struct(_) | If(_) | Match(_)) => true,
        Ok(Reference(_)) => syn::parse2::<syn::Type>(tokens.clone()).is_err(),
        _ => false,
    }
}
