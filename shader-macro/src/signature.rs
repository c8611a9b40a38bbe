//! What the host passes for each parameter, as far as its tokens tell. The compiler checks the real types.

use proc_macro::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::item::Item;
use crate::tokens::*;

const IMAGES: [&str; 16] = [
    "Texture",
    "Texture1d",
    "Texture2d",
    "Texture3d",
    "TextureCube",
    "Texture2dArray",
    "Texture2dMultisampled",
    "DepthTexture",
    "DepthTexture2d",
    "DepthTexture2dArray",
    "DepthTextureCube",
    "StorageImage",
    "StorageImage1d",
    "StorageImage2d",
    "StorageImage3d",
    "StorageImage2dArray",
];

const ATOMICS: [(&str, &str); 5] =
    [("AtomicU32", "u32"), ("AtomicI32", "i32"), ("AtomicU64", "u64"), ("AtomicI64", "i64"), ("AtomicF32", "f32")];

/// One instance of an entry point.
pub struct Signature {
    /// Its generic arguments, each followed by a comma.
    pub arguments: TokenStream,
    pub params: Vec<Param>,
    pub result: TokenStream,
}

pub struct Param {
    pub name: TokenStream,
    pub ty: TokenStream,
    /// The type of the value, the pointee or the element, as the host holds it.
    pub data: TokenStream,
    pub role: Role,
}

#[derive(PartialEq)]
pub enum Role {
    Builtin(String),
    Input,
    Workgroup,
    Value,
    Uniform,
    Slice,
    SliceMut,
    Sampler,
    Image,
    ImageMut,
}

impl Role {
    /// Whether the host lays such a parameter out in memory.
    pub fn has_layout(&self) -> bool {
        matches!(self, Self::Value | Self::Uniform | Self::Slice | Self::SliceMut | Self::Input)
    }
}

/// Replaces generic parameters by their arguments, and leaves lifetimes to be elided.
fn concrete(tokens: &[TokenTree], arguments: &[(String, &[TokenTree])]) -> Vec<TokenTree> {
    let (mut out, mut tokens) = (Vec::<TokenTree>::new(), tokens.iter());
    while let Some(token) = tokens.next() {
        match token {
            _ if is_punct(token, '\'') && out.last().is_some_and(|last| is_punct(last, '&')) => drop(tokens.next()),
            TokenTree::Group(group) => {
                out.push(regrouped(group, stream(&concrete(&opened(group.stream()), arguments))))
            }
            _ if let Some((_, argument)) = arguments.iter().find(|(name, _)| is_word(token, name)) => {
                out.extend_from_slice(argument)
            }
            _ => out.push(token.clone()),
        }
    }
    out
}

/// The last name in a type's path.
fn type_name(ty: &[TokenTree]) -> String {
    match ty {
        [TokenTree::Group(array)] if array.delimiter() == Delimiter::Bracket => type_name(&opened(array.stream())),
        _ => ty
            .iter()
            .take_while(|it| matches!(it, TokenTree::Ident(_)) || is_punct(it, ':'))
            .last()
            .map_or(String::new(), ToString::to_string),
    }
}

/// The three general image types always have arguments, and a user's own `Texture` seldom does.
fn is_image(name: &str, ty: &[TokenTree]) -> bool {
    let is_general = matches!(name, "Texture" | "DepthTexture" | "StorageImage");
    IMAGES.contains(&name) && (!is_general || stream(ty).to_string().contains('<'))
}

impl Param {
    fn new(index: usize, param: &Item, arguments: &[(String, &[TokenTree])]) -> Self {
        let (pattern, ty) = param.name_and_type();
        let name = match pattern {
            [.., TokenTree::Ident(name)] if name.to_string() != "_" && pattern.len() <= 2 => name.clone(),
            _ => Ident::new(&format!("argument{index}"), Span::mixed_site()),
        };
        let ty = concrete(ty, arguments);
        let (is_reference, is_mutable) =
            (ty.first().is_some_and(|it| is_punct(it, '&')), ty.get(1).is_some_and(|it| is_word(it, "mut")));
        let pointee = if is_reference { &ty[1 + usize::from(is_mutable)..] } else { &ty[..] };
        let inside = pointee
            .first()
            .and_then(|first| group(first, Delimiter::Bracket))
            .map(|brackets| opened(brackets.stream()));
        let element = inside.filter(|inside| is_reference && !inside.iter().any(|token| is_punct(token, ';')));
        let (mut data, named) = (stream(element.as_deref().unwrap_or(pointee)), type_name(pointee));
        let role = match param.attribute("builtin") {
            Some(builtin) => Role::Builtin(stream(&builtin.arguments).to_string()),
            _ if param.attribute("input").is_some() => Role::Input,
            _ if param.attribute("workgroup").is_some() => Role::Workgroup,
            _ if !is_reference && matches!(&*named, "Sampler" | "ComparisonSampler") => Role::Sampler,
            _ if !is_reference => Role::Value,
            _ if element.is_none() && is_image(&named, pointee) => {
                if is_mutable {
                    Role::ImageMut
                } else {
                    Role::Image
                }
            }
            _ if element.is_none() => Role::Uniform,
            _ if let Some((_, plain)) = ATOMICS.iter().find(|(atomic, _)| *atomic == named) => {
                let is_array = element.iter().flatten().any(|token| matches!(token, TokenTree::Group(_)));
                data = if is_array { data } else { code(plain, &[]) };
                Role::SliceMut
            }
            _ if is_mutable => Role::SliceMut,
            _ => Role::Slice,
        };
        Self { name: one(name), ty: stream(&ty), data, role }
    }
}

impl Signature {
    /// One for each of the option `instances`, or the only one of a function that is not generic.
    pub fn instances(function: &Item, options: &[TokenTree]) -> Vec<Self> {
        let names: Vec<_> = function.generics().params.iter().map(|(name, _)| name.to_string()).collect();
        let listed = options
            .windows(2)
            .find(|pair| is_word(&pair[0], "instances"))
            .and_then(|pair| group(&pair[1], Delimiter::Parenthesis));
        let listed = listed.map_or(Vec::new(), |list| opened(list.stream()));
        let instances = split_commas(&listed).into_iter().map(|instance| match instance {
            [open, inside @ .., close] if is_punct(open, '<') && is_punct(close, '>') => split_commas(inside),
            single => vec![single],
        });
        let instances: Vec<_> =
            if names.is_empty() { vec![Vec::new()] } else { instances.filter(|it| it.len() == names.len()).collect() };
        instances
            .into_iter()
            .map(|values| Self::new(function, &names.iter().cloned().zip(values).collect::<Vec<_>>()))
            .collect()
    }

    fn new(function: &Item, arguments: &[(String, &[TokenTree])]) -> Self {
        let after = function.list_position().map_or(&[][..], |at| &function.rest[at + 1..]);
        let result = after
            .iter()
            .take(after.len().saturating_sub(1))
            .take_while(|token| !is_word(token, "where"))
            .skip(2)
            .cloned()
            .collect::<Vec<_>>();
        Self {
            arguments: separated(arguments.iter().map(|(_, argument)| stream(*argument))),
            params: function
                .members()
                .iter()
                .enumerate()
                .map(|(index, param)| Param::new(index, param, arguments))
                .collect(),
            result: if result.is_empty() { code("()", &[]) } else { stream(&concrete(&result, arguments)) },
        }
    }
}
