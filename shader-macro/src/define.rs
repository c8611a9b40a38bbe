//! The end of a unit's chain: its errors, the assertions of what the compiler assumed, and then its carriers or, for an
//! entry point, its modules.

use proc_macro::{Span, TokenStream};
use shader_compiler::{Blame, Compiled, Diagnostic, OuterPath, Unit};

use crate::chain::{Answer, AnswerKind, State, path_tokens, raw_string};
use crate::guards::{among_globs, guard};
use crate::item::Item;
use crate::rewrite::{exports, witness};
use crate::signature::Signature;
use crate::text::Text;
use crate::tokens::*;

pub struct Definition {
    pub state: State,
    pub text: Text,
    pub unit: Unit,
    /// The path that each answer is for.
    pub asked: Vec<(OuterPath, Span)>,
    /// `None` if compiling could only repeat an error.
    pub compiled: Option<Compiled>,
}

pub fn define(definition: Definition) -> Option<TokenStream> {
    let Definition { state, text, compiled, .. } = &definition;
    let item = Item::new(&opened(state.item.clone()));
    let name_span = item.name().map_or(Span::call_site(), |name| name.span());
    let mut out = text.depth_error().unwrap_or_default();
    let diagnostics = compiled.iter().flat_map(|compiled| &compiled.diagnostics);
    // rustc's own errors hold back lints, so only the first that it may share needs one.
    let deferred = diagnostics.clone().find(|it| it.blame == Blame::Rust);
    for it in diagnostics.filter(|it| it.blame == Blame::Shader).chain(deferred) {
        out.extend(diagnostic(it, it.at.map_or(name_span, |at| text.span(at))));
    }
    let guards = compiled.iter().flat_map(|compiled| &compiled.guards).map(|(it, at)| guard(it, text.span(*at), text));
    let links =
        definition.asked.iter().zip(&state.answers).map(|((path, span), answer)| unshadowed(path, answer, *span, text));
    let template = "#[allow(unused, unreachable_pub, deprecated, clippy::all, clippy::pedantic, clippy::restriction)] const _: () = { #0 #1 };";
    out.extend(code(template, &[&guards.chain(links).collect(), &name_check(&definition)]));
    let compiled = compiled.as_ref().filter(|compiled| compiled.diagnostics.is_empty());
    if state.is_entry {
        return Some(code(
            "{ #0 #1 }",
            &[&out, &compiled.map_or(Some(code("&[]", &[])), |it| entries(state, &item, it))?],
        ));
    }
    if compiled.is_some_and(|compiled| compiled.is_spliced) {
        let template = format!(
            "#[allow(unreachable_pub, clippy::all, clippy::pedantic)] const _: () = {{ pub struct Here; impl p::Constant<Here> for p::Id<0x{}> {{
                const START: *const u8 = ::core::ptr::from_ref(const {{ &#0 }}).cast();
            }} }};",
            &state.id[1..]
        );
        out.extend(code(&template, &[&one(item.name()?)]));
    }
    out.extend(carriers(&definition, &item, compiled)?);
    Some(out)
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

/// A plain item can hide a `#[shader]` one that a glob brings in, and leave its carrier in sight.
fn unshadowed(path: &OuterPath, answer: &Answer, span: Span, text: &Text) -> TokenStream {
    let (own, witness) = (path_tokens(&path.segments, span, text), witness(&answer.target, &answer.name, span));
    let parent = match &path.segments[..] {
        // A name that a macro defines is as ambiguous as a glob's, and a glob of a large module is slow.
        [_] if path.globs.is_empty() => {
            return code_at("{ p::items! { use #0 as #1; } use #1 as _; }", &[&own, &witness], span);
        }
        [] | [_] => code("self", &[]),
        [parent @ .., _] => path_tokens(parent, span, text),
    };
    let globs = among_globs(path, code_at("use #0::*; use #1 as _;", &[&parent, &witness], span), span, text);
    among_globs(path, code_at("use #0 as #1; #2", &[&own, &witness, &globs], span), span, text)
}

/// Behind a re-export, only run-time code can tell that a function is hidden. The runtime asks each unit once.
fn name_check(Definition { state, text, asked, .. }: &Definition) -> TokenStream {
    let functions = asked.iter().zip(&state.answers).filter(|(_, answer)| answer.kind == AnswerKind::PlainFunction);
    let test = |((path, span), answer): (&(OuterPath, Span), &Answer)| {
        let template = format!(
            "if p::type_id_of(&#0) != <p::Id<{}> as p::Function<_>>::type_id() {{ return ::core::option::Option::Some(#1); }}",
            hash(&answer.target)
        );
        among_globs(
            path,
            code(&template, &[&path_tokens(&path.segments, *span, text), &string(&answer.name)]),
            *span,
            text,
        )
    };
    let template = format!(
        "pub struct __Here; impl p::Unit<__Here> for p::Id<{}> {{
            fn hidden_function() -> ::core::option::Option<&'static str> {{ #0 ::core::option::Option::None }}
        }}",
        hash(&state.id)
    );
    code(&template, &[&functions.map(test).collect()])
}

fn carriers(
    Definition { state, unit, .. }: &Definition,
    item: &Item,
    compiled: Option<&Compiled>,
) -> Option<TokenStream> {
    let mut units = TokenStream::new();
    if let Some(compiled) = compiled {
        let links = unit.links.iter().chain(&compiled.links).cloned().collect();
        let own = raw_string(&Unit { links, ..unit.clone() }.encode())?;
        units = [state.unit_tokens(), one(ident(&state.id, Span::call_site())), one(own)].into_iter().collect();
    }
    let mut out = TokenStream::new();
    for export in exports(item, &state.id) {
        let kind = match compiled {
            None => AnswerKind::Failed,
            Some(_) if export.is_plain_function() => AnswerKind::PlainFunction,
            Some(_) => AnswerKind::Other,
        };
        let answer = Answer { target: export.target.clone(), name: bare(&export.name), kind }.tokens();
        let (visibility, carrier) = (stream(&export.item.visibility), export.carrier());
        let is_public = export.item.visibility.len() == 1;
        let exported = code(if is_public { "#[macro_export]" } else { "" }, &[]);
        let macro_name = one(ident(&format!("{carrier}_carrier"), Span::call_site()));
        let (visibility, name) = match export.depth {
            0 => (visibility, one(export.name.clone())),
            _ => (code(if is_public { "pub" } else { "pub(crate)" }, &[]), carrier),
        };
        let template = "
            #0 #1 #[doc(hidden)] #[allow(unused_macros, non_local_definitions)]
            macro_rules! #2 { ([$next:ident $($later:tt)*] $($state:tt)*) => { $next! { [$($later)*] $($state)* { #3 #4 } } }; }
            #0 #[doc(hidden)] #[allow(unused_imports)] #5 use #2 as #6;";
        out.extend(code(template, &[&export.conditions, &exported, &macro_name, &answer, &units, &visibility, &name]));
        out.extend((export.depth == 0).then(|| export.witness()));
    }
    Some(out)
}

/// The descriptions of an entry point's instances.
fn entries(state: &State, item: &Item, compiled: &Compiled) -> Option<TokenStream> {
    let mut out = TokenStream::new();
    for (signature, entry) in Signature::instances(item, &opened(state.options.clone())).iter().zip(&compiled.entries) {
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
    let ids = state.units.iter().map(|(id, _)| id.to_string()).chain([state.id.clone()]);
    let checks: String = ids.map(|id| format!("<p::Id<{}> as p::Unit<_>>::hidden_function,", hash(id))).collect();
    let descriptions: Vec<_> = compiled.entries.iter().map(|entry| &*entry.description).collect();
    // The descriptions are long, and need no hygiene.
    let text = format!(
        "{{ use ::shader_runtime::{{self as rt, __private as p}};
            const NAME_CHECKS: &[fn() -> ::core::option::Option<&'static str>] = &[{checks}];
            &[{}] }}",
        descriptions.join(",")
    );
    out.extend(text.parse::<TokenStream>().ok()?);
    Some(out)
}
