//! An entry point as rustdoc sees it: one page, which is the companion's, with the function's documentation.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use shader_compiler::ParamKinds;
use syn::parse::Parser;
use syn::{AttrStyle, Attribute};

use crate::item::{Function, Item, Kind, name_of, split_inner_attributes};
use crate::options::Options;
use crate::signature::name_of_generic;
use crate::tokens::{code, regrouped};
use crate::{companion, rewrite};

/// The documentation is moved and not copied, so that its examples are tested once.
pub fn entry_point(mut item: Item, options: &Options, kinds: &[ParamKinds]) -> TokenStream {
    let Kind::Function(function) = &mut item.kind else { unreachable!("an entry point is a function") };
    let mut attributes = std::mem::take(&mut item.attributes);
    attributes.extend(take_inner_docs(function));
    if !attributes.iter().any(|attribute| is_doc(attribute) && attribute.meta.require_name_value().is_ok()) {
        let summary = companion::summary(function);
        attributes.push(syn::parse_quote!(#[doc = #summary]));
    }
    let header = header(function);
    let lines = ["", "The shader is this function:", "```text"].into_iter().chain(header.lines()).chain(["```"]);
    // A comment's text starts with a blank, and rustdoc indents by the least.
    attributes.extend(lines.map(|line| format!(" {line}")).map(|line| syn::parse_quote!(#[doc = #line])));
    let companion = companion::outline(function, &attributes, options, kinds);
    item.attributes = attributes.into_iter().filter(|attribute| !is_doc(attribute)).collect();
    let function = rewrite::cleaned(item);
    code!(#[doc(hidden)] #function #companion)
}

fn is_doc(attribute: &Attribute) -> bool {
    name_of(attribute) == "doc"
}

/// The `//!` comments of the body, as outer attributes.
fn take_inner_docs(function: &mut Function) -> Vec<Attribute> {
    let TokenTree::Group(body) = &function.body else { return Vec::new() };
    let (attributes, statements) = split_inner_attributes(body);
    let (docs, others): (Vec<_>, Vec<_>) =
        Attribute::parse_inner.parse2(attributes).into_iter().flatten().partition(is_doc);
    if !docs.is_empty() {
        function.body = regrouped(body, code!(#(#others)* #statements));
    }
    docs.into_iter().map(|doc| Attribute { style: AttrStyle::Outer, ..doc }).collect()
}

/// The function's signature without its bounds, and with its parameters as the user laid them out.
fn header(function: &Function) -> String {
    let syn::Signature { ident, generics, paren_token, inputs, output, .. } = &function.signature;
    let names: Vec<_> = generics.params.iter().filter_map(name_of_generic).map(ToString::to_string).collect();
    let generics = if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) };
    // Where a macro has written the function, the source has only that macro's variables.
    let written = paren_token.span.join().source_text().filter(|text| text.starts_with('(') && !text.contains('$'));
    let params = written.unwrap_or_else(|| code!((#inputs)).to_string());
    format!("fn {ident}{generics}{params} {}", output.to_token_stream())
}
