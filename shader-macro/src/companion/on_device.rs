//! `with`, `dispatch` and `draw`. Their `unsafe` vouches that the twin is valid, memory-safe and true to its description.

use proc_macro2::{Ident, TokenStream};
use shader_abi::{ParamKind, SliceUsage};

use super::Companion;
use crate::compiler::is_in_editor;
use crate::signature::Param;
use crate::tokens::{Paths, code};

/// What the three methods share.
#[derive(Default)]
struct Arguments<'a> {
    names: Vec<&'a Ident>,
    params: TokenStream,
    bounds: TokenStream,
    /// An `Arg` for each parameter.
    erased: TokenStream,
}

impl Companion<'_> {
    pub(super) fn compute_on_device(&self) -> TokenStream {
        let (Paths { rt, p }, safety, arguments) = (self.paths, &self.device_safety, self.arguments());
        let with = self.with(&arguments, code!(#rt::ComputeCall<'a>), code!(compute_call));
        let Arguments { params, bounds, erased, .. } = arguments;
        code! {
            #with

            /// Enqueues the shader for a grid of invocations, which is rounded up to whole workgroups.
            pub #safety fn dispatch<'a>(gpu: &#rt::Device, grid: impl #rt::Grid, #params)
                -> ::core::result::Result<(), #rt::Error>
            where #bounds
            {
                unsafe { #p::dispatch(gpu, Self::__TWIN, grid, &[#erased]) }
            }
        }
    }

    pub(super) fn vertex_on_device(&self) -> TokenStream {
        let rt = &self.paths.rt;
        let result = &self.signature.result;
        self.with(&self.arguments(), code!(#rt::VertexCall<'a, #result>), code!(vertex_call))
    }

    pub(super) fn fragment_on_device(&self) -> TokenStream {
        let rt = &self.paths.rt;
        let safety = &self.device_safety;
        let result = &self.signature.result;
        let varyings = self.signature.params.iter().rfind(|param| param.kind == ParamKind::Varyings);
        let input = varyings.map_or(code!(#rt::NoInput), |Param { ty, .. }| code!(#rt::Input<#ty>));
        let arguments = self.arguments();
        let with = self.with(&arguments, code!(#rt::FragmentCall<'a, #input, #result>), code!(fragment_call));
        if varyings.is_some() {
            return with;
        }
        let Arguments { names, params, bounds, .. } = arguments;
        code! {
            #with

            /// Enqueues the shader for every pixel of the target.
            pub #safety fn draw<'a>(
                gpu: &#rt::Device,
                target: &mut #rt::Image<impl #rt::format::ColorFormat, impl #rt::Renderable>,
                #params
            ) -> ::core::result::Result<(), #rt::Error>
            where #bounds
            {
                gpu.render(target).cover(unsafe { Self::with(#(#names),*) }).map(|_| ())
            }
        }
    }

    fn with(
        &self,
        Arguments { params, bounds, erased, .. }: &Arguments,
        call: TokenStream,
        make: TokenStream,
    ) -> TokenStream {
        let p = &self.paths.p;
        let safety = &self.device_safety;
        code! {
            /// The shader with its arguments, for the device's other ways to run one.
            pub #safety fn with<'a>(#params) -> #call where #bounds {
                unsafe { #p::#make(Self::__TWIN, &[#erased]) }
            }
        }
    }

    fn arguments(&self) -> Arguments<'_> {
        use SliceUsage::*;
        let Paths { rt, p } = self.paths;
        let mut all = Arguments::default();
        for param @ Param { name, kind, data, .. } in &self.signature.params {
            let (ty, erased) = match kind {
                ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup => continue,
                // An editor can't be told what an alias stands for, and should not mark the call.
                _ if is_in_editor() && param.is_plainly_misread() => (code!(impl Sized), code!(value(&#name))),
                ParamKind::Value | ParamKind::Spec => (code!(#data), code!(value(&#name))),
                ParamKind::Uniform => (code!(&#data), code!(value(#name))),
                ParamKind::Slice(Read | HoldsAtomics | Vertices | Instances) => {
                    (code!(impl #rt::SliceArgument<'a, #data>), code!(slice(#name.into())))
                }
                ParamKind::Slice(Write | Atomics) => (code!(&'a mut #rt::Buffer<#data>), code!(slice_mut(#name))),
                ParamKind::Sampler => (code!(#data), code!(sampler(#name))),
                ParamKind::Texture | ParamKind::StorageImage { writable: false } => {
                    (code!(&'a impl #rt::Binds<#data>), code!(image::<#data>(#name)))
                }
                ParamKind::StorageImage { writable: true } => {
                    (code!(&'a mut impl #rt::Binds<#data>), code!(image_mut::<#data>(#name)))
                }
            };
            if param.has_layout() && !is_in_editor() {
                all.bounds.extend(code!(for<'__x> #data: #rt::DeviceCopy,));
            }
            all.names.push(name);
            all.params.extend(code!(#name: #ty,));
            all.erased.extend(code!(#p::Arg::#erased,));
        }
        all
    }
}
