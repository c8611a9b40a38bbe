//! The attribute's expansion in an editor. Nothing is compiled there, and `cargo check` brings the shader's errors.
//!
//! The item is repaired if it is half typed, each word of its options and attributes gets a meaning, and its companion is
//! an outline, which has only what a user may call.

mod manifest;
mod mentions;
mod repair;
mod vocabulary;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, FnArg, Meta};

use crate::item::{Item, Kind};
use crate::options::Options;
use crate::tokens::{Paths, code, group, is_punct};
use crate::{companion, rewrite};
pub use manifest::runtime_path;
use mentions::mentions;
pub use repair::repaired;

/// The module that the runtime holds for [`mentions`] to name.
pub fn vocabulary() -> TokenStream {
    let module = vocabulary::Word::all().module();
    code!(#[doc(hidden)] #module)
}

/// Where an item has a syntax error, rust-analyzer gives an attribute a patched copy, in which one word may stand for a
/// whole block. It undoes that in what the attribute returns, so a second macro gets what the user wrote.
pub fn attribute(options: proc_macro::TokenStream, item: proc_macro::TokenStream) -> TokenStream {
    // The item would vanish with a macro that can't be found.
    if runtime_path().is_none() {
        return expand(options, item);
    }
    let (Paths { p, .. }, options, item) = (Paths::new(), TokenStream::from(options), TokenStream::from(item));
    code!(#p::in_editor! { [#options] #item })
}

/// An editor doesn't say whether the item is in an `impl`, so nothing stands beside one that could be.
pub fn expand(options: proc_macro::TokenStream, item: proc_macro::TokenStream) -> TokenStream {
    let (options, mut item) = (TokenStream::from(options), Item::parse(repaired(item).into()));
    match &mut item.kind {
        Kind::Function(function) => {
            let mut attributes = Vec::new();
            for input in &mut function.signature.inputs {
                if let FnArg::Typed(param) = input {
                    attributes.extend(param.attrs.iter().map(|attribute| attribute.meta.to_token_stream()));
                    param.attrs.retain(|attribute| !is_unfinished(attribute));
                }
            }
            // In the body, the function's generic parameters are in scope.
            function.start_with(mentions(options.clone(), code!(#(#attributes),*)));
            let options = (!options.is_empty()).then(|| Options::parse(options));
            let companion = options.map(|options| companion::outline(function, &item.attributes, &options, &[]));
            let function = rewrite::cleaned(item);
            code!(#function #companion)
        }
        Kind::Named(alias) if Options::is_instance(&options) => {
            let (mentions, instance) = (mentions(options, code!()), companion::instance_in_outline(alias));
            code!(const _: () = { #mentions }; #item #instance)
        }
        Kind::Type(_) | Kind::Module(..) => {
            let mut attributes = Vec::new();
            own_attributes(item.tokens.clone(), &mut attributes);
            let (mentions, item) = (mentions(options, code!(#(#attributes),*)), rewrite::rewritten(item));
            code!(const _: () = { #mentions }; #item)
        }
        Kind::Named(_) | Kind::Other => item.into_token_stream(),
    }
}

/// On a parameter, each of rustc's attributes takes arguments. So a bare word that is not ours is half typed.
fn is_unfinished(attribute: &Attribute) -> bool {
    matches!(attribute.meta, Meta::Path(_)) && !rewrite::is_own(attribute)
}

/// Collects what stands between the brackets of our attributes, at any depth.
fn own_attributes(tokens: TokenStream, found: &mut Vec<TokenStream>) {
    let mut follows_pound = false;
    for token in tokens {
        if let Some(brackets) = group(&token, Delimiter::Bracket).filter(|_| follows_pound) {
            let name = brackets.stream().into_iter().next().map(|name| name.to_string()).unwrap_or_default();
            found.extend(shader_compiler::input::OWN_ATTRIBUTES.contains(&&*name).then(|| brackets.stream()));
        } else if let TokenTree::Group(inner) = &token {
            own_attributes(inner.stream(), found);
        }
        follows_pound = is_punct(&token, '#');
    }
}
