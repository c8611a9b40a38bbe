//! `run_on_cpu`

use proc_macro2::{Ident, Span, TokenStream};
use shader_abi::{ParamKind, SliceUsage};
use shader_compiler::{Form, Lends};

use super::on_device::{Erased, list};
use super::{Companion, Header, Method, View};
use crate::compiler::is_in_editor;
use crate::param::Param;
use crate::tokens::{Paths, code};

/// The built-ins that the CPU has.
const COMPUTE_BUILTINS: [&str; 5] =
    ["global_invocation_id", "local_invocation_id", "local_invocation_index", "workgroup_id", "num_workgroups"];
const FRAGMENT_BUILTINS: [&str; 4] = ["position", "front_facing", "sample_index", "sample_mask"];

impl Companion<'_> {
    pub(super) fn compute_on_cpu(&self) -> TokenStream {
        let (Paths { rt, p }, safety, twin) = (self.paths, &self.cpu_safety, self.twin());
        let mut header = self.cpu_header();
        let (params, call) = self.cpu_call(&COMPUTE_BUILTINS, &mut header);
        let simulation = self.simulation(&mut header);
        let mut doc =
            "Calls the function for each invocation that `dispatch` would start, one after another, on this thread.";
        let (start, run) = if self.signature.has_each() {
            let each = self.signature.params.iter().filter(|param| param.is_each()).enumerate();
            let portions = each.map(|(nth, Param { name, is_mutable, .. })| {
                let constructor = if *is_mutable { code!(exclusive) } else { code!(shared) };
                code!(let #name = #p::Portions::#constructor(#twin, #nth, grid, #name);)
            });
            let mut walk = code!(each_invocation);
            if !self.signature.params.iter().any(is_shared_mutably) {
                doc = "Calls the function for each invocation that `dispatch` would start, on all cores.";
                walk = code!(each_invocation_in_parallel);
            }
            let run = code!(#(#portions)* unsafe { #p::#walk(#twin, grid, |invocation, number| { let _ = #call; }) });
            (code!(let grid = #p::extent_on_cpu(#twin, grid);), run)
        } else {
            (code!(), code!(for invocation in #p::invocations(grid, (#twin).workgroup_size) { let _ = #call; }))
        };
        let note =
            "A shader with barriers, workgroup memory or subgroups needs the feature `simulator`, and runs on that.";
        header.notes.insert(0, note.into());
        self.method(Method {
            doc,
            attributes: code!(#[track_caller]),
            safety,
            name: "run_on_cpu",
            lifetime: code!(),
            header: &header,
            params: code!(grid: impl #rt::Grid, #(#params),*),
            result: code!(),
            body: code!(#start #simulation #run),
        })
    }

    /// The start of `run_on_cpu`, which hands the simulator a shader that the CPU can't call.
    fn simulation(&self, header: &mut Header) -> Option<TokenStream> {
        if !cfg!(feature = "simulator") || self.view == View::Outline {
            return None;
        }
        let (p, compiled, shader, twin) = (&self.paths.p, &self.compiled, &self.shader, self.twin());
        let mut conversions = TokenStream::new();
        let mut arguments = Vec::new();
        // The compiler refuses a vertex buffer here.
        let is_passed = |param: &Param| param.kind.has_argument() && !param.kind.is_vertex_buffer();
        for (index, param @ Param { name, ty, .. }) in
            self.signature.params.iter().enumerate().filter(|(_, it)| is_passed(it))
        {
            arguments.push(match param.form {
                Form::Parts(_) => {
                    let named = header.name_for(index, ty);
                    header.checks.extend(code!(#shader: #p::CopiesParts<#named>,));
                    let value = code!(&*(&raw const #name).cast::<#named>());
                    Erased::Several(code!(<#shader as #p::CopiesParts<#named>>::pass(#value, &mut args)))
                }
                Form::Variant => {
                    conversions.extend(code!(let #name = #name as ::core::primitive::u32;));
                    Erased::One(code!(#p::CpuArg::plain(&#name)))
                }
                Form::Whole | Form::Only | Form::Element | Form::Chunk => Erased::One(self.simulated(param, header)),
                Form::Textures => {
                    let len = quote::format_ident!("__len{index}", span = Span::mixed_site());
                    conversions.extend(code!(let #len = #p::texture_count(#name);));
                    Erased::Several(code!(args.extend([#p::CpuArg::image(&#name), #p::CpuArg::plain(&#len)])))
                }
            });
        }
        arguments.extend(self.signature.has_each().then(|| Erased::One(code!(#p::CpuArg::plain(&grid)))));
        let args = list(arguments, self.paths);
        Some(code! {
            if const { !#compiled.runs_on_cpu } {
                #conversions
                return unsafe { #p::simulate(#twin, grid, &mut #args) };
            }
        })
    }

    /// A `CpuArg` for a parameter that is one argument.
    fn simulated(&self, Param { name, kind, form, data, is_mutable, .. }: &Param, header: &mut Header) -> TokenStream {
        let (p, shader) = (&self.paths.p, &self.shader);
        let mut content = || {
            header.checks.extend(code!(for<'__x> #shader: #p::Copies<#data>,));
            code!(<#shader as #p::Copies<#data>>::CONTENT)
        };
        let slice = match (form, is_mutable) {
            (Form::Only, true) => code!(::core::slice::from_mut(#name)),
            (Form::Only, false) => code!(::core::slice::from_ref(#name)),
            _ => code!(#name),
        };
        let (constructor, values) = match kind {
            ParamKind::Builtin | ParamKind::Varyings | ParamKind::Workgroup => unreachable!("the host passes nothing"),
            ParamKind::Value | ParamKind::Spec => (code!(value::<#data>), vec![code!(&#name), content()]),
            ParamKind::Uniform => (code!(value::<#data>), vec![code!(#name), content()]),
            ParamKind::Slice(SliceUsage::Atomics) => (code!(shared), vec![slice]),
            ParamKind::Slice(_) if *is_mutable => (code!(slice_mut::<#data>), vec![slice, content()]),
            ParamKind::Slice(_) => (code!(slice::<#data>), vec![slice, content()]),
            ParamKind::Sampler if *form == Form::Only => (code!(samplers), vec![code!(#name)]),
            ParamKind::Sampler => (code!(sampler), vec![code!(#name)]),
            ParamKind::RayScene => (code!(scene), vec![code!(#name)]),
            ParamKind::Texture | ParamKind::CombinedTexture | ParamKind::StorageImage { writable: false } => {
                (code!(image), vec![code!(#name)])
            }
            ParamKind::StorageImage { writable: true } => (code!(image_mut), vec![code!(#name)]),
        };
        code!(#p::CpuArg::#constructor(#(#values),*))
    }

    pub(super) fn fragment_on_cpu(&self) -> TokenStream {
        let (Paths { rt, p }, safety, result) = (self.paths, &self.cpu_safety, &self.signature.result);
        let mut header = self.cpu_header();
        let (params, call) = self.cpu_call(&FRAGMENT_BUILTINS, &mut header);
        // The user's crate may lack `std`. An editor shows a path as it is written, and lets that pass.
        let vec = if is_in_editor() { code!(::std::vec::Vec) } else { code!(#p::Vec) };
        self.method(Method {
            doc: "Calls the function for each pixel, and returns them row by row, with `None` where one was discarded.",
            attributes: code!(),
            safety,
            name: "run_on_cpu",
            lifetime: code!(),
            header: &header,
            params: code!(size: impl ::core::convert::Into<#rt::glam::UVec2>, #(#params),*),
            result: code!(-> #vec<::core::option::Option<#result>>),
            body: code!(#p::shade(size, |invocation| #call)),
        })
    }

    /// The parameters of `run_on_cpu`, and its call of the function. That takes its built-ins from `invocation`, and its
    /// portions by `number`.
    fn cpu_call(&self, builtins: &[&str], header: &mut Header) -> (Vec<TokenStream>, TokenStream) {
        let (Paths { rt, p }, function) = (self.paths, &self.function);
        let mut params = Vec::new();
        let mut arguments = Vec::new();
        for param @ Param { name, kind, form, ty, held, builtin, .. } in &self.signature.params {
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
                _ if param.is_each() => {
                    let mutability = param.is_mutable.then(|| code!(mut));
                    let portion = if *form == Form::Element { code!(element) } else { code!(chunk) };
                    let held = self.nameable(held.clone(), param, "Item", header);
                    params.push(code!(#name: &#mutability [#held]));
                    code!(&#mutability *#name.#portion(number))
                }
                _ => {
                    params.push(code!(#name: #ty));
                    match form {
                        Form::Parts(_) | Form::Variant => code!(#p::duplicated(&#name)),
                        _ if is_copied(param) => code!(#p::copied(&#name)),
                        _ => code!(#name),
                    }
                }
            });
        }
        (params, code!(unsafe { #function(#(#arguments),*) }))
    }

    /// Its bounds hold only where the CPU can run the shader.
    fn cpu_header(&self) -> Header {
        let (Paths { rt, p }, shader) = (self.paths, &self.shader);
        let mut header = self.header();
        header.checks.extend(code!(for<'__x> #shader: #p::RunsOnCpu,));
        for Param { ty, .. } in self.signature.params.iter().filter(|param| is_copied(param)) {
            header.checks.extend(code!(for<'__x> #ty: #rt::DeviceCopy,));
        }
        header
    }
}

/// Whether it is plain data, of which each invocation gets a copy.
fn is_copied(param: &Param) -> bool {
    matches!(param.kind, ParamKind::Value | ParamKind::Spec) && param.form == Form::Whole
}

/// Whether all invocations get the same `&mut`, which only one thread can have.
fn is_shared_mutably(param: &Param) -> bool {
    param.is_mutable && param.kind.has_argument() && !param.is_each() || param.form == Form::Parts(Lends::Exclusive)
}
