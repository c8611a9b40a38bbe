//! What the host passes for one parameter, as its tokens tell, or the compiler where they hide that.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use shader_abi::{ParamKind, SliceUsage, Stage};
use shader_compiler::{Form, Lends};
use syn::{Pat, PatType, PathArguments, PathSegment, Type};

use crate::item::{find, words_in};
use crate::tokens::{Paths, code, detached, is_punct};

const IMAGES: [&str; 18] = [
    "TextureCubeArray",
    "DepthTextureCubeArray",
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

const TAKEN_APART: [&str; 8] =
    ["usize", "isize", "Option", "Range", "RangeInclusive", "RangeFrom", "RangeTo", "RangeToInclusive"];

pub struct Param {
    pub name: Ident,
    pub kind: ParamKind,
    pub form: Form,
    pub ty: TokenStream,
    /// Whether it is a `&mut`.
    pub is_mutable: bool,
    /// The type of the value, the pointee or the element.
    pub held: TokenStream,
    /// The same as a buffer holds it, where an atomic is a number.
    pub data: TokenStream,
    /// What stands in `#[builtin(...)]`.
    pub builtin: Option<String>,
    pub role: Option<Role>,
}

/// How a parameter ties its shader to the other stages of a draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Payload,
    Output,
    /// An `#[input]` that says where it is.
    Located,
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

fn is_sampler(ty: &Type) -> bool {
    is_named(ty, "Sampler") || is_named(ty, "ComparisonSampler")
}

fn is_combined(ty: &Type) -> bool {
    let starts = ["CombinedTexture", "CombinedDepthTexture"];
    last_segment(ty).is_some_and(|segment| starts.iter().any(|start| segment.ident.to_string().starts_with(start)))
}

/// The most that the references among these tokens borrow.
fn lends(tokens: TokenStream) -> Lends {
    let of_token = |token: TokenTree| match &token {
        TokenTree::Group(group) => lends(group.stream()),
        TokenTree::Ident(word) if word == "mut" => Lends::Exclusive,
        _ if is_punct(&token, '&') => Lends::Shared,
        _ => Lends::Nothing,
    };
    tokens.into_iter().map(of_token).max().unwrap_or(Lends::Nothing)
}

impl Param {
    /// `ty` is its type in one instance.
    pub fn new(index: usize, source: &PatType, ty: TokenStream, stage: Option<Stage>) -> Self {
        let name = match &*source.pat {
            Pat::Ident(pattern) => detached(&pattern.ident),
            _ => format_ident!("argument{index}", span = Span::mixed_site()),
        };
        let builtin = words_in(&source.attrs, "builtin").pop();
        let (kind, form, held, data) = (ParamKind::Value, Form::Whole, ty.clone(), ty.clone());
        let has = |attribute| find(&source.attrs, attribute).is_some();
        let roles = [("payload", Role::Payload), ("output", Role::Output), ("location", Role::Located)];
        let role = roles.into_iter().find(|(attribute, _)| has(attribute)).map(|(_, role)| role);
        let mut param = Self { name, kind, form, ty, is_mutable: false, held, data, builtin, role };
        if let Ok(ty) = syn::parse2(param.ty.clone()) {
            param.read_type(&ty, has("each") && stage.is_none_or(|stage| stage == Stage::Compute));
        }
        (param.kind, param.form) = match stage {
            _ if has("builtin") => (ParamKind::Builtin, Form::Whole),
            Some(Stage::Fragment) if has("input") => (ParamKind::Varyings, Form::Whole),
            _ if !words_in(&source.attrs, "input").is_empty() => (ParamKind::Slice(SliceUsage::Instances), Form::Whole),
            _ if has("input") => (ParamKind::Slice(SliceUsage::Vertices), Form::Whole),
            _ if has("workgroup") || has("payload") || has("output") => (ParamKind::Workgroup, Form::Whole),
            _ if has("spec") && param.kind == ParamKind::Value => (ParamKind::Spec, param.form),
            _ => (param.kind, param.form),
        };
        param
    }

    fn read_type(&mut self, ty: &Type, is_each: bool) {
        let reference = match ty {
            Type::Paren(inner) => return self.read_type(&inner.elem, is_each),
            Type::Reference(reference) => reference,
            _ if is_sampler(ty) => return self.kind = ParamKind::Sampler,
            _ if matches!(ty, Type::Tuple(_)) || TAKEN_APART.iter().any(|name| is_named(ty, name)) => {
                return self.form = Form::Parts(lends(self.ty.clone()));
            }
            _ => return,
        };
        let writable = reference.mutability.is_some();
        let (held, is_slice) = match &*reference.elem {
            Type::Slice(slice) => (&*slice.elem, true),
            other => (other, false),
        };
        (self.is_mutable, self.held, self.data) = (writable, held.to_token_stream(), held.to_token_stream());
        let usage = match ATOMICS.iter().find(|(atomic, _)| is_named(held, atomic)) {
            // The host lends arrays of atomics for writing.
            Some(_) if matches!(held, Type::Array(_)) => SliceUsage::Write,
            Some((_, number)) => {
                self.data = Ident::new(number, Span::mixed_site()).into_token_stream();
                SliceUsage::Atomics
            }
            None if writable => SliceUsage::Write,
            None => SliceUsage::Read,
        };
        (self.kind, self.form) = match last_segment(held).filter(|segment| is_image(segment)) {
            _ if is_each => (ParamKind::Slice(usage), if is_slice { Form::Chunk } else { Form::Element }),
            _ if is_combined(held) => (ParamKind::CombinedTexture, if is_slice { Form::Textures } else { Form::Whole }),
            Some(_) if is_slice => (ParamKind::Texture, Form::Textures),
            _ if is_slice => (ParamKind::Slice(usage), Form::Whole),
            _ if is_sampler(held) => (ParamKind::Sampler, Form::Only),
            _ if is_named(held, "RayScene") => (ParamKind::RayScene, Form::Whole),
            Some(image) if writable || image.ident.to_string().starts_with("Storage") => {
                (ParamKind::StorageImage { writable }, Form::Whole)
            }
            Some(_) => (ParamKind::Texture, Form::Whole),
            None if usage == SliceUsage::Read => (ParamKind::Uniform, Form::Whole),
            None => (ParamKind::Slice(usage), Form::Only),
        };
    }

    /// The name that `held` is written with, without its path or its arguments.
    pub fn name_of_held(&self) -> Option<String> {
        Some(last_segment(&syn::parse2(self.held.clone()).ok()?)?.ident.to_string())
    }

    /// The first generic argument of `held`, if that is written as the type of this name.
    pub fn first_argument_of(&self, name: &str) -> Option<TokenStream> {
        let held @ Type::Path(_) = syn::parse2(self.held.clone()).ok()? else { return None };
        match &last_segment(&held).filter(|segment| segment.ident == name)?.arguments {
            PathArguments::AngleBracketed(list) => list.args.first().map(ToTokens::to_token_stream),
            _ => None,
        }
    }

    /// Whether the host lays its data out in memory.
    pub fn has_layout(&self) -> bool {
        matches!(self.kind, ParamKind::Value | ParamKind::Spec | ParamKind::Uniform | ParamKind::Slice(_))
            && !matches!(self.form, Form::Parts(_) | Form::Variant)
    }

    pub fn is_each(&self) -> bool {
        matches!(self.form, Form::Element | Form::Chunk)
    }

    /// Whether the tokens alone show that its type is not what its kind says: no plain value has a lifetime, and no
    /// uniform buffer is mutable. What a macro writes is not known.
    pub fn is_plainly_misread(&self) -> bool {
        let is_telling = |token| is_punct(&token, '\'') || is_punct(&token, '!') || token.to_string() == "mut";
        matches!((self.kind, self.form), (ParamKind::Value | ParamKind::Uniform, Form::Whole))
            && self.ty.clone().into_iter().any(is_telling)
    }

    /// Whether the companion takes the right argument for a parameter that has turned out to be so.
    pub fn suits(&self, (kind, form): (ParamKind, Form)) -> bool {
        use ParamKind::{Slice, StorageImage, Texture};
        use SliceUsage::{HoldsAtomics, Read, Write};
        form == self.form
            && match (self.kind, kind) {
                (Slice(Read | Write), Slice(Read | HoldsAtomics)) => true,
                (Texture | StorageImage { writable: false }, Texture | StorageImage { writable: false }) => true,
                (written, actual) => written == actual,
            }
    }

    /// Has rustc take the type apart, since its tokens have misled. In a function pointer's parameter, its lifetimes may
    /// be left out.
    pub fn correct(&mut self, (kind, form): (ParamKind, Form)) {
        let (Paths { p, .. }, ty) = (Paths::new(), &self.ty);
        (self.kind, self.form) = (kind, form);
        self.is_mutable |=
            matches!(kind, ParamKind::Slice(SliceUsage::Write) | ParamKind::StorageImage { writable: true });
        let held = match (kind, form) {
            (_, Form::Textures) => code!(<fn(#ty) as #p::Slice>::Element),
            (ParamKind::Uniform | ParamKind::Texture | ParamKind::StorageImage { .. }, _)
            | (ParamKind::CombinedTexture | ParamKind::RayScene, _)
            | (_, Form::Only | Form::Element) => code!(<fn(#ty) as #p::Reference>::Referent),
            (ParamKind::Slice(_), _) if !kind.is_vertex_buffer() => code!(<fn(#ty) as #p::Slice>::Element),
            _ => ty.clone(),
        };
        let is_atomic = kind == ParamKind::Slice(SliceUsage::Atomics);
        self.data = if is_atomic { code!(<#held as #p::Atomic>::Number) } else { held.clone() };
        self.held = held;
    }
}
