//! The second half of the expansion: an item's errors, or an entry point's modules.
//!
//! It runs after the crate's other macros, so that the compiler knows the marked items that they write. That is
//! because its name is defined only by the macro call that follows it, and rustc puts it aside until then.

use proc_macro::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use shader_compiler::{AbsentMember, Blame, Compiler, Diagnostic, Entry, Position, Site, Stamps};

use crate::compiler::{compiler, position, runtime_path};
use crate::item::Item;
use crate::signature::Signature;
use crate::tokens::*;

/// A block that finishes the item of this index. For an entry point, its value describes the instances.
pub fn call(index: usize, options: &TokenStream, item: &TokenStream) -> TokenStream {
    let template =
        "{ const __SHADER: &[p::Compiled] = __shader_finish! { #0 [#1] [#2] }; p::name_finish! {} __SHADER }";
    code_at(template, &[&one(Literal::usize_unsuffixed(index)), options, item], Span::call_site())
}

pub fn finish(input: TokenStream) -> Option<TokenStream> {
    let [index, options, item] = &input.clone().into_iter().collect::<Vec<_>>()[..] else { return None };
    let contents = |list| group(list, Delimiter::Bracket).map(|list| opened(list.stream()));
    let (options, item) = (contents(options)?, Item::new(&contents(item)?));
    let name_span = item.name().map_or(Span::call_site(), |name| name.span());
    let mut out = TokenStream::new();
    let compiled = match compiler().ok()??.finish(index.to_string().parse().ok()?) {
        Ok(compiled) => compiled,
        Err(failure) => return Some(code("{ #0 &[] }", &[&error(&failure, name_span)])),
    };
    for it in &compiled.diagnostics {
        out.extend(diagnostic(it, it.at.and_then(|at| span_at(input.clone(), at)).unwrap_or(name_span)));
    }
    for absent in compiled.absent_members.iter().filter(|_| compiled.diagnostics.is_empty()) {
        out.extend(confirmation(
            absent,
            absent.otherwise.at.and_then(|at| span_at(input.clone(), at)).unwrap_or(name_span),
        ));
    }
    out.extend(compiled.splice.and_then(|id| published(id, &item)));
    let entries =
        compiled.site.as_ref().filter(|_| compiled.diagnostics.is_empty()).map_or(&[][..], |site| &site.entries);
    let mut value = descriptions(entries)?;
    if let Some(stamps) = compiled.stamps.filter(|_| !options.is_empty()) {
        out.extend(compiled.site.as_ref().map(|site| stamp(stamps, site, &value)));
        let place = if stamps.share_modules { "(::core::line!(), ::core::column!())" } else { "(0, 0)" };
        let key = format!("p::site_key({}, ::core::module_path!(), {place})", stamps.group);
        value = code(&format!("<p::Id<{{ {key} }}> as p::Stamp<_>>::ALL"), &[]);
    }
    let is_compiled = !entries.is_empty() || compiled.stamps.is_some() && !options.is_empty();
    let signatures = Signature::instances(&item, &options, &compiled.early_roles);
    let roles: Vec<_> = entries.iter().map(|entry| entry.roles.clone()).collect();
    let checks = match misread_param(&signatures, &Signature::instances(&item, &options, &roles)[..roles.len()]) {
        Some(span) => error("the host's arguments are written before this type is known; write it out", span),
        None if is_compiled => size_checks(&signatures),
        None => TokenStream::new(),
    };
    // This has Cargo build the crate again when the variable changes.
    out.extend(code("const _: ::core::option::Option<&str> = ::core::option_env!(\"SHADER_DUMP_IR\");", &[]));
    Some(code("{ #0 const __ALL: &[p::Compiled] = #1; #2 __ALL }", &[&out, &value, &checks]))
}

/// The span of the token that starts at a position.
fn span_at(tokens: TokenStream, at: Position) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => span_at(group.stream(), at),
        TokenTree::Group(group) => span_at(group.stream(), at)
            .or([group.span_open(), group.span_close()].into_iter().find(|it| position(*it) == at)),
        _ => Some(token.span()).filter(|span| position(*span) == at),
    })
}

fn diagnostic(diagnostic: &Diagnostic, span: Span) -> TokenStream {
    if diagnostic.blame == Blame::Shader || !Compiler::rustc_objects() {
        return error(&diagnostic.message, span);
    }
    // rustc explains it better. Should it get as far as generating code after all, that fails.
    let template = r#"const _: () = {
        fn fail<T>() { const { ::core::assert!(::core::mem::size_of::<T>() != 0, "{}", #0) } }
        #[used] static FAIL: fn() = fail::<()>;
    };"#;
    code_at(template, &[&string(&diagnostic.message)], span)
}

/// A path prefers an inherent item to a trait's, so this one names our constant only if the type has no such item. The
/// inner module keeps every other trait out of scope.
fn confirmation(absent: &AbsentMember, span: Span) -> TokenStream {
    let template =
        "#[allow(dead_code, deprecated, nonstandard_style, unreachable_pub, unstable_name_collisions)] const _: () = {
        mod __probe {
            pub struct Absent;
            #[diagnostic::on_unimplemented(message = #2, label = \"a shader would call another\")]
            trait IsAbsent {}
            #[diagnostic::do_not_recommend] impl IsAbsent for Absent {}
            fn confirm(_: impl IsAbsent) {}
            #[no_implicit_prelude] mod bare {
                trait Fallback { const #1: super::Absent = super::Absent; }
                impl<T: ?::core::marker::Sized> Fallback for T {}
                fn probe() { super::confirm(<#0>::#1) }
            }
        }
    };";
    let message = string(&absent.otherwise.message.replace('{', "{{").replace('}', "}}"));
    let span = Span::call_site().located_at(span);
    code_at(template, &[&code_at(&absent.ty, &[], span), &one(Ident::new_raw(&absent.name, span)), &message], span)
}

/// Lets the modules that use a constant find its bytes.
fn published(id: u64, constant: &Item) -> Option<TokenStream> {
    let template = format!(
        "#[allow(unreachable_pub, non_local_definitions, clippy::all, clippy::pedantic)] const _: () = {{
            pub struct Here;
            impl p::Constant<Here> for p::Id<{id}> {{ const START: *const u8 = ::core::ptr::from_ref(const {{ &#0 }}).cast(); }}
        }};"
    );
    Some(code(&template, &[&one(constant.name()?)]))
}

/// Publishes an entry point for the place that it was compiled for.
fn stamp(stamps: Stamps, site: &Site, descriptions: &TokenStream) -> TokenStream {
    let place = if stamps.share_modules { site.place } else { (0, 0) };
    let template = format!(
        "#[allow(unreachable_pub, non_local_definitions, clippy::all, clippy::pedantic)] const _: () = {{
            pub struct Here;
            impl p::Stamp<Here> for p::Id<{{ p::site_key({}, #0, {place:?}) }}> {{ const ALL: &'static [p::Compiled] = #1; }}
        }};",
        stamps.group
    );
    code(&template, &[&string(&site.module_path), descriptions])
}

/// A parameter that the companion takes for another kind than it has turned out to be.
fn misread_param(written: &[Signature], actual: &[Signature]) -> Option<Span> {
    let mut params = written.iter().zip(actual).flat_map(|(written, actual)| written.params.iter().zip(&actual.params));
    let (param, _) = params.find(|(written, actual)| written.role != actual.role)?;
    param.ty.clone().into_iter().next().map(|token| token.span())
}

/// Has rustc confirm the layouts that the compiler assumed.
fn size_checks(signatures: &[Signature]) -> TokenStream {
    let mut out = TokenStream::new();
    for (instance, signature) in signatures.iter().enumerate() {
        for (index, param) in signature.params.iter().enumerate().filter(|(_, param)| param.role.has_layout()) {
            let message = string(&format!(
                "a shader takes `{}` to have another size or alignment than it has on this target",
                param.data
            ));
            let template = format!(
                "const _: () = ::core::assert!(p::has_layout::<#0>(__ALL, {instance}, {index}), \"{{}}\", #1);"
            );
            out.extend(code(&template, &[&param.data, &message]));
        }
    }
    out
}

/// The descriptions of an entry point's instances.
fn descriptions(entries: &[Entry]) -> Option<TokenStream> {
    if entries.is_empty() {
        return Some(code("&[]", &[]));
    }
    let list: Vec<_> = entries.iter().map(|entry| &*entry.description).collect();
    // The descriptions are long, and need no hygiene.
    format!("{{ use {} as rt; use rt::__private as p; &[{}] }}", runtime_path(), list.join(",")).parse().ok()
}
