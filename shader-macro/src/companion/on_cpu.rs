//! `run_on_cpu`

use proc_macro2::{Ident, Span, TokenStream};
use shader_abi::{ParamKind, SliceUsage};

use super::Companion;
use crate::compiler::is_in_editor;
use crate::signature::Param;
use crate::tokens::{Paths, code};

/// The built-ins that the CPU has.
const COMPUTE_BUILTINS: [&str; 5] =
    ["global_invocation_id", "local_invocation_id", "local_invocation_index", "workgroup_id", "num_workgroups"];
const FRAGMENT_BUILTINS: [&str; 4] = ["position", "front_facing", "sample_index", "sample_mask"];

impl Companion<'_> {
    pub(super) fn compute_on_cpu(&self) -> TokenStream {
        let (Paths { rt, p }, safety) = (self.paths, &self.cpu_safety);
        let ((params, call), bounds) = (self.cpu_call(&COMPUTE_BUILTINS), self.cpu_bounds());
        let (more_bounds, simulation) = self.simulation().unwrap_or_default();
        code! {
            /// Calls the function for each invocation that `dispatch` would start, one after another, on this thread.
            ///
            /// A shader with barriers, workgroup memory or subgroups needs the feature `simulator`, and runs on that.
            #[track_caller]
            pub #safety fn run_on_cpu(grid: impl #rt::Grid, #(#params),*) where #bounds #more_bounds {
                #simulation
                for invocation in #p::invocations(grid, Self::WORKGROUP_SIZE) {
                    let _ = #call;
                }
            }
        }
    }

    /// More bounds for `run_on_cpu`, and its start, which hands the simulator a shader that the CPU can't call.
    fn simulation(&self) -> Option<(TokenStream, TokenStream)> {
        if !cfg!(feature = "simulator") || is_in_editor() {
            return None;
        }
        let (p, compiled) = (&self.paths.p, &self.compiled);
        let shader = code!(#p::Shader<{ #compiled.runs_on_cpu }>);
        let mut bounds = TokenStream::new();
        let mut arguments = Vec::new();
        for Param { name, kind, data, .. } in &self.signature.params {
            let mut content = || {
                bounds.extend(code!(for<'__x> #shader: #p::Copies<#data>,));
                code!(<#shader as #p::Copies<#data>>::CONTENT)
            };
            let (constructor, values) = match kind {
                ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup => continue,
                // The compiler refuses it.
                _ if kind.is_vertex_buffer() => continue,
                ParamKind::Value | ParamKind::Spec => (code!(value::<#data>), vec![code!(&#name), content()]),
                ParamKind::Uniform => (code!(value::<#data>), vec![code!(#name), content()]),
                ParamKind::Slice(SliceUsage::Atomics) => (code!(atomics), vec![code!(#name)]),
                ParamKind::Slice(SliceUsage::Write) => (code!(slice_mut::<#data>), vec![code!(#name), content()]),
                ParamKind::Slice(_) => (code!(slice::<#data>), vec![code!(#name), content()]),
                ParamKind::Sampler => (code!(sampler), vec![code!(#name)]),
                ParamKind::Texture | ParamKind::StorageImage { writable: false } => (code!(image), vec![code!(#name)]),
                ParamKind::StorageImage { writable: true } => (code!(image_mut), vec![code!(#name)]),
            };
            arguments.push(code!(#p::CpuArg::#constructor(#(#values),*)));
        }
        let call = code!(unsafe { #p::simulate(Self::__TWIN, grid, &mut [#(#arguments),*]) });
        Some((bounds, code!(if const { !#compiled.runs_on_cpu } { return #call; })))
    }

    pub(super) fn fragment_on_cpu(&self) -> TokenStream {
        let (Paths { rt, p }, safety, result) = (self.paths, &self.cpu_safety, &self.signature.result);
        let ((params, call), bounds) = (self.cpu_call(&FRAGMENT_BUILTINS), self.cpu_bounds());
        code! {
            /// Calls the function for each pixel, and returns them row by row, with `None` where one was discarded.
            pub #safety fn run_on_cpu(size: impl ::core::convert::Into<#rt::glam::UVec2>, #(#params),*) -> #p::Pixels<#result>
            where #bounds
            {
                #p::shade(size, |invocation| #call)
            }
        }
    }

    /// The parameters of `run_on_cpu`, and its call of the function, which takes its built-ins from `invocation`.
    fn cpu_call(&self, builtins: &[&str]) -> (Vec<TokenStream>, TokenStream) {
        let (Paths { rt, p }, function) = (self.paths, &self.function);
        let mut params = Vec::new();
        let mut arguments = Vec::new();
        for Param { name, kind, ty, builtin, .. } in &self.signature.params {
            arguments.push(match kind {
                ParamKind::Builtin if let Some(builtin) = builtin.as_deref().filter(|it| builtins.contains(it)) => {
                    let field = Ident::new(builtin, Span::mixed_site());
                    code!({ use #p::Mistyped as _; #p::Builtin::<#ty, _>::new(invocation.#field).get() })
                }
                ParamKind::Varyings => {
                    params.push(code!(mut #name: impl ::core::ops::FnMut(#rt::glam::Vec4) -> #ty));
                    code!(#name(invocation.position))
                }
                _ if !kind.has_argument() || kind.is_vertex_buffer() => code!(#p::absent()),
                _ => {
                    params.push(code!(#name: #ty));
                    if is_copied(*kind) { code!(#p::copied(&#name)) } else { code!(#name) }
                }
            });
        }
        (params, code!(unsafe { #function(#(#arguments),*) }))
    }

    /// These hold only where the CPU can run the shader.
    fn cpu_bounds(&self) -> TokenStream {
        let (Paths { rt, p }, compiled) = (self.paths, &self.compiled);
        let values = self.signature.params.iter().filter(|param| is_copied(param.kind) && !is_in_editor());
        let types = values.map(|param| &param.ty);
        code!(for<'__x> #p::Shader<{ #compiled.runs_on_cpu }>: #p::RunsOnCpu, #(for<'__x> #types: #rt::DeviceCopy,)*)
    }
}

/// Whether each invocation gets a copy of its own.
fn is_copied(kind: ParamKind) -> bool {
    matches!(kind, ParamKind::Value | ParamKind::Spec)
}
