//! The attribute's own expansion: the item as rustc must see it, and all that follows from its tokens alone. Callers
//! therefore still compile when the shader doesn't.

use proc_macro::{Span, TokenStream, TokenTree};
use shader_compiler::Compiler;

use crate::item::{Item, Kind};
use crate::tokens::*;
use crate::{alteration, companion, compiler, finish};

/// The attributes of parameters and fields that only a shader knows.
const OWN_ATTRIBUTES: [&str; 9] =
    ["builtin", "binding", "input", "spec", "workgroup", "flat", "linear", "centroid", "sample"];

pub fn attribute(options: TokenStream, tokens: TokenStream) -> Option<TokenStream> {
    let item = Item::new(&opened(tokens.clone()));
    let register = |it: &Compiler| it.register(compiler::marked(options.clone(), tokens.clone()));
    let id = match compiler::compiler().and_then(|compiler| compiler.map(register).transpose()) {
        Ok(id) => id,
        Err(failure) => {
            return Some([cleaned(&item).tokens(), error(&failure, Span::call_site())].into_iter().collect());
        }
    };
    let finish = match &id {
        Some(id) if Compiler::is_building() => finish::call(id.index, &options, &tokens),
        _ => code("&[]", &[]),
    };
    let (is_member, roles) = id.map(|id| (id.is_member, id.roles)).unwrap_or_default();
    if !options.is_empty() && item.kind().0 == Kind::Fn && !is_member {
        let function = code("#[allow(clippy::too_many_arguments)] #0", &[&cleaned(&item).tokens()]);
        let companion = companion::companion(&item, &opened(options), &roles, finish)?;
        return Some([function, companion].into_iter().collect());
    }
    let check = code("#[allow(dead_code)] const _: &[p::Compiled] = #0;", &[&finish]);
    if !is_member {
        return Some([rewritten(&item), check].into_iter().collect());
    }
    // No item can stand beside a method, so the check goes inside it.
    let mut method = cleaned(&item);
    if let Some(body) = item.body().filter(|_| item.kind().0 == Kind::Fn) {
        let statements = body.stream().into_iter().collect::<Vec<_>>();
        let (attributes, rest) = statements.split_at(Item::list(body).0.into_iter().count());
        *method.rest.last_mut()? = regrouped(body, [stream(attributes), check, stream(rest)].into_iter().collect());
    }
    Some(method.tokens())
}

/// Whether an item of a module is an entry point or a test.
fn is_left_alone(item: &Item) -> bool {
    item.attribute("test").is_some()
        || item.attribute("shader").is_some_and(|attribute| !attribute.arguments.is_empty())
}

/// A function or a struct without the attributes that rustc doesn't know.
fn cleaned(item: &Item) -> Item {
    let (mut item, mut members) = (item.clone(), item.members());
    let is_own = |attribute: &crate::item::Attribute| OWN_ATTRIBUTES.contains(&&*attribute.name);
    if let Some(at) = item.list_position().filter(|_| members.iter().any(|member| member.attributes.iter().any(is_own)))
        && let TokenTree::Group(list) = &item.rest[at]
    {
        members.iter_mut().for_each(|member| member.attributes.retain(|attribute| !is_own(attribute)));
        item.rest[at] = regrouped(list, separated(members.iter().map(Item::tokens)));
    }
    item
}

/// A struct or an enum, with our derives around its own attributes.
fn with_derives(item: &Item) -> TokenStream {
    let attributes = item.attributes.iter().map(|attribute| attribute.tokens.clone()).collect();
    let derives = item.attributes.iter().filter(|it| it.name == "derive").flat_map(|it| &it.arguments);
    let own =
        code(if derives.into_iter().any(|it| is_word(it, "DeviceCopy")) { "" } else { "p::MaybeDeviceCopy" }, &[]);
    let template = if alteration::is_possible(item) {
        "#[derive(p::NoteShape)] #0 #[derive(p::CompareShape, #3)] #1 #2"
    } else {
        "#0 #[derive(#3)] #1 #2"
    };
    code(template, &[&attributes, &stream(&item.visibility), &stream(&item.rest), &own])
}

/// An item, and what goes with it.
fn rewritten(source: &Item) -> TokenStream {
    let mut item = source.clone();
    match (item.kind().0, source.body()) {
        (Kind::Mod, Some(body)) => {
            let (mut contents, items) = Item::list(body);
            for mut inner in items {
                if is_left_alone(&inner) {
                    contents.extend(inner.tokens());
                } else {
                    inner.attributes.retain(|attribute| attribute.name != "shader");
                    contents.extend(rewritten(&inner));
                }
            }
            item.rest.pop();
            item.rest.push(regrouped(body, contents));
            item.tokens()
        }
        (Kind::Struct, _) => {
            item = cleaned(&item);
            let is_fixed = item.reprs().iter().any(|repr| repr == "C" || repr == "transparent");
            item.attributes
                .extend(Item::new(&opened(code("#[repr(C)]", &[]))).attributes.into_iter().filter(|_| !is_fixed));
            with_derives(&item)
        }
        (Kind::Enum, _) => with_derives(&item),
        (Kind::Fn, _) => {
            let mut attributes = item.members().into_iter().flat_map(|param| param.attributes);
            let misplaced = attributes.find(|it| OWN_ATTRIBUTES.contains(&&*it.name)).and_then(|own| {
                let message = format!(
                    "only an entry point's parameter can be `#[{}]`; remove it, or name a stage, as in `#[shader(fragment)]`",
                    own.name
                );
                Some(error(&message, own.tokens.into_iter().last()?.span()))
            });
            [cleaned(&item).tokens()].into_iter().chain(misplaced).collect()
        }
        _ => item.tokens(),
    }
}
