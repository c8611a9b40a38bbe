//! Code that rustc refuses unless what the compiler assumed is true.

use proc_macro::{Ident, Span, TokenStream};
use shader_compiler::{Guard, OuterPath};

use crate::chain::path_tokens;
use crate::item::{Item, Kind};
use crate::text::Text;
use crate::tokens::*;

/// Puts code where the path's globs are in scope.
pub fn among_globs(path: &OuterPath, inner: TokenStream, span: Span, text: &Text) -> TokenStream {
    let globs = path.globs.iter().map(|glob| code("use #0::*;", &[&path_tokens(glob, span, text)])).collect();
    code("{ #0 #1 }", &[&globs, &inner])
}

/// An import is ambiguous if a glob and an outer scope give its name different items. That compares any two items.
pub fn guard(guard: &Guard, span: Span, text: &Text) -> TokenStream {
    match guard {
        // An import of this name would be ambiguous with the unstable built-in type.
        Guard::Same { path, real } if real.ends_with("::f16") => {
            let arguments = [&path_tokens(&path.segments, span, text), &real.parse().unwrap_or_default()];
            among_globs(path, code_at("let _: fn(#0) -> #1 = |same| same;", &arguments, span), span, text)
        }
        Guard::Same { path, real } => {
            let name = path.segments.last().map_or("", |last| last);
            let alias = one(ident(
                &format!("a_shader_takes_{name}_for_the_standard_one_so_rename_yours_or_write_its_path"),
                span,
            ));
            let real = real.parse().unwrap_or_default();
            let template = "use #0 as #1; { mod __real { pub use #2 as #1; } use __real::*; use #1 as _; }";
            among_globs(
                path,
                code_at(template, &[&path_tokens(&path.segments, span, text), &alias, &real], span),
                span,
                text,
            )
        }
        Guard::Equal { path, real } => {
            let name = path.segments.last().map_or("", |last| last);
            let message = string(&format!(
                "a shader takes `{name}` for `{}`; rename yours, or write its path, as in `self::{name}`",
                &real[2..]
            ));
            let template = "const _: () = ::core::assert!(#0 as f64 == #1 as f64 && ::core::mem::size_of_val(&#0) == ::core::mem::size_of_val(&#1), #2);";
            let arguments = [&path_tokens(&path.segments, span, text), &real.parse().unwrap_or_default(), &message];
            among_globs(path, code_at(template, &arguments, span), span, text)
        }
        Guard::Absent(path) => {
            let name = path_tokens(&path.segments, span, text);
            code_at(
                "{ struct #0; #1 }",
                &[&name, &among_globs(path, code_at("use #0 as _;", &[&name], span), span, text)],
                span,
            )
        }
        Guard::Unknown(path) => {
            let name = path_tokens(&path.segments, span, text);
            let template = "mod __decoy { pub enum #0 {} } use __decoy::*; use #0 as _;";
            among_globs(path, code_at(template, &[&name], span), span, text)
        }
        // A path prefers an inherent item to a trait's. The module keeps every other trait out of scope.
        Guard::NoMember { path, rest, name } => {
            let template = "#[no_implicit_prelude] #[allow(nonstandard_style, unstable_name_collisions)] mod __probe {
                    pub(super) trait Names { type It: ?::core::marker::Sized; }
                    pub(super) struct #3;
                    trait Fallback { const #2: #3 = #3; }
                    impl<T: ?::core::marker::Sized> Fallback for T {}
                    const _: #3 = <<#3 as Names>::It>::#2;
                }
                impl __probe::Names for __probe::#3 { type It = #0 #1; }";
            let advice = match path {
                Some(_) => "this_method_is_in_a_separate_impl_so_move_that_into_the_shader_mod_of_its_type",
                None => "a_shader_lacks_the_standard_method_of_this_name_so_rename_yours",
            };
            let path = path.clone().unwrap_or(OuterPath { globs: Vec::new(), segments: Vec::new() });
            let (ty, rest) = (path_tokens(&path.segments, span, text), rest.parse().unwrap_or_default());
            let arguments = [&ty, &rest, &one(Ident::new_raw(name, span)), &one(ident(advice, span))];
            among_globs(&path, code_at(template, &arguments, span), span, text)
        }
        Guard::Variable(name) => code_at(
            "{ fn variable() { let #0 @ _ = (); } }",
            &[&path_tokens(std::slice::from_ref(name), span, text)],
            span,
        ),
    }
}

/// Two `impl`s that conflict if a struct or an enum has `Drop`, wherever that is written.
pub fn no_drop(item: &Item) -> Option<TokenStream> {
    let mut derives = item.attributes.iter().filter(|it| it.name == "derive").flat_map(|it| &it.arguments);
    if !matches!(item.kind().0, Kind::Struct | Kind::Enum) || derives.any(|derive| is_word(derive, "Copy")) {
        return None;
    }
    let (generics, name) = (item.generics(), item.name()?);
    let (declared, names) = generics.lists();
    let template = "#0 #[allow(dead_code, deprecated, drop_bounds, nonstandard_style)] const _: () = {
        trait #1 {}
        impl<T: ?::core::marker::Sized + ::core::ops::Drop> #1 for T {}
        impl<#2> #1 for #3<#4> where #5 {}
    };";
    let advice = one(ident("a_shader_does_not_run_Drop_so_call_a_method_instead", name.span()));
    let arguments = [&item.conditions(), &advice, &declared, &one(name.clone()), &names, &stream(&generics.bounds)];
    Some(code_at(template, &arguments, Span::call_site().located_at(name.span())))
}
