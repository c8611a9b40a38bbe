//! `with`, `dispatch` and `draw`. Their `unsafe` vouches that the twin is valid, memory-safe and true to its description.

use proc_macro2::{Ident, TokenStream};
use shader_abi::{ParamKind, SliceUsage};
use shader_compiler::{Form, Lends};

use super::{Companion, Header, Method, View};
use crate::compiler::is_in_editor;
use crate::param::{Param, Role};
use crate::tokens::{Paths, code};

/// What the three methods share.
#[derive(Default)]
struct Arguments<'a> {
    names: Vec<&'a Ident>,
    params: TokenStream,
    header: Header,
    /// Statements that make what the arguments refer to.
    conversions: TokenStream,
    erased: Vec<Erased>,
}

/// What a parameter adds to a list of arguments.
#[derive(Clone)]
pub(super) enum Erased {
    /// This expression.
    One(TokenStream),
    /// What this statement pushes to `args`.
    Several(TokenStream),
}

/// An array of the arguments, or a vector if the tokens don't tell their number.
pub(super) fn list(erased: impl IntoIterator<Item = Erased>, Paths { p, .. }: &Paths) -> TokenStream {
    let mut elements = Some(Vec::new());
    let mut statements = Vec::new();
    for argument in erased {
        statements.push(match argument {
            Erased::One(one) => {
                elements.iter_mut().for_each(|elements| elements.push(one.clone()));
                code!(args.push(#one))
            }
            Erased::Several(statement) => {
                elements = None;
                statement
            }
        });
    }
    match elements {
        Some(elements) => code!([#(#elements),*]),
        None => code!({ let mut args = #p::Vec::new(); #(#statements;)* args }),
    }
}

impl Companion<'_> {
    pub(super) fn compute_on_device(&self) -> TokenStream {
        let (Paths { rt, p }, safety, arguments) = (self.paths, &self.device_safety, self.arguments());
        let with = self.with(&arguments, code!(#rt::ComputeCall<'a>), code!(compute_call));
        let Arguments { params, header, mut conversions, mut erased, .. } = arguments;
        let twin = self.twin();
        let mut doc = "Enqueues the shader for a grid of invocations, which is rounded up to whole workgroups.";
        if self.signature.has_each() {
            doc = "Enqueues the shader for a grid of invocations, each with its own part of the `#[each]` buffers.";
            conversions.extend(code!(let grid = #p::extent(#twin, grid)?;));
            erased.push(Erased::One(code!(#p::Arg::value(&grid))));
        }
        let args = list(erased, self.paths);
        let dispatch = self.method(Method {
            doc,
            attributes: code!(),
            safety,
            name: "dispatch",
            lifetime: code!('a,),
            header: &header,
            params: code!(gpu: &#rt::Device, grid: impl #rt::Grid, #params),
            result: code!(-> ::core::result::Result<(), #rt::Error>),
            body: code!(#conversions unsafe { #p::dispatch(gpu, #twin, grid, &#args) }),
        });
        code!(#with #dispatch)
    }

    pub(super) fn vertex_on_device(&self) -> TokenStream {
        let rt = &self.paths.rt;
        let result = &self.signature.result;
        self.with(&self.arguments(), code!(#rt::VertexCall<'a, #result>), code!(vertex_call))
    }

    pub(super) fn task_on_device(&self) -> TokenStream {
        let (rt, mut arguments) = (&self.paths.rt, self.arguments());
        let payload = self.payload(&mut arguments.header);
        self.with(&arguments, code!(#rt::TaskCall<'a, #payload>), code!(task_call))
    }

    pub(super) fn mesh_on_device(&self) -> TokenStream {
        let (rt, mut arguments) = (&self.paths.rt, self.arguments());
        let (payload, vertex) = (self.payload(&mut arguments.header), self.mesh_vertex(&mut arguments.header));
        self.with(&arguments, code!(#rt::MeshCall<'a, #payload, #vertex>), code!(mesh_call))
    }

    fn payload(&self, header: &mut Header) -> TokenStream {
        self.referent(Role::Payload).map_or(code!(()), |(param, payload)| self.nameable(payload, param, "Item", header))
    }

    fn mesh_vertex(&self, header: &mut Header) -> TokenStream {
        let p = &self.paths.p;
        let Some((param, mesh)) = self.referent(Role::Output) else { return code!(()) };
        match param.first_argument_of("Mesh") {
            Some(vertex) if self.view == View::Outline => vertex,
            _ => self.nameable(code!(<#mesh as #p::MeshOutput>::Vertex), param, "Vertex", header),
        }
    }

    /// The parameter with this role, and the type that it refers to.
    fn referent(&self, role: Role) -> Option<(&Param, TokenStream)> {
        let p = &self.paths.p;
        let param @ Param { ty, held, .. } = self.signature.params.iter().find(|param| param.role == Some(role))?;
        let is_hidden = held.to_string() == ty.to_string();
        Some((param, if is_hidden { code!(<fn(#ty) as #p::Reference>::Referent) } else { held.clone() }))
    }

    pub(super) fn fragment_on_device(&self) -> TokenStream {
        let rt = &self.paths.rt;
        let safety = &self.device_safety;
        let result = &self.signature.result;
        let varyings: Vec<_> = self.signature.params.iter().filter(|param| param.kind == ParamKind::Varyings).collect();
        let input = match varyings[..] {
            [] => code!(#rt::NoInput),
            [Param { ty, role: None, .. }] => code!(#rt::Input<#ty>),
            _ => code!(#rt::ByLocation),
        };
        let arguments = self.arguments();
        let with = self.with(&arguments, code!(#rt::FragmentCall<'a, #input, #result>), code!(fragment_call));
        if !varyings.is_empty() {
            return with;
        }
        let Arguments { names, params, header, .. } = arguments;
        let generics = &header.generics;
        let draw = self.method(Method {
            doc: "Enqueues the shader for every pixel of the target.",
            attributes: code!(),
            safety,
            name: "draw",
            lifetime: code!('a,),
            header: &header,
            params: code! {
                gpu: &#rt::Device,
                target: &mut #rt::Image<impl #rt::format::ColorFormat, impl #rt::Renderable>,
                #params
            },
            result: code!(-> ::core::result::Result<(), #rt::Error>),
            body: code!(gpu.render(target).cover(unsafe { Self::with::<#generics>(#(#names),*) }).map(|_| ())),
        });
        code!(#with #draw)
    }

    fn with(&self, arguments: &Arguments, call: TokenStream, make: TokenStream) -> TokenStream {
        let Arguments { params, header, conversions, erased, .. } = arguments;
        let (p, twin) = (&self.paths.p, self.twin());
        let args = list(erased.iter().cloned(), self.paths);
        self.method(Method {
            doc: "The shader with its arguments, for the device's other ways to run one.",
            attributes: code!(),
            safety: &self.device_safety,
            name: "with",
            lifetime: code!('a,),
            header,
            params: params.clone(),
            result: code!(-> #call),
            body: code!(#conversions unsafe { #p::#make(#twin, &#args) }),
        })
    }

    fn arguments(&self) -> Arguments<'_> {
        let Paths { rt, p } = self.paths;
        let mut all = Arguments { header: self.header(), ..Arguments::default() };
        let passed = self.signature.params.iter().enumerate().filter(|(_, param)| param.kind.has_argument());
        for (index, param @ Param { name, ty, data, .. }) in passed {
            let pass = |ty: &TokenStream| code!(#p::Passes::<#ty, #p::OnDevice>::pass(::core::option::Option::Some(&#name), &mut args));
            let (given, erased) = match param.form {
                Form::Parts(Lends::Nothing) => {
                    all.header.checks.extend(code!(for<'__x> #ty: #p::Passes<#ty, #p::OnDevice>,));
                    (ty.clone(), Erased::Several(pass(ty)))
                }
                Form::Parts(_) if self.view == View::Outline => {
                    (self.parts_in_outline(param, &mut all.header), Erased::Several(code!()))
                }
                Form::Parts(_) => {
                    let named = all.header.name_for(index, ty);
                    (code!(impl #p::Passes<#named, #p::OnDevice> + 'a), Erased::Several(pass(&code!(#named))))
                }
                Form::Variant => {
                    all.conversions.extend(code!(let #name = #name as ::core::primitive::u32;));
                    (ty.clone(), Erased::One(code!(#p::Arg::value(&#name))))
                }
                Form::Whole | Form::Only | Form::Element | Form::Chunk | Form::Textures => {
                    let (given, constructor) = self.one_argument(param, &mut all.header);
                    (given, Erased::One(code!(#p::Arg::#constructor)))
                }
            };
            if param.has_layout() {
                all.header.checks.extend(code!(for<'__x> #data: #rt::DeviceCopy,));
            }
            all.names.push(name);
            all.params.extend(code!(#name: #given,));
            all.erased.push(erased);
            if param.form == Form::Textures {
                let textures = if param.kind == ParamKind::CombinedTexture { code!(#name.0) } else { code!(#name) };
                let len = quote::format_ident!("__len{index}", span = proc_macro2::Span::mixed_site());
                all.conversions.extend(code!(let #len = #p::texture_count(#textures);));
                all.erased.push(Erased::One(code!(#p::Arg::value(&#len))));
            }
        }
        all
    }

    /// What the host passes for a parameter that borrows and is taken apart, as nearly as public names can say it.
    fn parts_in_outline(&self, param: &Param, header: &mut Header) -> TokenStream {
        let rt = &self.paths.rt;
        let optional = param.first_argument_of("Option").and_then(|inner| syn::parse2(inner).ok());
        if let Some(syn::Type::Reference(syn::TypeReference { mutability, elem, .. })) = optional
            && let syn::Type::Slice(syn::TypeSlice { elem, .. }) = *elem
        {
            return code!(::core::option::Option<&'a #mutability #rt::Buffer<#elem>>);
        }
        let name = &param.name;
        header.notes.push(format!(
            "`{name}` is passed part by part: a tuple of its fields for a struct, `&buffer` for a `&[T]`, and \
             `&mut buffer` for a `&mut [T]`."
        ));
        code!(impl Sized + 'a)
    }

    /// The sampler that goes with a combined texture of the type `data`.
    fn sampler_of(&self, param: &Param, data: &TokenStream, header: &mut Header) -> TokenStream {
        let Paths { rt, p } = self.paths;
        match param.name_of_held() {
            Some(name) if self.view == View::Outline && name.starts_with("CombinedTexture") => code!(#rt::gpu::Sampler),
            Some(name) if self.view == View::Outline && name.starts_with("CombinedDepthTexture") => {
                code!(#rt::gpu::ComparisonSampler)
            }
            _ => self.nameable(code!(<#data as #p::Combined>::Sampler), param, "Sampler", header),
        }
    }

    /// The type that the host passes, and the call of the constructor that makes an `Arg` of it.
    fn one_argument(
        &self,
        param @ Param { name, kind, .. }: &Param,
        header: &mut Header,
    ) -> (TokenStream, TokenStream) {
        use SliceUsage::*;
        let (rt, is_slice) = (&self.paths.rt, param.form == Form::Textures);
        let data = &self.nameable(param.data.clone(), param, "Item", header);
        match kind {
            ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup => unreachable!("the host passes nothing"),
            // An editor can't be told what an alias stands for, and should not mark the call.
            _ if is_in_editor() && param.is_plainly_misread() => {
                header.notes.push(format!("Only `cargo check` can tell what the host passes for `{name}`."));
                (code!(impl Sized), code!(value(&#name)))
            }
            ParamKind::Value | ParamKind::Spec => (code!(#data), code!(value(&#name))),
            ParamKind::Uniform => (code!(&#data), code!(value(#name))),
            ParamKind::Slice(Read | HoldsAtomics | Vertices | Instances) => {
                (code!(impl #rt::SliceArgument<'a, #data>), code!(slice(#name.into())))
            }
            ParamKind::Slice(Write | Atomics) => (code!(&'a mut #rt::Buffer<#data>), code!(slice_mut(#name))),
            ParamKind::Sampler if param.form == Form::Only => (code!(&'a #data), code!(samplers(#name))),
            ParamKind::Sampler => (code!(#data), code!(sampler(#name))),
            ParamKind::RayScene => (code!(&'a #rt::AccelerationStructure), code!(scene(#name))),
            ParamKind::Texture if is_slice => (code!(&'a [impl #rt::Binds<#data>]), code!(textures::<#data>(#name))),
            ParamKind::CombinedTexture => {
                let (images, constructor) = match is_slice {
                    true => (code!([impl #rt::Binds<#data>]), code!(textures)),
                    false => (code!(impl #rt::Binds<#data>), code!(image)),
                };
                let sampler = self.sampler_of(param, data, header);
                let given = code!((&'a #images, #sampler));
                (given, code!(#constructor::<#data>(#name.0).with_sampler(#name.1)))
            }
            ParamKind::Texture | ParamKind::StorageImage { writable: false } => {
                (code!(&'a impl #rt::Binds<#data>), code!(image::<#data>(#name)))
            }
            ParamKind::StorageImage { writable: true } => {
                (code!(&'a mut impl #rt::Binds<#data>), code!(image_mut::<#data>(#name)))
            }
        }
    }
}
