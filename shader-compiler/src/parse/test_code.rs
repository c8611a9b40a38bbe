//! Leaves out of a module the helpers that only its tests use, so that they can be any Rust.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// A `#[test]`, or a private function or module that is `#[cfg(test)]`.
struct TestItem {
    name: String,
    bytes: Range<usize>,
}

/// The text of a module with spaces for its test code. What a shader may name is kept.
pub(super) fn blanked(module: &syn::Item, text: &str) -> String {
    let mut items = Vec::new();
    collect(module, &mut items);
    items.retain(|item| text.get(item.bytes.clone()).is_some_and(|own| !words(own).any(|word| word == "shader")));
    loop {
        let rest = without(text, &items);
        let (named, count): (FxHashSet<_>, _) = (words(&rest).collect(), items.len());
        items.retain(|item| !named.contains(&*item.name));
        if items.len() == count {
            return rest;
        }
    }
}

/// `items` are in the order of the text, and one may lie inside an earlier one.
fn without(text: &str, items: &[TestItem]) -> String {
    let (mut rest, mut done) = (String::with_capacity(text.len()), 0);
    for TestItem { bytes, .. } in items {
        if bytes.start >= done {
            rest.push_str(&text[done..bytes.start]);
            rest.extend(text[bytes.clone()].chars().map(|it| if it == '\n' { it } else { ' ' }));
            done = bytes.end;
        }
    }
    rest + &text[done..]
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

fn collect(parent: &syn::Item, found: &mut Vec<TestItem>) {
    match parent {
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
            for item in items {
                found.extend(match item {
                    syn::Item::Fn(it) => test_item(&it.attrs, &it.vis, &it.sig.ident, &it.block.brace_token),
                    syn::Item::Mod(it) => {
                        it.content.as_ref().and_then(|(braces, _)| test_item(&it.attrs, &it.vis, &it.ident, braces))
                    }
                    _ => None,
                });
                collect(item, found);
            }
        }
        syn::Item::Impl(block) if block.trait_.is_none() => {
            found.extend(block.items.iter().filter_map(|member| match member {
                syn::ImplItem::Fn(it) => test_item(&it.attrs, &it.vis, &it.sig.ident, &it.block.brace_token),
                _ => None,
            }))
        }
        _ => {}
    }
}

fn test_item(
    attributes: &[syn::Attribute],
    visibility: &syn::Visibility,
    name: &syn::Ident,
    body: &syn::token::Brace,
) -> Option<TestItem> {
    let is_for_tests = |attribute: &syn::Attribute| match &attribute.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().is_ident("test"),
    };
    let bytes = attributes.first()?.pound_token.span.byte_range().start..body.span.close().byte_range().end;
    let is_private = matches!(visibility, syn::Visibility::Inherited);
    (is_private && attributes.iter().any(is_for_tests))
        .then(|| TestItem { name: super::name_of(name).to_string(), bytes })
}
