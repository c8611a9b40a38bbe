//! Implements `DeviceCopy` for a struct or an enum, on the condition that all its fields have it.

use proc_macro::{TokenStream, TokenTree};

use crate::item::{Item, members_of};
use crate::tokens::*;

/// A field that `cfg` may remove can't be in a `where` clause. Its own `Field::of` then insists on the trait.
fn implementation(item: &Item, fields: &[Item], content: &TokenStream) -> Option<TokenStream> {
    let generics = Some(item.generics()).filter(|generics| generics.lifetimes.is_empty())?;
    let (declared, names) = generics.lists();
    let types = generics.params.iter().filter(|(_, declaration)| !is_word(&declaration[0], "const"));
    let mut bounds: TokenStream = types.map(|(name, _)| code("#0: 'static,", &[&one(name.clone())])).collect();
    for field in fields.iter().filter(|field| field.attribute("cfg").is_none()) {
        bounds.extend(code("for<'__x> #0: rt::DeviceCopy,", &[&stream(field.name_and_type().1)]));
    }
    // The `repr` fixes the layout, and `CONTENT` lists every field at the offset that rustc gives it.
    let template = "#0 #[allow(deprecated, dead_code, non_camel_case_types, private_bounds)] const _: () = {
        unsafe impl<#1> rt::DeviceCopy for #2<#3> where #4 #5 { const CONTENT: p::Content = #6; }
    };";
    Some(code(
        template,
        &[&item.conditions(), &declared, &one(item.name()?), &names, &bounds, &stream(&generics.bounds), content],
    ))
}

pub fn of_struct(item: &Item) -> Option<TokenStream> {
    let fields = item.members();
    let is_tuple = fields.first().is_some_and(|first| first.name_and_type().0.is_empty());
    if is_tuple && fields.iter().any(|field| field.attribute("cfg").is_some()) {
        return None;
    }
    let field = |(index, field): (usize, &Item)| {
        let (name, ty) = field.name_and_type();
        let name = if is_tuple { code(&index.to_string(), &[]) } else { stream(name) };
        code("#0 p::Field::of::<#1>(::core::mem::offset_of!(Self, #2))", &[&field.conditions(), &stream(ty), &name])
    };
    let content = code("p::Content::of_struct(&[#0])", &[&separated(fields.iter().enumerate().map(field))]);
    implementation(item, &fields, &content)
}

pub fn of_enum(item: &Item) -> Option<TokenStream> {
    const TAGS: [&str; 8] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];
    let reprs = || item.attributes.iter().filter(|attribute| attribute.name == "repr").flat_map(|repr| &repr.arguments);
    let is_c = reprs().any(|word| is_word(word, "C"));
    let tag = reprs().find(|word| TAGS.iter().any(|tag| is_word(word, tag))).map(|tag| one(tag.clone()));
    let tag = tag.or(is_c.then(|| code("::core::ffi::c_int", &[])))?;

    let variants = item.members();
    let fields_of = |variant: &Item| {
        if let Some(TokenTree::Group(list)) = variant.rest.get(1) { members_of(list) } else { Vec::new() }
    };
    let all: Vec<_> = variants.iter().flat_map(fields_of).collect();
    // With `cfg`, only rustc can count the discriminants, and it does so only for an enum without fields.
    if !all.is_empty() && variants.iter().chain(&all).any(|part| part.attribute("cfg").is_some()) {
        return None;
    }
    let types = |fields: &[Item]| separated(fields.iter().map(|field| stream(field.name_and_type().1)));
    // With `repr(C)`, every variant starts where the most aligned field could.
    let start = if is_c { code("[(#0); 0],", &[&types(&all)]) } else { TokenStream::new() };
    let (mut cases, mut value) = (Vec::new(), code("(0 as #0)", &[&tag]));
    for variant in &variants {
        if all.is_empty() {
            value = code("(Self::#0 as #1)", &[&stream(variant.rest.first()), &tag]);
        } else if let Some(at) = variant.rest.iter().position(|token| is_punct(token, '=')) {
            value = code("{ let tag: #1 = (#0) as #1; tag }", &[&stream(&variant.rest[at + 1..]), &tag]);
        }
        let (fields, mut before) = (fields_of(variant), code("p::Pair<#0, (#1)>", &[&tag, &start]));
        let mut end = code("::core::mem::size_of::<#0>()", &[if is_c { &before } else { &tag }]);
        let mut offsets = Vec::new();
        for field in &fields {
            let ty = stream(field.name_and_type().1);
            before = code("#0.next_multiple_of(::core::mem::align_of::<#1>())", &[&end, &ty]);
            end = code("(#0 + ::core::mem::size_of::<#1>())", &[&before, &ty]);
            offsets.push(code("p::Field::of::<#0>(#1)", &[&ty, &before]));
        }
        cases.push(code(
            "#0 p::Case { tag: (#1) as u64, fields: const { &[#2] } }",
            &[&variant.conditions(), &value, &separated(offsets)],
        ));
        value = code("(#0).wrapping_add(1)", &[&value]);
    }
    let content =
        code("p::Content::of_enum(::core::mem::size_of::<#0>(), const { &[#1] })", &[&tag, &separated(cases)]);
    implementation(item, &all, &content)
}
