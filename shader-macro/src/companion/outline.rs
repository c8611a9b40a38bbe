//! The companion as an editor and rustdoc see it. Neither runs it, so it has only the members that a user may call,
//! without bodies, and their signatures name only what is public.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use shader_abi::stage;
use shader_compiler::ParamKinds;
use syn::Attribute;
use syn::ext::IdentExt;

use super::{Companion, Header, View, allowed_lints, conditional_param, declaration, summary};
use crate::item::{Function, name_of};
use crate::options::Options;
use crate::param::Param;
use crate::signature::Signature;
use crate::tokens::{Paths, code, has_word};

/// The function's attributes that are the companion's too.
const SHARED_ATTRIBUTES: [&str; 3] = ["doc", "deprecated", "allow"];

/// `attributes` are the function's.
pub fn outline(function: &Function, attributes: &[Attribute], options: &Options, kinds: &[ParamKinds]) -> TokenStream {
    if let Some(error) = conditional_param(function) {
        return error;
    }
    let paths = &Paths::new();
    let shared: Vec<_> = attributes.iter().filter(|it| SHARED_ATTRIBUTES.contains(&&*name_of(it))).collect();
    let summary = summary(function);
    let summary = (!shared.iter().any(|it| name_of(it) == "doc")).then(|| code!(#[doc = #summary]));
    let declaration = declaration(function);
    let mut out = code!(#(#shared)* #summary #declaration);

    let instances = Signature::instances(function, options, kinds);
    let generic = Signature::generic(function, options.stage, kinds, &instances);
    let companion = |signature, generics| Companion {
        view: View::Outline,
        generics,
        ..Companion::new(function, options, signature, paths)
    };
    for signature in &instances {
        let instance = companion(signature, None);
        out.extend(instance.implementation(instance.constants(options.stage.is_some_and(stage::has_workgroups))));
        if !signature.arguments().is_empty() {
            out.extend(implement_instance(&instance.function, code!(())));
        }
        if generic.is_none() {
            out.extend(instance.methods(options.stage));
        }
    }
    if let Some(signature) = &generic {
        out.extend(companion(signature, Some(&function.signature.generics)).methods(options.stage));
    }
    out
}

/// What `#[shader(instance)]` adds to an alias.
pub fn instance_in_outline(alias: &Ident) -> TokenStream {
    let site = unused_name("Here", &alias.to_token_stream());
    let (allowed, implementation) = (allowed_lints(), implement_instance(&code!(#alias), code!(#site)));
    code!(#allowed const _: () = { pub struct #site; #implementation };)
}

fn implement_instance(companion: &TokenStream, site: TokenStream) -> TokenStream {
    let (Paths { rt, p }, allowed) = (Paths::new(), allowed_lints());
    code! {
        #allowed
        unsafe impl #rt::Instance<#site> for #companion {
            #[doc(hidden)] const __COMPILED: &'static #p::Compiled = #p::instance(&[], 0);
            #[doc(hidden)] type __OnCpu = ();
        }
    }
}

/// A name for a type of ours that hides none of the user's in these tokens.
pub(super) fn unused_name(wanted: &str, taken: &TokenStream) -> Ident {
    let mut name = wanted.to_owned();
    while has_word(taken.clone(), &name) {
        name.push('_');
    }
    Ident::new(&name, Span::mixed_site())
}

impl Companion<'_> {
    /// `ty` is made from a parameter's type. Where it takes a private trait to work that out, an outline has a generic
    /// parameter in its place, whose name ends in `part`.
    pub(super) fn nameable(&self, ty: TokenStream, param: &Param, part: &str, header: &mut Header) -> TokenStream {
        if self.view == View::Whole || !has_word(ty.clone(), "__private") {
            return ty;
        }
        let written = param.name.unraw().to_string();
        let wanted: String = written.split('_').flat_map(capitalized).chain(part.chars()).collect();
        let wanted = wanted.trim_start_matches(|first: char| !first.is_alphabetic());
        let (signature, generics) = (self.written, &header.generics);
        let name = unused_name(wanted, &code!(#signature #generics));
        header.generics.extend(code!(#name,));
        header.notes.push(format!("`{name}` follows from the type of the shader's parameter `{written}`."));
        name.into_token_stream()
    }
}

fn capitalized(word: &str) -> impl Iterator<Item = char> {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))
}
