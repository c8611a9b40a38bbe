//! Refuses a type that another attribute macro alters, since a shader is compiled from the type as it was written.
//!
//! One derive goes before the type's attributes and notes its shape. Another goes after them, and compares.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

use crate::item::{Attribute, Item};
use crate::tokens::*;

/// Attributes that leave a type as it is.
const INERT: [&str; 12] = [
    "allow",
    "cfg",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "non_exhaustive",
    "repr",
    "warn",
];

pub fn is_possible(item: &Item) -> bool {
    item.attributes.iter().any(may_alter)
}

pub fn may_alter(attribute: &Attribute) -> bool {
    !INERT.contains(&&*attribute.name)
}

pub fn note(item: &Item) -> Option<TokenStream> {
    let template = "#[allow(nonstandard_style)] const #0: ::core::primitive::u64 = #1;";
    Some(code(template, &[&name_of_note(item)?, &shape(item)]))
}

pub fn compare(item: &Item) -> Option<TokenStream> {
    let name = item.name()?;
    let message = string(&format!(
        "an attribute below `#[shader]` alters `{name}`, and a shader would not see that; put it above `#[shader]`"
    ));
    let arguments = [&name_of_note(item)?, &shape(item), &message];
    Some(code_at("const _: () = ::core::assert!(#0 == #1, #2);", &arguments, Span::call_site().located_at(name.span())))
}

fn name_of_note(item: &Item) -> Option<TokenStream> {
    Some(one(ident(&format!("__shader_shape_of_{}", bare(&item.name()?)), Span::call_site())))
}

/// A hash of the `repr`, and of the members without their attributes.
fn shape(item: &Item) -> TokenStream {
    let reprs = item.attributes.iter().filter(|attribute| attribute.name == "repr");
    let mut words = Vec::new();
    reprs.for_each(|repr| spell(stream(&repr.arguments), &mut words));
    item.members().iter().for_each(|member| spell(stream(&member.rest), &mut words));
    code(&hash(words).to_string(), &[])
}

/// Leaves out the commas and the brackets, which a macro that only prints the type again may add or drop.
fn spell(tokens: TokenStream, words: &mut Vec<String>) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(inner) => spell(inner.stream(), words),
            _ if is_punct(&token, '#') => drop(tokens.next_if(|next| group(next, Delimiter::Bracket).is_some())),
            _ if is_punct(&token, ',') => {}
            _ => words.push(token.to_string()),
        }
    }
}
