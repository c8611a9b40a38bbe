//! Attributes: `cfg`, which is settled before syn sees it, and those that mean something to a shader.

use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser as _};
use syn::{Token, token};

use super::*;

/// The attributes that the compiler reads. Any other means nothing to a shader.
fn known() -> impl Iterator<Item = &'static str> {
    ["derive", "repr"].into_iter().chain(crate::input::OWN_ATTRIBUTES)
}

pub(super) fn is_read(attribute: &crate::map::Attribute) -> bool {
    known().chain(["default", "track_caller"]).any(|name| attribute.is(name))
}

impl Parser<'_> {
    /// Whether `cfg` leaves in what has these attributes.
    pub(super) fn enabled(&self, attributes: &[syn::Attribute]) -> bool {
        !attributes.iter().any(|attribute| match &attribute.meta {
            syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "false",
            _ => false,
        })
    }

    pub(super) fn attributes(&mut self, attributes: &[syn::Attribute]) -> Result<Vec<Attribute>> {
        let mut parsed = Vec::new();
        for attribute in attributes {
            let Some(last) = attribute.path().segments.last() else { continue };
            let name = name_of(&last.ident);
            if known().any(|known| known == &*name) {
                let mut attribute_out = self.word(name, last.ident.span());
                if let syn::Meta::List(list) = &attribute.meta {
                    let name = attribute_out.name.clone();
                    let arguments = (|input: ParseStream| self.options(&name, input)).parse2(list.tokens.clone());
                    attribute_out.arguments = arguments.map_err(|e| Error::shader(self.span(e.span()), e))??;
                }
                parsed.push(attribute_out);
            }
        }
        Ok(parsed)
    }

    /// The options in the `#[shader(...)]` of an item.
    pub fn shader_options(
        &mut self,
        def: DefId,
        root: ItemId,
        tokens: &[crate::source::Token],
    ) -> Result<Vec<Attribute>> {
        self.move_to(def);
        self.owner = Owner { item: Some(root), ..Owner::default() };
        let stream = self.stream(tokens, 0)?;
        let options = (|input: ParseStream| self.options("shader", input)).parse2(stream);
        options.map_err(|error| Error::shader(self.span(error.span()), error))?
    }

    fn word(&self, name: Name, span: proc_macro2::Span) -> Attribute {
        Attribute { name, span: self.span(span), arguments: Vec::new(), value: None, is_negative: false, ty: None }
    }

    fn options(&mut self, parent: &str, input: ParseStream) -> syn::Result<Result<Vec<Attribute>>> {
        let mut options = Vec::new();
        let mut failure = None;
        while !input.is_empty() {
            match self.option(parent, input)? {
                Ok(option) => options.push(option),
                Err(error) => failure = failure.or(Some(error)),
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(failure.map_or(Ok(options), Err))
    }

    fn option(&mut self, parent: &str, input: ParseStream) -> syn::Result<Result<Attribute>> {
        let mut option = self.word("".into(), input.span());
        let ty = match parent {
            "align" | "chunks" | "location" => self.constant(&input.parse()?, None),
            "push_constants" => {
                let start_of_range = input.span();
                let syn::Expr::Range(syn::ExprRange {
                    start: Some(start),
                    end: Some(end),
                    limits: syn::RangeLimits::HalfOpen(_),
                    ..
                }) = input.parse()?
                else {
                    return Ok(Ok(option));
                };
                let bound =
                    |it| Ok(Attribute { ty: Some(self.constant(it, None)?), ..self.word("".into(), start_of_range) });
                let bounds = [&*start, &*end].into_iter().map(bound).collect::<Result<_>>();
                return Ok(bounds.map(|arguments| Attribute { arguments, ..option }));
            }
            // Only a size may name the function's own parameters.
            "workgroup_size" | "subgroup_size" => {
                let root = self.owner.item.map(|root| self.items[root.0 as usize].generics.clone());
                let outer = std::mem::replace(&mut self.owner.generics, root.unwrap_or_default());
                let size = self.constant(&input.parse()?, None);
                self.owner.generics = outer;
                size
            }
            "instances" if input.peek(Token![<]) => {
                let list: syn::AngleBracketedGenericArguments = input.parse()?;
                let part = |it| {
                    Ok(Attribute { ty: Some(self.generic_argument(it)?), ..self.word("".into(), list.lt_token.span) })
                };
                return Ok(list
                    .args
                    .iter()
                    .map(part)
                    .collect::<Result<_>>()
                    .map(|arguments| Attribute { arguments, ..option }));
            }
            "instances" => self.generic_argument(&input.parse()?),
            // Whoever reads the attribute knows better what to say about this.
            _ if !input.peek(syn::Ident::peek_any) && !input.peek(Token![::]) => {
                option.name = input.parse::<proc_macro2::TokenTree>()?.to_string().into();
                return Ok(Ok(option));
            }
            _ => {
                input.parse::<Option<Token![::]>>()?;
                option.name = name_of(&input.call(syn::Ident::parse_any)?);
                while input.parse::<Option<Token![::]>>()?.is_some() {
                    option.name = name_of(&input.parse()?);
                }
                if input.parse::<Option<Token![=]>>()?.is_some() {
                    let literal = input.parse().map_err(|error| {
                        syn::Error::new(error.span(), format!("`{}` takes a literal, such as a string", option.name))
                    })?;
                    let is_negative = super::expr::is_negative(&literal);
                    return Ok(self.literal(&literal).map(|value| Attribute {
                        value: Some(value),
                        is_negative,
                        ..option
                    }));
                }
                if input.peek(token::Paren) {
                    let content;
                    syn::parenthesized!(content in input);
                    return Ok(self
                        .options(&option.name, &content)?
                        .map(|arguments| Attribute { arguments, ..option }));
                }
                return Ok(Ok(option));
            }
        };
        Ok(ty.map(|ty| Attribute { ty: Some(ty), ..option }))
    }
}

/// The arguments of every attribute of that name.
pub(super) fn arguments_of<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| &*attribute.name == name).flat_map(|attribute| &attribute.arguments)
}
