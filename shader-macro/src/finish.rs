//! The second half of the expansion: an item's errors, or an entry point's modules.
//!
//! It runs after the crate's other macros, so that the compiler knows the marked items that they write. That is
//! because its name is defined only by the macro call that follows it, and rustc puts it aside until then.

use proc_macro::{Delimiter, Literal, Span, TokenStream, TokenTree};
use shader_compiler::{Blame, Compiled, Diagnostic, Position, Site};

use crate::compiler::{compiler, position};
use crate::item::Item;
use crate::signature::Signature;
use crate::tokens::*;

/// A block that finishes the item of this index. For an entry point, its value describes the instances.
pub fn call(index: usize, options: &TokenStream, item: &TokenStream) -> TokenStream {
    let template = "{ const __SHADER: &[p::Compiled] = __shader_finish! { #0 [#1] [#2] }; p::name_finish! {} __SHADER }";
    code_at(template, &[&one(Literal::usize_unsuffixed(index)), options, item], Span::call_site())
}

pub fn finish(input: TokenStream) -> Option<TokenStream> {
    let [index, options, item] = &input.clone().into_iter().collect::<Vec<_>>()[..] else { return None };
    let contents = |list| group(list, Delimiter::Bracket).map(|list| opened(list.stream()));
    let (options, item) = (contents(options)?, Item::new(&contents(item)?));
    let name_span = item.name().map_or(Span::call_site(), |name| name.span());
    let (mut out, mut value) = (TokenStream::new(), code("&[]", &[]));
    match compiler().ok()??.finish(index.to_string().parse().ok()?) {
        Err(failure) => out.extend(error(&failure, name_span)),
        Ok(Compiled { diagnostics, .. }) if !diagnostics.is_empty() => {
            // rustc's own errors hold back lints, so only the first that it may share needs one.
            let deferred = diagnostics.iter().find(|it| it.blame == Blame::Rust);
            for it in diagnostics.iter().filter(|it| it.blame == Blame::Shader).chain(deferred) {
                out.extend(diagnostic(it, it.at.and_then(|at| span_at(input.clone(), at)).unwrap_or(name_span)));
            }
        }
        Ok(Compiled { splice: Some(id), .. }) => out.extend(published(id, &item)),
        Ok(Compiled { sites, .. }) if sites.is_empty() => {}
        Ok(Compiled { sites, .. }) => {
            if let [only] = &sites[..] {
                out.extend(size_checks(&item, &options, only));
            }
            value = descriptions(&sites)?;
        }
    }
    Some(code("{ #0 #1 }", &[&out, &value]))
}

/// The span of the token that starts at a position.
fn span_at(tokens: TokenStream, at: Position) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => span_at(group.stream(), at),
        TokenTree::Group(group) => {
            span_at(group.stream(), at).or([group.span_open(), group.span_close()].into_iter().find(|it| position(*it) == at))
        }
        _ => Some(token.span()).filter(|span| position(*span) == at),
    })
}

fn diagnostic(diagnostic: &Diagnostic, span: Span) -> TokenStream {
    if diagnostic.blame == Blame::Shader {
        return error(&diagnostic.message, span);
    }
    // A lint is raised only if rustc finds nothing wrong. Where lints are capped, code generation fails instead.
    // Outside an array, the value would come with rustc's advice to write `let _ =`.
    let template = r#"const _: () = {
        #[must_use = #0] struct ThisShaderDoesNotCompile;
        #[deny(unused_must_use)] #[allow(dead_code)] fn report() { [ThisShaderDoesNotCompile]; }
        fn fail<T>() { const { ::core::assert!(::core::mem::size_of::<T>() != 0, "{}", #0) } }
        #[used] static FAIL: fn() = fail::<()>;
    };"#;
    code_at(template, &[&string(&diagnostic.message)], span)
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

/// Has rustc confirm the layouts that the compiler assumed.
fn size_checks(item: &Item, options: &[TokenTree], site: &Site) -> TokenStream {
    let mut out = TokenStream::new();
    for (signature, entry) in Signature::instances(item, options).iter().zip(&site.entries) {
        for (param, (size, align)) in
            signature.params.iter().zip(&entry.sizes).filter_map(|(param, size)| Some((param, (*size)?)))
        {
            let message = string(&format!(
                "a shader takes `{}` to have a size of {size} and an alignment of {align}, which it hasn't on this target",
                param.data
            ));
            let template = format!(
                "const _: () = ::core::assert!(::core::mem::size_of::<#0>() == {size} && ::core::mem::align_of::<#0>() == {align}, \"{{}}\", #1);"
            );
            out.extend(code(&template, &[&param.data, &message]));
        }
    }
    out
}

/// The descriptions of an entry point's instances, for the place where it is.
fn descriptions(sites: &[Site]) -> Option<TokenStream> {
    let list = |site: &Site| format!("&[{}]", site.entries.iter().map(|it| &*it.description).collect::<Vec<_>>().join(","));
    let case = |site: &Site| {
        let is_alone = sites.iter().filter(|other| other.module_path == site.module_path).count() == 1;
        let place = if is_alone { "None".into() } else { format!("Some({:?})", site.place) };
        format!("p::Site {{ module_path: {:?}, place: ::core::option::Option::{place}, all: const {{ {} }} }},", site.module_path, list(site))
    };
    let value = match sites {
        [only] => list(only),
        _ => format!(
            "p::at_site(&[{}], ::core::module_path!(), (::core::line!(), ::core::column!()))",
            sites.iter().map(case).collect::<String>()
        ),
    };
    // The descriptions are long, and need no hygiene.
    format!("{{ use {} as rt; use rt::__private as p; {value} }}", crate::compiler::runtime_path()).parse().ok()
}
