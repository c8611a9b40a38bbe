//! What the host passes for each parameter, as its tokens tell, or the compiler where an alias hides that.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use shader_abi::{ParamKind, SliceUsage, Stage};
use shader_compiler::ParamKinds;
use syn::{GenericParam, Pat, PatType, PathArguments, PathSegment, ReturnType, Type};

use crate::item::{Function, find, words_in};
use crate::options::Options;
use crate::tokens::{Paths, code, is_punct, regrouped};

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
    /// Its generic arguments.
    pub arguments: Vec<TokenStream>,
    pub params: Vec<Param>,
    pub result: TokenStream,
}

pub struct Param {
    pub name: Ident,
    pub kind: ParamKind,
    pub ty: TokenStream,
    /// The type of the value, the pointee or the element, as the host holds it.
    pub data: TokenStream,
    /// What stands in `#[builtin(...)]`.
    pub builtin: Option<String>,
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

/// The end of the path that names a type, or its elements.
fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ty {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        Type::Array(array) => last_segment(&array.elem),
        _ => None,
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    last_segment(ty).is_some_and(|segment| segment.ident == name)
}

/// The three general image types always have arguments, and a user's own `Texture` seldom does.
fn is_image(segment: &PathSegment) -> bool {
    let is_general = ["Texture", "DepthTexture", "StorageImage"].iter().any(|name| segment.ident == name);
    IMAGES.iter().any(|name| segment.ident == name) && !(is_general && matches!(segment.arguments, PathArguments::None))
}

/// The kind of a parameter without an attribute, and the type of its data.
fn kind_by_type(ty: &Type) -> (ParamKind, TokenStream) {
    if let Type::Paren(inner) = ty {
        return kind_by_type(&inner.elem);
    }
    let Type::Reference(reference) = ty else {
        let is_sampler = is_named(ty, "Sampler") || is_named(ty, "ComparisonSampler");
        return (if is_sampler { ParamKind::Sampler } else { ParamKind::Value }, ty.to_token_stream());
    };
    let writable = reference.mutability.is_some();
    let Type::Slice(slice) = &*reference.elem else {
        let kind = match last_segment(&reference.elem).filter(|segment| is_image(segment)) {
            Some(image) if writable || image.ident.to_string().starts_with("Storage") => {
                ParamKind::StorageImage { writable }
            }
            Some(_) => ParamKind::Texture,
            None => ParamKind::Uniform,
        };
        return (kind, reference.elem.to_token_stream());
    };
    let usage = match ATOMICS.iter().find(|(atomic, _)| is_named(&slice.elem, atomic)) {
        // The host lends arrays of atomics for writing.
        Some(_) if matches!(*slice.elem, Type::Array(_)) => SliceUsage::Write,
        Some((_, number)) => {
            return (ParamKind::Slice(SliceUsage::Atomics), Ident::new(number, Span::mixed_site()).into_token_stream());
        }
        None if writable => SliceUsage::Write,
        None => SliceUsage::Read,
    };
    (ParamKind::Slice(usage), slice.elem.to_token_stream())
}

impl Param {
    fn new(index: usize, param: &PatType, stage: Option<Stage>, substitution: &Substitution) -> Self {
        let name = match &*param.pat {
            Pat::Ident(pattern) => pattern.ident.clone(),
            _ => format_ident!("argument{index}", span = Span::mixed_site()),
        };
        let ty = concrete(param.ty.to_token_stream(), substitution);
        let has = |attribute| find(&param.attrs, attribute).is_some();
        let (kind, data) = syn::parse2(ty.clone()).map_or((ParamKind::Value, ty.clone()), |ty| kind_by_type(&ty));
        let kind = match stage {
            _ if has("builtin") => ParamKind::Builtin,
            Some(Stage::Fragment) if has("input") => ParamKind::Varyings,
            _ if !words_in(&param.attrs, "input").is_empty() => ParamKind::Slice(SliceUsage::Instances),
            _ if has("input") => ParamKind::Slice(SliceUsage::Vertices),
            _ if has("workgroup") => ParamKind::Workgroup,
            _ if has("spec") && kind == ParamKind::Value => ParamKind::Spec,
            _ => kind,
        };
        Self { name, kind, ty, data, builtin: words_in(&param.attrs, "builtin").pop() }
    }

    /// Whether the host lays its data out in memory.
    pub fn has_layout(&self) -> bool {
        matches!(self.kind, ParamKind::Value | ParamKind::Spec | ParamKind::Uniform | ParamKind::Slice(_))
    }

    /// Whether the tokens alone show that its type is not what its kind says: no plain value has a lifetime, and no
    /// uniform buffer is mutable. What a macro writes is not known.
    pub fn is_plainly_misread(&self) -> bool {
        let is_telling = |token| is_punct(&token, '\'') || is_punct(&token, '!') || token.to_string() == "mut";
        matches!(self.kind, ParamKind::Value | ParamKind::Uniform) && self.ty.clone().into_iter().any(is_telling)
    }

    /// Whether the companion takes the right argument for a parameter that has turned out to be of this kind.
    pub fn suits(&self, actual: ParamKind) -> bool {
        use ParamKind::{Slice, StorageImage, Texture};
        use SliceUsage::{HoldsAtomics, Read, Write};
        match (self.kind, actual) {
            (Slice(Read | Write), Slice(Read | HoldsAtomics)) => true,
            (Texture | StorageImage { writable: false }, Texture | StorageImage { writable: false }) => true,
            (written, actual) => written == actual,
        }
    }

    /// Has rustc take the type apart, since its tokens have misled. In a function pointer's parameter, its lifetimes may
    /// be left out.
    fn correct(&mut self, actual: ParamKind) {
        let (Paths { p, .. }, ty) = (Paths::new(), &self.ty);
        self.kind = actual;
        self.data = match actual {
            ParamKind::Uniform | ParamKind::Texture | ParamKind::StorageImage { .. } => {
                code!(<fn(#ty) as #p::Reference>::Referent)
            }
            ParamKind::Slice(SliceUsage::Atomics) => code!(<<fn(#ty) as #p::Slice>::Element as #p::Atomic>::Number),
            ParamKind::Slice(_) if !actual.is_vertex_buffer() => code!(<fn(#ty) as #p::Slice>::Element),
            _ => ty.clone(),
        };
    }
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
            for (param, kind) in signature.params.iter_mut().zip(kinds) {
                if let Some(kind) = kind.filter(|kind| !param.suits(*kind)) {
                    param.correct(kind);
                }
            }
        }
        signatures
    }

    fn new(function: &Function, stage: Option<Stage>, substitution: &Substitution) -> Self {
        let param = |(index, param)| Param::new(index, param, stage, substitution);
        Self {
            arguments: substitution.iter().map(|(_, argument)| (*argument).clone()).collect(),
            params: function.params().enumerate().map(param).collect(),
            result: match &function.signature.output {
                ReturnType::Default => code!(()),
                ReturnType::Type(_, ty) => concrete(ty.to_token_stream(), substitution),
            },
        }
    }
}
