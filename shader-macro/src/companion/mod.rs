//! The struct that stands beside an entry point. `shader_runtime::__private` documents what it calls.

mod on_cpu;
mod on_device;
mod outline;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use shader_abi::{ByStage, Stage, stage};
use shader_compiler::ParamKinds;
use syn::{GenericParam, Generics};

use crate::compiler::is_in_editor;
use crate::item::{Function, find};
use crate::options::{Options, expressions_after};
use crate::signature::Signature;
use crate::tokens::{Paths, code, detached, error};
use outline::unused_name;
pub use outline::{instance_in_outline, outline};

/// How much of a companion is written.
#[derive(Clone, Copy, PartialEq)]
enum View {
    Whole,
    Outline,
}

/// The methods of one instance's companion, or those of all instances at once.
struct Companion<'c> {
    view: View,
    signature: &'c Signature,
    paths: &'c Paths,
    /// The function, with its generic arguments.
    function: TokenStream,
    /// The function's signature, as the user wrote it.
    written: &'c syn::Signature,
    /// Present if the methods are those of all instances.
    generics: Option<&'c Generics>,
    /// The constant that describes it.
    compiled: TokenStream,
    /// The `Shader` that says whether the CPU can call it.
    shader: TokenStream,
    /// `unsafe`, if the methods that run it on the device are.
    device_safety: Option<TokenStream>,
    cpu_safety: Option<TokenStream>,
}

/// The generic parameters and the bounds of one method.
#[derive(Default)]
struct Header {
    generics: TokenStream,
    bounds: TokenStream,
    /// Bounds that have rustc check the shader's own types. An outline leaves them out.
    checks: TokenStream,
    /// Sentences for the documentation, on what an outline's signature doesn't say.
    notes: Vec<String>,
}

/// A public function of a companion.
struct Method<'m> {
    doc: &'static str,
    /// What stands before `pub`.
    attributes: TokenStream,
    safety: &'m Option<TokenStream>,
    name: &'static str,
    lifetime: TokenStream,
    header: &'m Header,
    params: TokenStream,
    /// With its arrow.
    result: TokenStream,
    body: TokenStream,
}

impl Header {
    /// Adds a generic parameter that can only be the type `ty`. A bound can name that, where it can't name a type whose
    /// lifetimes are left out.
    fn name_for(&mut self, index: usize, ty: &TokenStream) -> Ident {
        let name = format_ident!("__Parameter{index}", span = Span::mixed_site());
        self.generics.extend(code!(#name,));
        self.checks.extend(code!(fn(#ty): ::core::ops::Fn(#name),));
        name
    }
}

fn allowed_lints() -> TokenStream {
    code! {
        #[allow(
            dead_code, deprecated, non_camel_case_types, non_snake_case, non_upper_case_globals, private_interfaces,
            private_bounds, unreachable_code, unused_unsafe, unused_variables, clippy::all, clippy::pedantic,
            clippy::restriction
        )]
    }
}

/// `finish` is an expression for the descriptions of the instances.
pub fn companion(function: &Function, options: &Options, kinds: &[ParamKinds], finish: TokenStream) -> TokenStream {
    if let Some(error) = conditional_param(function) {
        return error;
    }
    let paths = &Paths::new();
    let Paths { rt, p } = paths;
    let allowed = allowed_lints();
    let name = &function.signature.ident;
    let all = format_ident!("__shader_{name}", name = name, span = Span::call_site());
    let (summary, declaration) = (summary(function), declaration(function));
    let mut out = code!(#[doc = #summary] #declaration);
    out.extend(code!(#[doc(hidden)] #allowed const #all: &[#p::Compiled] = #finish;));
    out.extend(use_of_sizes(function, options));

    let instances = Signature::instances(function, options, kinds);
    let generic = Signature::generic(function, options.stage, kinds, &instances);
    let companion = |signature, generics, compiled, shader| Companion {
        generics,
        compiled,
        shader,
        ..Companion::new(function, options, signature, paths)
    };
    for (index, signature) in instances.iter().enumerate() {
        let compiled = code!(#p::instance(#all, #index));
        let shader = code!(#p::Shader<{ #compiled.runs_on_cpu }>);
        let instance = companion(signature, None, compiled, shader);
        let constants = instance.constants(options.stage.is_some_and(stage::has_workgroups));
        let hidden = instance.hidden_members(options.stage);
        out.extend(instance.implementation(code!(#constants #hidden)));
        if !signature.arguments().is_empty() {
            out.extend(implement_instance(&instance.function, code!(()), &instance.compiled));
        }
        if generic.is_none() {
            out.extend(instance.methods(options.stage));
        }
    }
    if let Some(signature) = &generic {
        let instance = code!(Self as #rt::Instance<__Site>);
        let (compiled, shader) = (code!(<#instance>::__COMPILED), code!(<#instance>::__OnCpu));
        out.extend(companion(signature, Some(&function.signature.generics), compiled, shader).methods(options.stage));
    }
    out
}

/// The error for a parameter that has `#[cfg]`.
fn conditional_param(function: &Function) -> Option<TokenStream> {
    let conditional = function.params().find_map(|param| find(&param.attrs, "cfg"))?;
    let message = "an entry point's parameter can't have `#[cfg]`; put it on two versions of the function";
    Some(error(message, conditional.pound_token.span))
}

/// The companion's documentation, where it doesn't have the function's.
pub fn summary(function: &Function) -> String {
    format!(" The GPU side of the function `{}`.", function.signature.ident)
}

/// Shows rustc the constants that only attributes name, which it would take for unused.
fn use_of_sizes(function: &Function, options: &Options) -> Option<TokenStream> {
    let each = function.params().filter_map(|param| find(&param.attrs, "each")?.meta.require_list().ok());
    let chunks: Vec<_> =
        each.flat_map(|list| expressions_after("chunks", &Vec::from_iter(list.tokens.clone()))).collect();
    let named: Vec<_> = options.sizes.iter().chain(&chunks).filter(|size| !matches!(size, syn::Expr::Lit(_))).collect();
    let (generics, allowed) = (&function.signature.generics, allowed_lints());
    let clause = &generics.where_clause;
    (!named.is_empty())
        .then(|| code!(#allowed const _: () = { fn __sizes #generics () #clause { #(let _ = #named;)* } };))
}

/// What `#[shader(instance)]` adds to an alias. The type that names the site lets any crate implement the trait.
pub fn instance(alias: &Ident, finish: TokenStream) -> TokenStream {
    let (Paths { p, .. }, allowed) = (Paths::new(), allowed_lints());
    let implementation = implement_instance(&code!(#alias), code!(__Here), &code!(#p::instance(__INSTANCE, 0)));
    code! {
        #allowed #[allow(unreachable_pub, non_local_definitions)]
        const _: () = {
            const __INSTANCE: &[#p::Compiled] = #finish;
            pub struct __Here;
            #implementation
        };
    }
}

fn implement_instance(companion: &TokenStream, site: TokenStream, compiled: &TokenStream) -> TokenStream {
    let (Paths { rt, p }, allowed) = (Paths::new(), allowed_lints());
    code! {
        #allowed
        unsafe impl #rt::Instance<#site> for #companion {
            const __COMPILED: &'static #p::Compiled = #compiled;
            type __OnCpu = #p::Shader<{ #compiled.runs_on_cpu }>;
        }
    }
}

fn declaration(Function { visibility, signature, .. }: &Function) -> TokenStream {
    let name = &signature.ident;
    let allowed = allowed_lints();
    let generics = signature.generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(syn::TypeParam { ident, .. }) => Some(code!(#ident)),
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => Some(code!(const #ident: #ty)),
        GenericParam::Lifetime(_) => None,
    });
    let types: Vec<_> = signature.generics.type_params().map(|param| &param.ident).collect();
    // rustc wants each parameter used, and an editor would show the field.
    let needs_marker = !types.is_empty() && !is_in_editor();
    let marker = needs_marker.then(|| code!(types: ::core::marker::PhantomData<(#(#types,)*)>));
    code!(#allowed #visibility struct #name<#(#generics),*> { #marker })
}

impl<'c> Companion<'c> {
    /// That of one instance, which has not been compiled.
    fn new(function: &'c Function, options: &Options, signature: &'c Signature, paths: &'c Paths) -> Self {
        let (p, name, arguments) = (&paths.p, detached(&function.signature.ident), signature.arguments());
        let is_unsafe = matches!(function.signature.safety, syn::Safety::Unsafe(_));
        Self {
            view: View::Whole,
            signature,
            paths,
            function: code!(#name::<#(#arguments),*>),
            written: &function.signature,
            generics: None,
            compiled: code!(#p::instance(&[], 0)),
            shader: code!(#p::Shader<true>),
            device_safety: (is_unsafe || options.unsafe_option.is_some()).then(|| code!(unsafe)),
            cpu_safety: is_unsafe.then(|| code!(unsafe)),
        }
    }

    /// In an editor, a member's definition is the user's function.
    fn member(&self, name: &str) -> Ident {
        let span = if is_in_editor() { self.written.ident.span() } else { Span::mixed_site() };
        detached(&Ident::new(name, span))
    }

    fn method(&self, method: Method) -> TokenStream {
        let Method { doc, attributes, safety, name, lifetime, header, params, result, body } = method;
        let (name, Header { generics, bounds, checks, notes }) = (self.member(name), header);
        let (checks, body) = match self.view {
            View::Whole => (Some(checks), body),
            View::Outline => (None, code!(loop {})),
        };
        let doc = notes.iter().fold(doc.to_owned(), |doc, note| format!("{doc}\n\n{note}"));
        code! {
            #[doc = #doc] #attributes
            pub #safety fn #name<#lifetime #generics>(#params) #result where #bounds #checks { #body }
        }
    }

    fn implementation(&self, members: TokenStream) -> TokenStream {
        let allowed = allowed_lints();
        let function = &self.function;
        let params =
            self.generics.iter().flat_map(|it| &it.params).filter(|it| !matches!(it, GenericParam::Lifetime(_)));
        let clause = self.generics.map(|generics| &generics.where_clause);
        code!(#allowed impl<#(#params),*> #function #clause { #members })
    }

    /// How each method's header starts.
    fn header(&self) -> Header {
        let rt = &self.paths.rt;
        if self.generics.is_none() {
            return Header::default();
        }
        let site = match self.view {
            View::Whole => Ident::new("__Site", Span::mixed_site()),
            View::Outline => unused_name("Site", &self.written.to_token_stream()),
        };
        Header { generics: code!(#site,), bounds: code!(Self: #rt::Instance<#site>,), ..Header::default() }
    }

    fn twin(&self) -> TokenStream {
        let compiled = &self.compiled;
        if self.generics.is_some() { code!(&#compiled.twin) } else { code!(Self::__TWIN) }
    }

    fn constants(&self, has_workgroups: bool) -> TokenStream {
        let Self { paths: Paths { rt, .. }, compiled, .. } = self;
        let constant = |name, ty, value| {
            // An editor would show a value, and doesn't have the true one.
            let (name, value) = (self.member(name), (!is_in_editor()).then(|| code!(= #compiled.#value)));
            code!(pub const #name: #ty #value;)
        };
        let spirv = constant("SPIRV", code!(&'static [u32]), code!(spirv));
        let layout = constant("LAYOUT", code!(#rt::Layout), code!(twin.layout));
        let workgroup_size = has_workgroups.then(|| {
            let size = constant("WORKGROUP_SIZE", code!([u32; 3]), code!(twin.workgroup_size));
            code! {
                /// The invocations in a workgroup, along x, y and z.
                #size
            }
        });
        code! {
            /// The portable SPIR-V module, for any Vulkan or wgpu program. It has only the signature's bindings.
            #spirv
            /// What an engine must bind to run [`SPIRV`](Self::SPIRV).
            #layout
            #workgroup_size
        }
    }

    fn hidden_members(&self, stage: Option<Stage>) -> TokenStream {
        let Self { paths: Paths { p, .. }, function, compiled, .. } = self;
        // This keeps the function in use, and has rustc check an instance's arguments against its bounds. A compute
        // shader that is not generic has `run_on_cpu` for that.
        let is_called = stage == Some(Stage::Compute) && self.signature.arguments().is_empty();
        let usage = (!is_called).then(|| code!(#[doc(hidden)] pub fn __use() { let _ = #function; }));
        code!(#[doc(hidden)] pub const __TWIN: &'static #p::Twin = &#compiled.twin; #usage)
    }

    /// Without a stage, the compiler has an error to give, and the companion has no methods.
    fn methods(&self, stage: Option<Stage>) -> Option<TokenStream> {
        let own = ByStage::<fn(&Self) -> _> {
            compute: Self::compute,
            vertex: |this| this.only_on_device(this.vertex_on_device()),
            fragment: Self::fragment,
            task: |this| this.only_on_device(this.task_on_device()),
            mesh: |this| this.only_on_device(this.mesh_on_device()),
        };
        stage.map(|stage| own.of(stage)(self))
    }

    fn compute(&self) -> TokenStream {
        let p = &self.paths.p;
        let on_cpu = self.implementation(self.compute_on_cpu());
        let on_device = self.implementation(self.compute_on_device());
        code!(#on_cpu #p::if_vulkan! { #on_device })
    }

    fn only_on_device(&self, methods: TokenStream) -> TokenStream {
        let p = &self.paths.p;
        let on_device = self.implementation(methods);
        code!(#p::if_vulkan! { #on_device })
    }

    fn fragment(&self) -> TokenStream {
        let p = &self.paths.p;
        let on_cpu = self.implementation(self.fragment_on_cpu());
        let on_device = self.implementation(self.fragment_on_device());
        code!(#p::if_std! { #on_cpu } #p::if_vulkan! { #on_device })
    }
}
