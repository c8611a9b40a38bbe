//! Lets a struct that has no layout for a device be passed field by field: one of slices, or one with a `usize`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::{Data, DeriveInput, GenericArgument, PathArguments, Type};

use crate::compiler::is_only_read;
use crate::item::words_in;
use crate::tokens::{Paths, code, regrouped};

/// Whether the tokens show that a type can't be `DeviceCopy`, whatever its names stand for.
fn lacks_layout(ty: &Type) -> bool {
    match ty {
        Type::Paren(inner) => lacks_layout(&inner.elem),
        Type::Array(array) => lacks_layout(&array.elem),
        Type::Tuple(_) => true,
        Type::Path(path) if let (None, Some(last)) = (&path.qself, path.path.segments.last()) => {
            match &last.arguments {
                PathArguments::AngleBracketed(list) if last.ident.to_string().starts_with("Range") => {
                    matches!(list.args.first(), Some(GenericArgument::Type(bound)) if lacks_layout(bound))
                }
                _ => ["usize", "isize", "Option"].iter().any(|name| last.ident == name),
            }
        }
        _ => false,
    }
}

/// `Self` would mean the tuple, in the `impl` for that.
fn with_self_as(tokens: TokenStream, own: &TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let mut out = TokenStream::new();
    while let Some(token) = tokens.next() {
        out.extend(match &token {
            TokenTree::Ident(word) if word == "Self" => match tokens.peek() {
                Some(TokenTree::Punct(next)) if next.as_char() == ':' => code!(<#own>),
                _ => own.clone(),
            },
            TokenTree::Group(group) => regrouped(group, with_self_as(group.stream(), own)).into(),
            _ => token.into(),
        });
    }
    out
}

/// The struct passes for itself where its fields do. If it borrows, so does a tuple of what passes for its fields.
pub fn derive(ty: &DeriveInput) -> Option<TokenStream> {
    let Data::Struct(data) = &ty.data else { return None };
    let borrows = ty.generics.lifetimes().next().is_some();
    let is_packed = words_in(&ty.attrs, "repr").iter().any(|repr| repr == "packed");
    if is_packed || !borrows && !data.fields.iter().any(|field| lacks_layout(&field.ty)) {
        return None;
    }
    // No signature of an outline asks for the trait.
    if is_only_read() {
        return Some(TokenStream::new());
    }
    let Paths { p, .. } = Paths::new();
    let (name, (_, arguments, clause)) = (&ty.ident, ty.generics.split_for_impl());
    let own = code!(#name #arguments);
    let types: Vec<_> = data.fields.iter().map(|field| with_self_as(field.ty.to_token_stream(), &own)).collect();
    let implementation = |params: &[syn::Ident], side, given: &[TokenStream], subject, members: Vec<syn::Member>| {
        let own_params = &ty.generics;
        let mut generics: syn::Generics = syn::parse_quote!(#own_params);
        generics.params.extend(params.iter().map(|name| syn::GenericParam::Type(name.clone().into())));
        let declared = with_self_as(generics.split_for_impl().0.to_token_stream(), &own);
        let own_bounds = with_self_as(clause.map(|clause| &clause.predicates).to_token_stream(), &own);
        // Bounds that differ only in their lifetimes would be ambiguous, so each has a number.
        let numbers = (0..types.len() as u64).map(|index| code!(#p::Id<#index>));
        let bounds = given.iter().zip(&types).map(|(given, ty)| code!(#p::PassesField<#given, #ty, #side>));
        let (numbers, bounds): (Vec<_>, Vec<_>) = (numbers.collect(), bounds.collect());
        code! {
            #[allow(deprecated, private_bounds, unused_variables, clippy::all, clippy::pedantic)]
            unsafe impl #declared #p::Passes<#own, #side> for #subject
            where #side: #p::Side, #(#numbers: #bounds,)* #own_bounds
            {
                fn pass<'__a>(this: ::core::option::Option<&'__a Self>, args: &mut #p::Args<'__a, #side>) {
                    #(<#numbers as #bounds>::pass(this.map(|this| &this.#members), args);)*
                }
            }
        }
    };
    let side = format_ident!("__Side", span = Span::mixed_site());
    let mut out =
        implementation(std::slice::from_ref(&side), code!(#side), &types, own.clone(), data.fields.members().collect());
    if borrows {
        let params: Vec<_> =
            (0..types.len()).map(|at| format_ident!("__Given{at}", span = Span::mixed_site())).collect();
        let given: Vec<_> = params.iter().map(ToTokens::to_token_stream).collect();
        let members = (0..types.len()).map(syn::Member::from).collect();
        out.extend(implementation(&params, code!(#p::OnDevice), &given, code!((#(#params,)*)), members));
    }
    Some(code!(#p::if_vulkan! { #out }))
}
