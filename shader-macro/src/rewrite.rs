//! The attribute's own expansion: the item as rustc must see it, all that needs no other item, and the start of the
//! chain. Callers therefore still compile when the chain fails.

use proc_macro::{Ident, Span, TokenStream, TokenTree};

use crate::chain::{State, crate_id};
use crate::item::{Item, Kind};
use crate::text::context;
use crate::tokens::*;
use crate::{alteration, companion, guards};

/// The attributes of parameters and fields that only a shader knows.
const OWN_ATTRIBUTES: [&str; 9] =
    ["builtin", "binding", "input", "spec", "workgroup", "flat", "linear", "centroid", "sample"];

/// A carrier of one of these names would hide std's macro.
const STD_MACROS: [&str; 27] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "column",
    "concat",
    "dbg",
    "debug_assert",
    "env",
    "eprint",
    "eprintln",
    "file",
    "format",
    "include",
    "line",
    "matches",
    "module_path",
    "panic",
    "print",
    "println",
    "stringify",
    "thread_local",
    "todo",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// An item that other units can use.
pub struct Export {
    pub item: Item,
    pub name: Ident,
    /// The unit's id and the path to the item, joined by `::`.
    pub target: String,
    /// The number of modules between it and the unit's own.
    pub depth: usize,
    /// Its `#[cfg]`s, and those of these modules.
    pub conditions: TokenStream,
}

impl Export {
    /// Whether it is a function that can be named without generic arguments.
    pub fn is_plain_function(&self) -> bool {
        fn has_impl(tokens: &[TokenTree]) -> bool {
            tokens.iter().any(|it| {
                if let TokenTree::Group(group) = it { has_impl(&opened(group.stream())) } else { is_word(it, "impl") }
            })
        }
        self.item.kind().0 == Kind::Fn
            && self.item.generics().params.is_empty()
            && !self.item.members().iter().any(|it| has_impl(&it.rest))
    }

    /// Gives the item its second name.
    pub fn witness(&self) -> TokenStream {
        let witness = witness(&self.target, &bare(&self.name), Span::call_site());
        // Alone, these two names would also import an unstable built-in type.
        let path = if matches!(&*bare(&self.name), "f16" | "f128") { "self::#0" } else { "#0" };
        let path = code_at(path, &[&one(self.name.clone())], self.name.span());
        let template = "#0 #[doc(hidden)] #[allow(unused_imports, deprecated)] #1 use #2 as #3;";
        code(template, &[&self.conditions, &stream(&self.item.visibility), &path, &witness])
    }

    /// The name under which the unit's own module has its carrier.
    pub fn carrier(&self) -> TokenStream {
        one(ident(&format!("__shader_{:x}", hash((&self.target, self.conditions.to_string()))), Span::call_site()))
    }
}

/// A second name for an item, which a glob of its module brings along. See `define::unshadowed`.
pub fn witness(target: &str, name: &str, span: Span) -> TokenStream {
    one(ident(&format!("{name}_is_hidden_by_an_item_without_the_shader_attribute_{:x}", hash(target) as u32), span))
}

pub fn attribute(options: TokenStream, tokens: TokenStream) -> Option<TokenStream> {
    let item = Item::new(&opened(tokens.clone()));
    let site = Span::call_site();
    if item.kind().0 == Kind::Fn && is_method(&item) {
        let message = "a shader can't find a method by itself; put the type and its `impl`s in one `#[shader] mod`";
        return Some([cleaned(&item).tokens(), error(message, site)].into_iter().collect());
    }
    let id = format!(
        "u{:x}",
        hash((crate_id(), site.file(), site.line(), site.column(), context(site), tokens.to_string()))
    );
    let is_entry = !options.is_empty() && item.kind().0 == Kind::Fn;
    let state = State::new(id.clone(), options.clone(), tokens, is_entry);
    let mut chain = state.start()?;
    if is_entry {
        let mut function = cleaned(&item);
        function
            .attributes
            .push(Item::new(&opened(code("#[allow(clippy::too_many_arguments)]", &[]))).attributes.pop()?);
        return Some([function.tokens(), companion::companion(&item, &opened(options), chain)?].into_iter().collect());
    }
    let mut names = TokenStream::new();
    for export in exports(&item, &id) {
        if STD_MACROS.contains(&&*bare(&export.name)) {
            let message = format!("a `#[shader]` item named `{0}` would hide the macro `{0}!`; rename it", export.name);
            names.extend(error(&message, export.name.span()));
        }
    }
    chain.extend([names, guards::no_drop(&item).unwrap_or_default()]);
    Some(rewritten(&item, &id, None, chain))
}

/// The unit's item, or the items of its module that a shader can name.
pub fn exports(item: &Item, id: &str) -> Vec<Export> {
    fn collect(item: &Item, target: String, depth: Option<usize>, outer: &TokenStream, exports: &mut Vec<Export>) {
        let conditions = [outer.clone(), item.conditions()].into_iter().collect();
        match (item.kind().0, item.body()) {
            (Kind::Mod, Some(body)) => {
                for inner in Item::list(body).1 {
                    let target = format!("{target}::{}", inner.name().map_or(String::new(), |name| bare(&name)));
                    collect(&inner, target, Some(depth.map_or(0, |depth| depth + 1)), &conditions, exports);
                }
            }
            _ => exports.extend(export(item, target, depth).map(|export| Export { conditions, ..export })),
        }
    }
    let mut exports = Vec::new();
    collect(item, id.to_owned(), None, &TokenStream::new(), &mut exports);
    exports
}

/// `depth` is `None` for the unit's own item.
fn export(item: &Item, target: String, depth: Option<usize>) -> Option<Export> {
    let name = item.name().filter(|_| item.kind().0 != Kind::Mod)?;
    let is_private_clash = depth.is_some() && item.visibility.is_empty() && STD_MACROS.contains(&&*bare(&name));
    (!is_own_unit(item) && !is_private_clash).then(|| Export {
        item: item.clone(),
        name,
        target,
        depth: depth.unwrap_or(0),
        conditions: item.conditions(),
    })
}

fn is_method(function: &Item) -> bool {
    let takes_self = |first: &Item| {
        let (pattern, ty) = first.name_and_type();
        if pattern.is_empty() { ty } else { pattern }.last().is_some_and(|last| is_word(last, "self"))
    };
    function.members().first().is_some_and(takes_self) || function.rest.iter().any(|token| is_word(token, "Self"))
}

/// Whether an item of a module is an entry point or a test.
fn is_own_unit(item: &Item) -> bool {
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
    let template = if alteration::is_possible(item) {
        "#[derive(p::NoteShape)] #0 #[derive(p::CompareShape, p::DeviceCopy)] #1 #2"
    } else {
        "#0 #[derive(p::DeviceCopy)] #1 #2"
    };
    code(template, &[&attributes, &stream(&item.visibility), &stream(&item.rest)])
}

/// An item and what goes with it. `chain` goes beside it, or inside it if it is a module.
fn rewritten(source: &Item, target: &str, depth: Option<usize>, chain: TokenStream) -> TokenStream {
    fn module(
        item: &Item,
        target: &str,
        depth: Option<usize>,
        outer: &TokenStream,
        chain: TokenStream,
    ) -> Option<TokenStream> {
        let (body, mut item) = (item.body()?, item.clone());
        let ((mut contents, items), conditions) =
            (Item::list(body), [outer.clone(), item.conditions()].into_iter().collect::<TokenStream>());
        let depth = depth.map_or(0, |depth| depth + 1);
        // The compiler has a better message for an `impl` that it sees.
        let has_drop = items.iter().any(|item| item.rest.iter().any(|token| is_word(token, "Drop")));
        for mut inner in items {
            let target = format!("{target}::{}", inner.name().map_or(String::new(), |name| bare(&name)));
            if is_own_unit(&inner) {
                contents.extend(inner.tokens());
                continue;
            }
            inner.attributes.retain(|attribute| attribute.name != "shader");
            if inner.kind().0 == Kind::Mod {
                contents.extend(
                    module(&inner, &target, Some(depth), &conditions, TokenStream::new()).unwrap_or(inner.tokens()),
                );
                continue;
            }
            contents.extend(rewritten(&inner, &target, Some(depth), TokenStream::new()));
            contents.extend(guards::no_drop(&inner).filter(|_| !has_drop));
            // The chain defines every carrier in the unit's own module.
            if let Some(export) = export(&inner, target, Some(depth)).filter(|_| depth > 0) {
                let (own, name) = (inner.conditions(), one(export.name.clone()));
                let carrier =
                    Export { conditions: [conditions.clone(), own.clone()].into_iter().collect(), ..export }.carrier();
                let template =
                    format!("#0 #[doc(hidden)] #[allow(unused_imports)] #1 use {} #2 as #3;", "super::".repeat(depth));
                contents.extend(code(&template, &[&own, &stream(&inner.visibility), &carrier, &name]));
            }
        }
        contents.extend(chain);
        *item.rest.last_mut()? = regrouped(body, contents);
        Some(item.tokens())
    }
    let mut item = source.clone();
    let mut out = match item.kind().0 {
        Kind::Mod if let Some(tokens) = module(&item, target, None, &TokenStream::new(), chain.clone()) => {
            return tokens;
        }
        Kind::Struct => {
            item = cleaned(&item);
            let is_fixed = item.reprs().iter().any(|repr| repr == "C" || repr == "transparent");
            item.attributes
                .extend(Item::new(&opened(code("#[repr(C)]", &[]))).attributes.into_iter().filter(|_| !is_fixed));
            with_derives(&item)
        }
        Kind::Enum => with_derives(&item),
        Kind::Fn => {
            let own = item
                .members()
                .into_iter()
                .flat_map(|param| param.attributes)
                .find(|it| OWN_ATTRIBUTES.contains(&&*it.name));
            let misplaced = own.and_then(|own| {
                let message = format!("only an entry point's parameter can be `#[{}]`; remove it, or name a stage, as in `#[shader(fragment)]`", own.name);
                Some(error(&message, own.tokens.into_iter().last()?.span()))
            });
            [cleaned(&item).tokens()].into_iter().chain(misplaced).collect()
        }
        _ => item.tokens(),
    };
    if let Some(export) = export(source, target.to_owned(), depth) {
        let (name, conditions) = (one(export.name.clone()), source.conditions());
        // The chain adds those of the unit's own module, when no import has to wait for them.
        out.extend((export.depth > 0).then(|| export.witness()));
        if export.is_plain_function() {
            let template = format!(
                "#0 #[allow(deprecated, dead_code)] const _: () = {{ pub struct Here; impl p::Function<Here> for p::Id<{}> {{
                    fn type_id() -> ::core::any::TypeId {{ p::type_id_of(&#1) }}
                }} }};",
                hash(target)
            );
            out.extend(code(&template, &[&conditions, &name]));
        }
    }
    out.extend(chain);
    out
}
