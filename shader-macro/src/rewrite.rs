//! The attribute's own expansion: the item as rustc must see it, and all that follows from its tokens alone. Callers
//! therefore still compile when the shader doesn't.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use shader_compiler::Compiler;
use shader_compiler::input::OWN_ATTRIBUTES;
use syn::{Attribute, Data, DeriveInput, FnArg};

use crate::item::{Function, Item, Kind, find, name_of, split_inner_attributes, words_in};
use crate::options::Options;
use crate::tokens::{Paths, code, error, regrouped};
use crate::{alteration, companion, compiler, device_copy, finish, rustdoc};

pub fn attribute(options: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = Item::parse(tokens.clone());
    let register = |it: &Compiler| it.register(compiler::marked(options.clone().into(), tokens.clone().into()));
    let id = match compiler::compiler().and_then(|compiler| compiler.map(register).transpose()) {
        Ok(id) => id,
        Err(failure) => return [cleaned(item), error(&failure, Span::call_site())].into_iter().collect(),
    };
    let finish = match &id {
        Some(id) if Compiler::is_building() => finish::call(id.index, &options, &tokens),
        _ => code!(&[]),
    };
    let (is_member, kinds) = id.map_or((false, Vec::new()), |id| (id.is_member, id.kinds));
    let Paths { p, .. } = Paths::new();
    let check = code!(#[allow(dead_code)] const _: &[#p::Compiled] = #finish;);
    match &mut item.kind {
        Kind::Function(_) if !options.is_empty() && !is_member && Compiler::is_documenting() => {
            rustdoc::entry_point(item, &Options::parse(options), &kinds)
        }
        Kind::Function(function) if !options.is_empty() && !is_member => {
            let options = Options::parse(options);
            let companion = companion::companion(function, &options, &kinds, finish);
            if let Some(spans) = options.unsafe_option {
                function.start_with(unsafe_code(spans));
            }
            let function = cleaned(item);
            code!(#[allow(clippy::too_many_arguments)] #function #companion)
        }
        Kind::Named(alias) if Options::is_instance(&options) && !is_member => {
            let instance = match Compiler::is_documenting() {
                true => companion::instance_in_outline(alias),
                false => companion::instance(alias, finish),
            };
            code!(#[allow(dead_code)] #item #instance)
        }
        // No item can stand beside a method, so the check goes inside it.
        Kind::Function(function) if is_member => {
            function.start_with(check);
            cleaned(item)
        }
        _ if is_member => cleaned(item),
        _ => [rewritten(item), check].into_iter().collect(),
    }
}

/// An `unsafe` block in the place of the option `unsafe(...)`, for the lint `unsafe_code` to find. It goes in the
/// function's body, so that the function's own `allow` counts.
fn unsafe_code((keyword, parentheses): (Span, Span)) -> TokenStream {
    let Paths { p, .. } = Paths::new();
    let mut block = Group::new(Delimiter::Brace, code!(#p::unsafe_option()));
    block.set_span(parentheses);
    let keyword = Ident::new("unsafe", keyword);
    code!(#[allow(clippy::undocumented_unsafe_blocks)] const _: () = #keyword #block;)
}

pub fn is_own(attribute: &Attribute) -> bool {
    OWN_ATTRIBUTES.contains(&&*name_of(attribute))
}

/// A function or a struct without the attributes that rustc doesn't know.
pub fn cleaned(Item { attributes, tokens, kind }: Item) -> TokenStream {
    match kind {
        Kind::Function(function) => {
            let Function { visibility, mut signature, body } = *function;
            for input in &mut signature.inputs {
                if let FnArg::Typed(param) = input {
                    param.attrs.retain(|attribute| !is_own(attribute));
                }
            }
            quote!(#(#attributes)* #visibility #signature #body)
        }
        Kind::Type(mut ty) => {
            if let Data::Struct(data) = &mut ty.data {
                data.fields.iter_mut().for_each(|field| field.attrs.retain(|attribute| !is_own(attribute)));
            }
            quote!(#(#attributes)* #ty)
        }
        Kind::Module(..) | Kind::Named(_) | Kind::Other => quote!(#(#attributes)* #tokens),
    }
}

/// An item that is no entry point, and what goes with it.
pub fn rewritten(mut item: Item) -> TokenStream {
    match &item.kind {
        Kind::Module(header, body) => {
            let (inner, items) = split_inner_attributes(body);
            let items = Item::list(items).into_iter().map(in_module);
            let attributes = &item.attributes;
            let body = regrouped(body, quote!(#inner #(#items)*));
            quote!(#(#attributes)* #header #body)
        }
        Kind::Type(ty) => {
            let attributes = with_derives(ty, std::mem::take(&mut item.attributes));
            [attributes, cleaned(item)].into_iter().collect()
        }
        Kind::Function(function) => {
            let misplaced = function.params().flat_map(|param| &param.attrs).find(|it| is_own(it)).map(|own| {
                let message = format!(
                    "only an entry point's parameter can be `#[{}]`; remove it, or name a stage, as in `#[shader(fragment)]`",
                    name_of(own)
                );
                error(&message, own.bracket_token.span.join())
            });
            [cleaned(item)].into_iter().chain(misplaced).collect()
        }
        Kind::Named(_) | Kind::Other => item.into_token_stream(),
    }
}

/// An entry point or a test is left alone.
fn in_module(mut item: Item) -> TokenStream {
    let has_options = |attribute: &Attribute| attribute.meta.require_list().is_ok_and(|list| !list.tokens.is_empty());
    if find(&item.attributes, "test").is_some() || find(&item.attributes, "shader").is_some_and(has_options) {
        return item.into_token_stream();
    }
    item.attributes.retain(|attribute| name_of(attribute) != "shader");
    rewritten(item)
}

/// A type's own attributes, with our derives around them.
fn with_derives(ty: &DeriveInput, attributes: Vec<Attribute>) -> TokenStream {
    let Paths { p, .. } = Paths::new();
    let needs_repr = matches!(ty.data, Data::Struct(_)) && !device_copy::has_fixed_layout(&attributes);
    let repr = needs_repr.then(|| code!(#[repr(C)]));
    let derives_it = words_in(&attributes, "derive").iter().any(|name| name == "DeviceCopy");
    let device_copy = (!derives_it).then(|| code!(#p::MaybeDeviceCopy));
    if attributes.iter().any(alteration::may_alter) && !compiler::is_only_read() {
        code!(#[derive(#p::NoteShape)] #(#attributes)* #repr #[derive(#p::CompareShape, #device_copy)])
    } else {
        code!(#(#attributes)* #repr #[derive(#device_copy)])
    }
}
