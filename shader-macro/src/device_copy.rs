//! Implements `DeviceCopy` for a struct or an enum, on the condition that all its fields have it.
//!
//! The host trusts the result with memory safety. So it comes from a derive, the item's last attribute, which sees the
//! type as rustc will: with `cfg` and `cfg_attr` settled, and after every other attribute macro.

use proc_macro::{TokenStream, TokenTree};

use crate::alteration;
use crate::item::{Item, Kind, members_of};
use crate::tokens::*;

pub fn derive(item: &Item) -> Option<TokenStream> {
    match item.kind().0 {
        Kind::Struct => of_struct(item),
        Kind::Enum => of_enum(item),
        _ => None,
    }
}

/// The derive that users write. It says why a type can't have the trait.
pub fn derive_or_refuse(item: &Item) -> Option<TokenStream> {
    let has_layout =
        item.kind().0 == Kind::Enum || item.reprs().iter().any(|repr| repr == "C" || repr == "transparent");
    let why = match (item.kind().0, derive(item)) {
        // A derive sees the type before the attribute macros below it have had their turn.
        _ if let Some(other) = item.attributes.iter().find(|it| alteration::may_alter(it) && it.name != "serde") => {
            format!("`#[{}]` may alter it; write `#[shader]` in place of the derive", other.name)
        }
        (_, Some(implementation)) if has_layout => return Some(implementation),
        _ if !item.generics().lifetimes.is_empty() => "it has a lifetime; hold values, and not references".into(),
        (Kind::Struct, _) => "it has no layout that a GPU can read; give it `#[repr(C)]` alone".into(),
        (Kind::Enum, _) => "it has no layout that a GPU can read; give it `#[repr(u32)]`".into(),
        _ => "it is a union; use an enum".into(),
    };
    Some(error(&format!("this type can't be `DeviceCopy`: {why}"), proc_macro::Span::call_site()))
}

fn implementation(item: &Item, fields: &[Item], content: &TokenStream) -> Option<TokenStream> {
    let generics = Some(item.generics()).filter(|generics| generics.lifetimes.is_empty())?;
    let (declared, names) = generics.lists();
    let types = generics.params.iter().filter(|(_, declaration)| !is_word(&declaration[0], "const"));
    let mut bounds: TokenStream = types.map(|(name, _)| code("#0: 'static,", &[&one(name.clone())])).collect();
    for field in fields {
        bounds.extend(code("for<'__x> #0: rt::DeviceCopy,", &[&stream(field.name_and_type().1)]));
    }
    // `CONTENT` lists every field at the offset that rustc gives it. rustc has already linted the discriminants.
    let template = "#[allow(deprecated, dead_code, non_camel_case_types, private_bounds, overflowing_literals)]
    const _: () = {
        unsafe impl<#0> rt::DeviceCopy for #1<#2> where #3 #4 { const CONTENT: p::Content = #5; }
    };";
    Some(code(template, &[&declared, &one(item.name()?), &names, &bounds, &stream(&generics.bounds), content]))
}

fn of_struct(item: &Item) -> Option<TokenStream> {
    // The atomics of a packed struct could not be loaded.
    if item.reprs().iter().any(|repr| repr == "packed") {
        return None;
    }
    let fields = item.members();
    let field = |(index, field): (usize, &Item)| {
        let (name, ty) = field.name_and_type();
        let name = if name.is_empty() { code(&index.to_string(), &[]) } else { stream(name) };
        code("p::Field::of::<#0>(::core::mem::offset_of!(Self, #1))", &[&stream(ty), &name])
    };
    let content = code("p::Content::of_struct(&[#0])", &[&separated(fields.iter().enumerate().map(field))]);
    implementation(item, &fields, &content)
}

fn of_enum(item: &Item) -> Option<TokenStream> {
    const TAGS: [&str; 8] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];
    let reprs = item.reprs();
    let is_c = reprs.iter().any(|repr| repr == "C");
    // A `repr` means the built-in integer, whatever else has that name here.
    let integer = match reprs.iter().find(|repr| !matches!(repr.as_str(), "C" | "align")) {
        Some(name) if TAGS.contains(&name.as_str()) => Some(code(&format!("::core::primitive::{name}"), &[])),
        None if is_c => None,
        _ => return None,
    };
    let tag = integer.clone().unwrap_or(code("::core::ffi::c_int", &[]));

    let variants = item.members();
    let fields_of = |variant: &Item| {
        if let Some(TokenTree::Group(list)) = variant.rest.get(1) { members_of(list) } else { Vec::new() }
    };
    let all: Vec<_> = variants.iter().flat_map(fields_of).collect();
    let types = separated(all.iter().map(|field| stream(field.name_and_type().1)));
    // With `repr(C)`, every variant starts where the most aligned field could.
    let head = if is_c { code("p::Pair<#0, [(#1); 0]>", &[&tag, &types]) } else { tag.clone() };
    let values = discriminants(&variants, &integer.clone().unwrap_or(code("::core::primitive::isize", &[])));
    let case = |(variant, value): (&Item, &TokenStream)| {
        let (mut end, mut placed) = (code("::core::mem::size_of::<#0>()", &[&head]), Vec::new());
        for field in fields_of(variant) {
            let ty = stream(field.name_and_type().1);
            let offset = code("#0.next_multiple_of(::core::mem::align_of::<#1>())", &[&end, &ty]);
            end = code("(#0 + ::core::mem::size_of::<#1>())", &[&offset, &ty]);
            placed.push(code("p::Field::of::<#0>(#1)", &[&ty, &offset]));
        }
        code("p::Case { tag: #0 as ::core::primitive::u64, fields: const { &[#1] } }", &[value, &separated(placed)])
    };
    let cases = code("const { &[#0] }", &[&separated(variants.iter().zip(&values).map(case))]);
    let content = match integer {
        Some(_) => code("p::Content::of_enum(::core::mem::size_of::<#0>(), #1)", &[&tag, &cases]),
        None => code("p::Content::of_c_enum(#0)", &[&cases]),
    };
    implementation(item, &all, &content)
}

/// An expression of type `ty` for each variant's discriminant.
///
/// Only an enum of unit variants can be cast. In any other, rustc evaluates what was written again, as it did the first
/// time: with `ty` as the type that is expected, and with the same `Self`.
fn discriminants(variants: &[Item], ty: &TokenStream) -> Vec<TokenStream> {
    if !variants.iter().any(|variant| matches!(variant.rest.get(1), Some(TokenTree::Group(_)))) {
        return variants.iter().map(|variant| code("(Self::#0 as #1)", &[&stream(variant.rest.first()), ty])).collect();
    }
    let (mut written, mut written_at) = (code("0", &[]), 0);
    let value = |(index, variant): (usize, &Item)| {
        if let Some(equals) = variant.rest.iter().position(|token| is_punct(token, '=')) {
            (written, written_at) = (stream(&variant.rest[equals + 1..]), index);
        }
        let template = format!(
            "((::core::convert::identity::<#0>(#1) as ::core::primitive::i128 + {}) as #0)",
            index - written_at
        );
        code(&template, &[ty, &written])
    };
    variants.iter().enumerate().map(value).collect()
}
