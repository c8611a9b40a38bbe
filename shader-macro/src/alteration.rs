//! Refuses a type that another attribute macro alters, since a shader is compiled from the type as it was written.
//!
//! One derive goes before the type's attributes and notes its shape. Another goes after them, and compares.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote_spanned};
use shader_compiler::hash;
use syn::{Attribute, Data, DeriveInput};

use crate::item::name_of;
use crate::tokens::{code, group, is_punct};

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

pub fn may_alter(attribute: &Attribute) -> bool {
    !INERT.contains(&&*name_of(attribute))
}

pub fn note(ty: &DeriveInput) -> Option<TokenStream> {
    let note = name_of_note(ty);
    let shape = shape(ty);
    Some(code!(#[allow(nonstandard_style)] const #note: ::core::primitive::u64 = #shape;))
}

pub fn compare(ty: &DeriveInput) -> Option<TokenStream> {
    let name = &ty.ident;
    let note = name_of_note(ty);
    let shape = shape(ty);
    let message = format!(
        "an attribute below `#[shader]` alters `{name}`, and a shader would not see that; put it above `#[shader]`"
    );
    let span = Span::call_site().located_at(name.span());
    Some(quote_spanned!(span=> const _: () = ::core::assert!(#note == #shape, #message);))
}

fn name_of_note(ty: &DeriveInput) -> Ident {
    format_ident!("__shader_shape_of_{}", ty.ident, span = Span::call_site())
}

/// A hash of the `repr`, and of the members without their attributes.
fn shape(ty: &DeriveInput) -> u64 {
    let mut words = Vec::new();
    for repr in ty.attrs.iter().filter(|attribute| name_of(attribute) == "repr") {
        spell(repr.meta.to_token_stream(), &mut words);
    }
    match &ty.data {
        Data::Struct(data) => {
            data.fields.iter().for_each(|syn::Field { ident, ty, .. }| spell(code!(#ident #ty), &mut words))
        }
        Data::Enum(data) => spell(data.variants.to_token_stream(), &mut words),
        Data::Union(data) => spell(data.fields.to_token_stream(), &mut words),
    }
    hash(words)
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
