//! An entry point's signature, for each of its instances and for all at once.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use shader_abi::Stage;
use shader_compiler::ParamKinds;
use syn::{GenericParam, PatType, ReturnType};

use crate::item::Function;
use crate::options::Options;
use crate::param::Param;
use crate::tokens::{code, is_punct, regrouped};

pub struct Signature {
    arguments: Vec<TokenStream>,
    pub params: Vec<Param>,
    pub result: TokenStream,
}

/// Each generic parameter, and its argument.
type Substitution<'s> = [(&'s Ident, &'s TokenStream)];

pub fn name_of_generic(param: &GenericParam) -> Option<&Ident> {
    match param {
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
        GenericParam::Lifetime(_) => None,
    }
}

/// Replaces generic parameters by their arguments, and leaves lifetimes to be elided. It works on tokens, so that it
/// reaches into macro calls.
fn concrete(tokens: TokenStream, substitution: &Substitution) -> TokenStream {
    let mut out = Vec::<TokenTree>::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let follows = |punct| out.last().is_some_and(|last| is_punct(last, punct));
        let is_label = tokens.peek().is_some_and(|next| is_punct(next, ':'))
            || matches!(&out[..], [.., TokenTree::Ident(word), _] if word == "break" || word == "continue");
        let is_member = matches!(&out[..], [.., first, second] if is_punct(first, ':') && is_punct(second, ':'));
        match &token {
            TokenTree::Ident(_) if is_member || follows('\'') && is_label => out.push(token),
            _ if is_punct(&token, '\'') && follows('&') => drop(tokens.next()),
            TokenTree::Ident(name) if follows('\'') && name != "static" => {
                out.push(Ident::new("_", name.span()).into())
            }
            TokenTree::Ident(name) if let Some((_, argument)) = substitution.iter().find(|(it, _)| *it == name) => {
                out.extend((*argument).clone())
            }
            TokenTree::Group(group) => out.push(regrouped(group, concrete(group.stream(), substitution))),
            _ => out.push(token),
        }
    }
    out.into_iter().collect()
}

fn has_lifetime(tokens: TokenStream) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.windows(2).any(|pair| is_punct(&pair[0], '\'') && pair[1].to_string() != "static")
        || tokens.iter().any(|token| matches!(token, TokenTree::Group(group) if has_lifetime(group.stream())))
}

impl Signature {
    /// One for each of the option `instances`, or the only one of a function that is not generic.
    pub fn instances(function: &Function, options: &Options, actual: &[ParamKinds]) -> Vec<Self> {
        let names: Vec<_> = function.signature.generics.params.iter().filter_map(name_of_generic).collect();
        let listed = if names.is_empty() { &[Vec::new()] } else { &options.instances[..] };
        let signature = |arguments: &Vec<_>| {
            Self::new(function, options.stage, &names.iter().copied().zip(arguments).collect::<Vec<_>>())
        };
        let mut signatures: Vec<_> = listed.iter().filter(|it| it.len() == names.len()).map(signature).collect();
        for (signature, kinds) in signatures.iter_mut().zip(actual) {
            signature.correct(kinds, |_| true);
        }
        signatures
    }

    /// The one in terms of the function's own generic parameters, if it has any and they pass alike in all `instances`.
    pub fn generic(
        function: &Function,
        stage: Option<Stage>,
        actual: &[ParamKinds],
        instances: &[Self],
    ) -> Option<Self> {
        let generics = &function.signature.generics;
        let names: Vec<_> = generics.params.iter().filter_map(name_of_generic).collect();
        let bounds =
            generics.type_params().map(ToTokens::to_token_stream).chain([generics.where_clause.to_token_stream()]);
        if names.is_empty() || has_lifetime(bounds.collect()) {
            return None;
        }
        let arguments: Vec<_> = names.iter().map(ToTokens::to_token_stream).collect();
        let mut signature = Self::new(function, stage, &names.iter().copied().zip(&arguments).collect::<Vec<_>>());
        // rustc can't take a bare `T` apart.
        let is_bare = |tokens: &TokenStream| names.iter().any(|name| **name == tokens.to_string());
        if let Some(kinds) = actual.first() {
            signature.correct(kinds, |param| !is_bare(&param.held));
        }
        let passes_alike = |(own, other): (&Param, &Param)| (own.kind, own.form) == (other.kind, other.form);
        instances.iter().all(|it| signature.params.iter().zip(&it.params).all(passes_alike)).then_some(signature)
    }

    fn new(function: &Function, stage: Option<Stage>, substitution: &Substitution) -> Self {
        let param = |(index, source): (usize, &PatType)| {
            Param::new(index, source, concrete(source.ty.to_token_stream(), substitution), stage)
        };
        Self {
            arguments: substitution.iter().map(|(_, argument)| (*argument).clone()).collect(),
            params: function.params().enumerate().map(param).collect(),
            result: match &function.signature.output {
                ReturnType::Default => code!(()),
                ReturnType::Type(_, ty) => concrete(ty.to_token_stream(), substitution),
            },
        }
    }

    fn correct(&mut self, kinds: &ParamKinds, may_change: impl Fn(&Param) -> bool) {
        for (param, actual) in self.params.iter_mut().zip(kinds) {
            if let Some(actual) = actual.filter(|actual| !param.suits(*actual) && may_change(param)) {
                param.correct(actual);
            }
        }
    }

    /// Its generic arguments.
    pub fn arguments(&self) -> &[TokenStream] {
        &self.arguments
    }

    pub fn has_each(&self) -> bool {
        self.params.iter().any(Param::is_each)
    }
}
