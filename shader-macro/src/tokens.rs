//! Building and taking apart token streams. syn's own would cost each user's build its printing half.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};

pub fn stream<'t>(tokens: impl IntoIterator<Item = &'t TokenTree>) -> TokenStream {
    tokens.into_iter().cloned().collect()
}

pub fn one(token: impl Into<TokenTree>) -> TokenStream {
    token.into().into()
}

pub fn string(text: &str) -> TokenStream {
    one(Literal::string(text))
}

pub fn ident(name: &str, span: Span) -> Ident {
    match name.strip_prefix("r#") {
        Some(raw) => Ident::new_raw(raw, span),
        None => Ident::new(name, span),
    }
}

/// An identifier's text, without `r#`.
pub fn bare(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").to_owned()
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Parses a template, in which `#0` stands for the first argument, `rt` for the runtime and `p` for its private
/// module. Its variables can't clash with the user's.
pub fn code(template: &str, arguments: &[&TokenStream]) -> TokenStream {
    code_at(template, arguments, Span::mixed_site())
}

pub fn code_at(template: &str, arguments: &[&TokenStream], span: Span) -> TokenStream {
    fn fill(template: TokenStream, arguments: &[&TokenStream], span: Span) -> TokenStream {
        let (mut out, mut tokens) = (Vec::new(), template.into_iter().peekable());
        while let Some(mut token) = tokens.next() {
            if let TokenTree::Group(group) = &token {
                token = Group::new(group.delimiter(), fill(group.stream(), arguments, span)).into();
            } else if is_punct(&token, '#')
                && let Some(number) = tokens.next_if(|next| matches!(next, TokenTree::Literal(_)))
            {
                out.extend(
                    number
                        .to_string()
                        .parse()
                        .ok()
                        .and_then(|index: usize| arguments.get(index))
                        .map(|it| (*it).clone()),
                );
                continue;
            }
            token.set_span(span);
            out.push(token.into());
        }
        out.into_iter().collect()
    }
    let template = with_path(
        &with_path(template, "p::", "rt::__private::"),
        "rt::",
        &format!("{}::", crate::compiler::runtime_path()),
    );
    fill(template.parse().unwrap_or_default(), arguments, span)
}

/// Writes out an abbreviation wherever it starts a word.
fn with_path(template: &str, short: &str, full: &str) -> String {
    let join = |text: String, rest: &str| {
        let is_inside_word = text.ends_with(|last: char| last.is_alphanumeric() || last == '_');
        text + if is_inside_word { short } else { full } + rest
    };
    let mut parts = template.split(short);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, join)
}

pub fn error(message: &str, span: Span) -> TokenStream {
    let mut text = Literal::string(message);
    text.set_span(span);
    code_at("::core::compile_error! { #0 }", &[&one(text)], span)
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident.to_string() == word)
}

pub fn group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    if let TokenTree::Group(group) = token { Some(group).filter(|group| group.delimiter() == delimiter) } else { None }
}

/// A group like the given one, with other contents.
pub fn regrouped(model: &Group, contents: TokenStream) -> TokenTree {
    let mut group = Group::new(model.delimiter(), contents);
    group.set_span(model.span());
    group.into()
}

/// Whether what a `macro_rules!` variable held needs parentheses to stay in one piece.
fn needs_parentheses(tokens: &[TokenTree]) -> bool {
    const STARTS_NO_VALUE: [&str; 13] =
        ["pub", "fn", "struct", "enum", "const", "static", "impl", "mod", "use", "trait", "type", "let", "unsafe"];
    let [first, _, ..] = tokens else { return false };
    if is_punct(first, '#') || is_punct(first, '\'') || STARTS_NO_VALUE.iter().any(|word| is_word(first, word)) {
        return false;
    }
    let depths = angle_depths(tokens);
    let is_operator = |(token, depth): (&TokenTree, &i32)| {
        *depth == 0
            && (is_word(token, "as")
                || matches!(token, TokenTree::Punct(it) if !matches!(it.as_char(), ':' | '<' | '>')))
    };
    let is_type = is_punct(first, '&')
        && !tokens[1..].iter().zip(&depths[1..]).any(|it| is_operator(it) && !is_punct(it.0, '\''));
    let opened =
        tokens.iter().filter(|it| is_punct(it, '<')).count() != tokens.iter().filter(|it| is_punct(it, '>')).count();
    opened || !is_type && tokens.iter().zip(&depths).any(is_operator)
}

/// The tokens of a stream, with the invisible groups of `macro_rules!` variables opened or made visible.
pub fn opened(tokens: TokenStream) -> Vec<TokenTree> {
    let mut out = Vec::new();
    for token in tokens {
        let Some(invisible) = group(&token, Delimiter::None) else {
            out.push(token);
            continue;
        };
        let inner = opened(invisible.stream());
        if needs_parentheses(&inner) {
            let mut visible = Group::new(Delimiter::Parenthesis, stream(&inner));
            visible.set_span(invisible.span());
            out.push(visible.into());
        } else {
            out.extend(inner);
        }
    }
    out
}

/// How many `<` are open at each token. A `<` and its `>` count as outside.
pub fn angle_depths(tokens: &[TokenTree]) -> Vec<i32> {
    let mut depth = 0;
    let at = |(index, token): (usize, &TokenTree)| {
        if is_punct(token, '>') && !(index > 0 && is_punct(&tokens[index - 1], '-')) {
            depth = (depth - 1).max(0);
        }
        let here = depth;
        depth += i32::from(is_punct(token, '<'));
        here
    };
    tokens.iter().enumerate().map(at).collect()
}

/// Splits a list of parameters or fields at its commas.
pub fn split_commas(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, depth) in angle_depths(tokens).into_iter().enumerate() {
        if depth == 0 && is_punct(&tokens[index], ',') {
            parts.push(&tokens[start..index]);
            start = index + 1;
        }
    }
    parts.extend(Some(&tokens[start..]).filter(|last| !last.is_empty()));
    parts
}

pub fn separated(parts: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let comma = code(",", &[]);
    parts.into_iter().flat_map(|part| [part, comma.clone()]).collect()
}
