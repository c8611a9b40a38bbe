//! What the host passes for each parameter, as its tokens tell, or the compiler where an alias hides that.

use proc_macro::{Delimiter, Ident, Span, TokenStream, TokenTree};
use shader_compiler::{HostRole, Roles};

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
    Resource(HostRole),
}

impl Role {
    /// Whether the host lays such a parameter out in memory.
    pub fn has_layout(&self) -> bool {
        use HostRole::*;
        matches!(self, Self::Value | Self::Input | Self::Resource(Uniform | Slice | SliceMut | Atomics))
    }
}

/// Replaces generic parameters by their arguments, and leaves lifetimes to be elided.
fn concrete(tokens: &[TokenTree], arguments: &[(String, &[TokenTree])]) -> Vec<TokenTree> {
    let (mut out, mut tokens) = (Vec::<TokenTree>::new(), tokens.iter());
    while let Some(token) = tokens.next() {
        match token {
            _ if is_punct(token, '\'') && out.last().is_some_and(|last| is_punct(last, '&')) => drop(tokens.next()),
            TokenTree::Ident(name)
                if out.last().is_some_and(|last| is_punct(last, '\'')) && !is_word(token, "static") =>
            {
                out.push(Ident::new("_", name.span()).into())
            }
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
            _ if !is_reference && matches!(&*named, "Sampler" | "ComparisonSampler") => {
                Role::Resource(HostRole::Sampler)
            }
            _ if !is_reference => Role::Value,
            _ => Role::Resource(match (&element, ATOMICS.iter().find(|(atomic, _)| *atomic == named)) {
                (None, _) if !is_image(&named, pointee) => HostRole::Uniform,
                (None, _) if is_mutable => HostRole::ImageMut,
                (None, _) => HostRole::Image,
                (Some(element), Some(_)) if element.iter().any(|it| matches!(it, TokenTree::Group(_))) => {
                    HostRole::SliceMut
                }
                (_, Some((_, plain))) => {
                    data = code(plain, &[]);
                    HostRole::Atomics
                }
                _ if is_mutable => HostRole::SliceMut,
                _ => HostRole::Slice,
            }),
        };
        Self { name: one(name), ty: stream(&ty), data, role }
    }

    /// Whether the tokens alone show that its type is not what its role says: no plain value has a lifetime, and no
    /// uniform buffer is mutable. What a macro writes is not known.
    pub fn is_plainly_misread(&self) -> bool {
        let tokens: Vec<_> = self.ty.clone().into_iter().collect();
        let is_telling = |token| is_punct(token, '\'') || is_punct(token, '!') || is_word(token, "mut");
        matches!(self.role, Role::Value | Role::Resource(HostRole::Uniform)) && tokens.iter().any(is_telling)
    }

    /// Has rustc take the type apart, if its tokens have misled. In a function pointer's parameter, its lifetimes may
    /// be left out.
    fn correct(&mut self, actual: HostRole) {
        let data = match (&self.role, actual) {
            (Role::Resource(written), _) if *written == actual => return,
            // The host lends arrays of atomics for writing.
            (Role::Resource(HostRole::SliceMut), HostRole::Slice) => return,
            (_, HostRole::Uniform | HostRole::Image | HostRole::ImageMut) => "<fn(#0) as p::Reference>::Referent",
            (_, HostRole::Slice | HostRole::SliceMut) => "<fn(#0) as p::Slice>::Element",
            (_, HostRole::Atomics) => "<<fn(#0) as p::Slice>::Element as p::Atomic>::Number",
            (_, HostRole::Sampler) => "#0",
        };
        (self.role, self.data) = (Role::Resource(actual), code(data, &[&self.ty]));
    }
}

impl Signature {
    /// One for each of the option `instances`, or the only one of a function that is not generic.
    pub fn instances(function: &Item, options: &[TokenTree], actual: &[Roles]) -> Vec<Self> {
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
        let signature = |values| Self::new(function, &names.iter().cloned().zip(values).collect::<Vec<_>>());
        let mut signatures: Vec<_> = instances.into_iter().map(signature).collect();
        for (signature, roles) in signatures.iter_mut().zip(actual) {
            for (param, role) in signature.params.iter_mut().zip(roles) {
                role.iter().for_each(|role| param.correct(*role));
            }
        }
        signatures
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
