//! The options that shape a companion. The compiler reads them all, and explains what is wrong with them.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use shader_abi::{Stage, stage};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{AngleBracketedGenericArguments, Expr, GenericArgument, Token};

use crate::tokens::{group, with_visible_groups};

pub struct Options {
    /// `None` if the first option is no stage.
    pub stage: Option<Stage>,
    /// The word `unsafe` and its parentheses.
    pub unsafe_option: Option<(Span, Span)>,
    /// The generic arguments of each instance.
    pub instances: Vec<Vec<TokenStream>>,
    /// What `workgroup_size` and `subgroup_size` take.
    pub sizes: Vec<Expr>,
}

impl Options {
    /// Whether they are those of `#[shader(instance)]`.
    pub fn is_instance(tokens: &TokenStream) -> bool {
        with_visible_groups(tokens.clone()).to_string() == "instance"
    }

    pub fn parse(tokens: TokenStream) -> Self {
        let tokens: Vec<_> = with_visible_groups(tokens).into_iter().collect();
        let position =
            |name: &str| tokens.iter().position(|token| matches!(token, TokenTree::Ident(word) if word == name));
        let list = position("instances").and_then(|at| group(tokens.get(at + 1)?, Delimiter::Parenthesis));
        let instances = |input: ParseStream| Punctuated::<_, Token![,]>::parse_terminated_with(input, instance);
        Self {
            stage: tokens.first().and_then(|first| stage::named(&first.to_string())),
            sizes: ["workgroup_size", "subgroup_size"]
                .into_iter()
                .flat_map(|name| expressions_after(name, &tokens))
                .collect(),
            unsafe_option: position("unsafe")
                .map(|at| (tokens[at].span(), tokens.get(at + 1).unwrap_or(&tokens[at]).span())),
            instances: list.and_then(|list| instances.parse2(list.stream()).ok()).into_iter().flatten().collect(),
        }
    }
}

/// What stands in `name(...)` among these tokens, unless it is malformed.
pub fn expressions_after(name: &str, tokens: &[TokenTree]) -> Vec<Expr> {
    let mut pairs = tokens.windows(2).filter(|pair| matches!(&pair[0], TokenTree::Ident(word) if word == name));
    let list = pairs.find_map(|pair| group(&pair[1], Delimiter::Parenthesis));
    let parsed = list.and_then(|list| Punctuated::<_, Token![,]>::parse_terminated.parse2(list.stream()).ok());
    parsed.into_iter().flatten().collect()
}

/// One argument, or several between `<` and `>`.
fn instance(input: ParseStream) -> syn::Result<Vec<TokenStream>> {
    if let Ok(several) = input.fork().parse::<AngleBracketedGenericArguments>() {
        input.parse::<AngleBracketedGenericArguments>()?;
        return Ok(several.args.iter().map(ToTokens::to_token_stream).collect());
    }
    if input.fork().parse::<GenericArgument>().is_err() {
        let value: Expr = input.parse()?;
        return Ok(vec![quote!({ #value })]);
    }
    Ok(vec![input.parse::<GenericArgument>()?.into_token_stream()])
}
