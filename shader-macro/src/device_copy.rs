//! Implements `DeviceCopy` for a struct or an enum, on the condition that all its fields have it.
//!
//! The host trusts the result with memory safety. So it comes from a derive, the item's last attribute, which sees the
//! type as rustc will: with `cfg` and `cfg_attr` settled, and after every other attribute macro.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;
use syn::{Data, DeriveInput, Fields, Type, Variant};

use crate::item::{name_of, words_in};
use crate::signature::name_of_generic;
use crate::tokens::{Paths, code, error, has_word};
use crate::{alteration, compiler};

const TAGS: [&str; 8] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];

pub fn derive(ty: &DeriveInput) -> Option<TokenStream> {
    let reprs = words_in(&ty.attrs, "repr");
    match &ty.data {
        _ if ty.generics.lifetimes().next().is_some() => None,
        // The atomics of a packed struct could not be loaded.
        Data::Struct(_) if reprs.iter().any(|repr| repr == "packed") => None,
        Data::Struct(data) => Some(of_struct(ty, &data.fields)),
        Data::Enum(data) => of_enum(ty, &data.variants.iter().collect::<Vec<_>>(), &reprs),
        Data::Union(_) => None,
    }
}

/// The derive that users write. It says why a type can't have the trait.
pub fn derive_or_refuse(ty: &DeriveInput) -> Option<TokenStream> {
    let why = match (&ty.data, derive(ty)) {
        // A derive sees the type before the attribute macros below it have had their turn.
        _ if let Some(other) = ty.attrs.iter().find(|it| alteration::may_alter(it) && name_of(it) != "serde") => {
            format!("`#[{}]` may alter it; write `#[shader]` in place of the derive", name_of(other))
        }
        (Data::Enum(_), Some(implementation)) => return Some(implementation),
        (_, Some(implementation)) if has_fixed_layout(&ty.attrs) => return Some(implementation),
        _ if ty.generics.lifetimes().next().is_some() => "it has a lifetime; hold values, and not references".into(),
        (Data::Struct(_), _) => "it has no layout that a GPU can read; give it `#[repr(C)]` alone".into(),
        (Data::Enum(_), _) => "it has no layout that a GPU can read; give it `#[repr(u32)]`".into(),
        (Data::Union(_), _) => "it is a union; use an enum".into(),
    };
    Some(error(&format!("this type can't be `DeviceCopy`: {why}"), Span::call_site()))
}

/// Whether a struct with these attributes has.
pub fn has_fixed_layout(attributes: &[syn::Attribute]) -> bool {
    words_in(attributes, "repr").iter().any(|repr| repr == "C" || repr == "transparent")
}

/// `content` lists every field at the offset that rustc gives it.
fn implementation(ty: &DeriveInput, fields: &[&Type], content: TokenStream) -> TokenStream {
    let Paths { rt, p } = Paths::new();
    let (name, (declared, arguments, clause)) = (&ty.ident, ty.generics.split_for_impl());
    let types = ty.generics.type_params().map(|param| &param.ident);
    let own_bounds = clause.map(|clause| &clause.predicates);
    if compiler::is_only_read() {
        // Without its `for<'__x>`, a bound that names no generic parameter is an error if it doesn't hold.
        let params: Vec<_> = ty.generics.params.iter().filter_map(name_of_generic).map(Ident::to_string).collect();
        let generic = fields.iter().filter(|field| params.iter().any(|param| has_word(field.to_token_stream(), param)));
        return code! {
            /// This holds if every field is `DeviceCopy`.
            #[allow(deprecated, private_bounds)]
            unsafe impl #declared #rt::DeviceCopy for #name #arguments
            where #(#types: 'static,)* #(#generic: #rt::DeviceCopy,)* #own_bounds {}
        };
    }
    code! {
        // rustc has already linted the discriminants.
        #[allow(deprecated, dead_code, non_camel_case_types, private_bounds, overflowing_literals)]
        const _: () = {
            unsafe impl #declared #rt::DeviceCopy for #name #arguments
            where #(#types: 'static,)* #(for<'__x> #fields: #rt::DeviceCopy,)* #own_bounds
            {
                const CONTENT: #p::Content = #content;
            }
        };
    }
}

fn of_struct(ty: &DeriveInput, fields: &Fields) -> TokenStream {
    let Paths { p, .. } = Paths::new();
    let types = fields.iter().map(|field| &field.ty).collect::<Vec<_>>();
    let members = fields.members();
    let content =
        code!(#p::Content::of_struct(&[#(#p::Field::of::<#types>(::core::mem::offset_of!(Self, #members))),*]));
    implementation(ty, &types, content)
}

fn of_enum(ty: &DeriveInput, variants: &[&Variant], reprs: &[String]) -> Option<TokenStream> {
    let Paths { p, .. } = Paths::new();
    let is_c = reprs.iter().any(|repr| repr == "C");
    // A `repr` means the built-in integer, whatever else has that name here.
    let integer = match reprs.iter().find(|repr| !matches!(repr.as_str(), "C" | "align")) {
        Some(name) if TAGS.contains(&name.as_str()) => {
            let name = Ident::new(name, Span::mixed_site());
            Some(code!(::core::primitive::#name))
        }
        None if is_c => None,
        _ => return None,
    };
    let tag = integer.clone().unwrap_or(code!(::core::ffi::c_int));
    let types: Vec<_> = variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty).collect();
    // With `repr(C)`, every variant starts where the most aligned field could.
    let head = if is_c { code!(#p::Pair<#tag, [(#(#types,)*); 0]>) } else { tag.clone() };
    let values = discriminants(variants, &integer.clone().unwrap_or(code!(::core::primitive::isize)));
    let cases = variants.iter().zip(values).map(|(variant, value)| {
        let types = variant.fields.iter().map(|field| &field.ty);
        let fields = code!(const {
            #[allow(unused)]
            let mut __end = ::core::mem::size_of::<#head>();
            &[#(#p::Field::after::<#types>(&mut __end)),*]
        });
        code!(#p::Case { tag: #value as ::core::primitive::u64, fields: #fields })
    });
    let cases = code!(const { &[#(#cases),*] });
    let content = match integer {
        Some(_) => code!(#p::Content::of_enum(::core::mem::size_of::<#tag>(), #cases)),
        None => code!(#p::Content::of_c_enum(#cases)),
    };
    Some(implementation(ty, &types, content))
}

/// An expression of type `ty` for each variant's discriminant.
///
/// Only an enum of unit variants can be cast. In any other, rustc evaluates what was written again, as it did the first
/// time: with `ty` as the type that is expected, and with the same `Self`.
fn discriminants(variants: &[&Variant], ty: &TokenStream) -> Vec<TokenStream> {
    if variants.iter().all(|variant| matches!(variant.fields, Fields::Unit)) {
        return variants.iter().map(|Variant { ident, .. }| code!((Self::#ident as #ty))).collect();
    }
    let mut written = code!(0);
    let mut written_at = 0;
    let value = |(index, variant): (usize, &&Variant)| {
        if let Some((_, expression)) = &variant.discriminant {
            written = expression.to_token_stream();
            written_at = index;
        }
        let more = Literal::usize_unsuffixed(index - written_at);
        code!(((::core::convert::identity::<#ty>(#written) as ::core::primitive::i128 + #more) as #ty))
    };
    variants.iter().enumerate().map(value).collect()
}
