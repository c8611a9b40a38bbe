//! The second half of the expansion: an item's errors, or an entry point's modules.
//!
//! It runs after the crate's other macros, so that the compiler knows the marked items that they write. That is
//! because its name is defined only by the macro call that follows it, and rustc puts it aside until then.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use shader_compiler::{AbsentMember, Blame, Compiled, Compiler, Diagnostic, Entry, Position, Site, Stamps};

use crate::compiler::{compiler, position};
use crate::describe::descriptions;
use crate::item::{Item, Kind};
use crate::options::Options;
use crate::signature::Signature;
use crate::tokens::{Paths, code, error, respanned};

/// A block that finishes the item of this index. For an entry point, its value describes the instances.
pub fn call(index: usize, options: &TokenStream, item: &TokenStream) -> TokenStream {
    let (Paths { p, .. }, index) = (Paths::at(Span::call_site()), Literal::usize_unsuffixed(index));
    quote!({
        const __SHADER: &[#p::Compiled] = __shader_finish! { #index [#options] [#item] };
        #p::name_finish! {}
        __SHADER
    })
}

pub fn finish(input: TokenStream) -> TokenStream {
    let [index, TokenTree::Group(options), TokenTree::Group(item)] = &Vec::from_iter(input.clone())[..] else {
        unreachable!("only `call` writes this macro's input")
    };
    let index = index.to_string().parse().expect("the index is a number");
    let options = options.stream();
    let item = Item::parse(item.stream());
    let name_span = item.name().map_or(Span::call_site(), Ident::span);
    let compiled = match compiler().and_then(|it| it.expect("an editor finishes nothing").finish(index)) {
        Ok(compiled) => compiled,
        Err(failure) => {
            // Code that rustc refuses can break the compiler's invariants.
            let error = diagnostic(&Diagnostic { at: None, message: failure, blame: Blame::Rust }, name_span);
            return code!({ #error &[] });
        }
    };
    let span_of =
        |diagnostic: &Diagnostic| diagnostic.at.and_then(|at| span_at(input.clone(), at)).unwrap_or(name_span);
    let mut out: TokenStream = compiled.diagnostics.iter().map(|it| diagnostic(it, span_of(it))).collect();
    if compiled.diagnostics.is_empty() {
        out.extend(compiled.absent_members.iter().map(|absent| confirmation(absent, span_of(&absent.otherwise))));
    }
    out.extend(compiled.splice.zip(item.name()).map(|(id, name)| published(id, name)));
    match &item.kind {
        Kind::Function(function) if !options.is_empty() => {
            let signatures = Signature::instances(function, &Options::parse(options), &compiled.early_kinds);
            entry_point(out, &compiled, &signatures)
        }
        Kind::Named(_) if !options.is_empty() => entry_point(out, &compiled, &[]),
        _ => {
            keep(&compiled, &TokenStream::new());
            code!({ #out &[] })
        }
    }
}

/// Gives the next build a description, whose tokens all have the call's span.
fn keep(compiled: &Compiled, description: &TokenStream) {
    if let (true, Ok(Some(compiler))) = (compiled.can_keep, compiler()) {
        compiler.keep(description.to_string()).expect("writing a file breaks no invariant");
    }
}

/// `out` has the items that come first.
fn entry_point(mut out: TokenStream, compiled: &Compiled, signatures: &[Signature]) -> TokenStream {
    let Paths { p, .. } = Paths::new();
    let site = compiled.site.as_ref();
    let entries = site.filter(|_| compiled.diagnostics.is_empty()).map_or(&[][..], |site| &site.entries);
    let misread = misread_param(signatures, entries);
    let mut value = match &compiled.kept {
        // rustc's lexer is optimized, and proc-macro2's would run first.
        Some(text) => text.parse::<proc_macro::TokenStream>().expect("a description is made of tokens").into(),
        None => descriptions(entries),
    };
    if misread.is_none() {
        keep(compiled, &value);
    }
    let is_compiled = !entries.is_empty() || compiled.kept.is_some() || compiled.stamps.is_some();
    if let Some(stamps @ Stamps { group, share_modules }) = compiled.stamps {
        out.extend(site.map(|site| stamp(stamps, site, &value)));
        let place = if share_modules { code!((::core::line!(), ::core::column!())) } else { code!((0, 0)) };
        value = code!(<#p::Id<{ #p::site_key(#group, ::core::module_path!(), #place) }> as #p::Stamp<_>>::ALL);
    }
    let checks = match misread {
        Some(span) => Some(error("the host's arguments are written before this type is known; write it out", span)),
        None => is_compiled.then(|| size_checks(signatures)),
    };
    code!({
        #out
        // This has Cargo build the crate again when the variable changes.
        const _: ::core::option::Option<&str> = ::core::option_env!("SHADER_DUMP_IR");
        const __ALL: &[#p::Compiled] = #value;
        #checks
        __ALL
    })
}

/// The span of the token that starts at a position.
fn span_at(tokens: TokenStream, at: Position) -> Option<Span> {
    let starts_there = |span: &Span| position(span.unwrap()) == at;
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => span_at(group.stream(), at),
        TokenTree::Group(group) => {
            span_at(group.stream(), at).or([group.span_open(), group.span_close()].into_iter().find(starts_there))
        }
        _ => Some(token.span()).filter(starts_there),
    })
}

fn diagnostic(Diagnostic { message, blame, .. }: &Diagnostic, span: Span) -> TokenStream {
    if *blame == Blame::Shader || !Compiler::rustc_objects() {
        return error(message, span);
    }
    // rustc explains it better. Should it get as far as generating code after all, that fails.
    quote_spanned! {span=>
        const _: () = {
            fn fail<T>() { const { ::core::assert!(::core::mem::size_of::<T>() != 0, "{}", #message) } }
            #[used] static FAIL: fn() = fail::<()>;
        };
    }
}

/// A path prefers an inherent item to a trait's, so this one names our constant only if the type has no such item. The
/// inner module keeps every other trait out of scope.
fn confirmation(absent: &AbsentMember, span: Span) -> TokenStream {
    let message = absent.otherwise.message.replace('{', "{{").replace('}', "}}");
    let span = Span::call_site().located_at(span);
    let (Paths { rt, .. }, name) = (Paths::at(span), Ident::new_raw(&absent.name, span));
    let ty = respanned(absent.ty.parse().expect("a type is made of tokens"), span);
    quote_spanned! {span=>
        #[allow(dead_code, deprecated, nonstandard_style, unreachable_pub, unstable_name_collisions, unused_imports)]
        const _: () = {
            mod __probe {
                pub struct Absent;
                #[diagnostic::on_unimplemented(message = #message, label = "a shader would call another")]
                trait IsAbsent {}
                #[diagnostic::do_not_recommend] impl IsAbsent for Absent {}
                fn confirm(_: impl IsAbsent) {}
                #[no_implicit_prelude] mod bare {
                    trait Fallback { const #name: super::Absent = super::Absent; }
                    impl<T: ?::core::marker::Sized> Fallback for T {}
                    fn probe() {
                        use #rt as rt;
                        super::confirm(<#ty>::#name)
                    }
                }
            }
        };
    }
}

/// Lets the modules that use a constant find its bytes.
fn published(id: u64, constant: &Ident) -> TokenStream {
    let Paths { p, .. } = Paths::new();
    code! {
        #[allow(unreachable_pub, non_local_definitions, clippy::all, clippy::pedantic)]
        const _: () = {
            pub struct Here;
            impl #p::Constant<Here> for #p::Id<#id> {
                const START: *const u8 = ::core::ptr::from_ref(const { &#constant }).cast();
            }
        };
    }
}

/// Publishes an entry point for the place that it was compiled for.
fn stamp(Stamps { group, share_modules }: Stamps, site: &Site, descriptions: &TokenStream) -> TokenStream {
    let (Paths { p, .. }, module_path) = (Paths::new(), &site.module_path);
    let (line, column) = if share_modules { site.place } else { (0, 0) };
    code! {
        #[allow(unreachable_pub, non_local_definitions, clippy::all, clippy::pedantic)]
        const _: () = {
            pub struct Here;
            impl #p::Stamp<Here> for #p::Id<{ #p::site_key(#group, #module_path, (#line, #column)) }> {
                const ALL: &'static [#p::Compiled] = #descriptions;
            }
        };
    }
}

/// A parameter that the companion takes for another kind than it has turned out to be.
fn misread_param(signatures: &[Signature], entries: &[Entry]) -> Option<Span> {
    let mut params =
        signatures.iter().zip(entries).flat_map(|(written, actual)| written.params.iter().zip(&actual.kinds));
    let (param, _) = params.find(|(written, actual)| actual.is_some_and(|actual| !written.suits(actual)))?;
    param.ty.clone().into_iter().next().map(|token| token.span())
}

/// Has rustc confirm the layouts that the compiler assumed.
fn size_checks(signatures: &[Signature]) -> TokenStream {
    let (Paths { p, .. }, mut out) = (Paths::new(), TokenStream::new());
    for (instance, signature) in signatures.iter().enumerate() {
        for (index, param) in signature.params.iter().enumerate().filter(|(_, param)| param.has_layout()) {
            let data = &param.data;
            let message =
                format!("a shader takes `{data}` to have another size or alignment than it has on this target");
            out.extend(code!(
                const _: () = ::core::assert!(#p::has_layout::<#data>(__ALL, #instance, #index), "{}", #message);
            ));
        }
    }
    out
}
