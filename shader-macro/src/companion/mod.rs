//! The struct that stands beside an entry point. `shader_runtime::__private` documents what it calls.

mod on_cpu;
mod on_device;

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use shader_abi::{ByStage, Stage, stage};
use shader_compiler::ParamKinds;
use syn::{GenericParam, Generics};

use crate::item::{Function, find};
use crate::options::{Options, expressions_after};
use crate::signature::Signature;
use crate::tokens::{Paths, code, error};

/// The methods of one instance's companion, or those of all instances at once.
struct Companion<'c> {
    signature: &'c Signature,
    paths: &'c Paths,
    /// The function, with its generic arguments.
    function: TokenStream,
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
}

impl Header {
    /// Adds a generic parameter that can only be the type `ty`. A bound can name that, where it can't name a type whose
    /// lifetimes are left out.
    fn name_for(&mut self, index: usize, ty: &TokenStream) -> Ident {
        let name = format_ident!("__Parameter{index}", span = Span::mixed_site());
        self.generics.extend(code!(#name,));
        self.bounds.extend(code!(fn(#ty): ::core::ops::Fn(#name),));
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
    if let Some(conditional) = function.params().find_map(|param| find(&param.attrs, "cfg")) {
        let message = "an entry point's parameter can't have `#[cfg]`; put it on two versions of the function";
        return error(message, conditional.pound_token.span);
    }
    let paths = &Paths::new();
    let Paths { rt, p } = paths;
    let allowed = allowed_lints();
    let name = &function.signature.ident;
    let all = format_ident!("__shader_{name}", name = name, span = Span::call_site());
    let mut out = declaration(function);
    out.extend(code!(#[doc(hidden)] #allowed const #all: &[#p::Compiled] = #finish;));
    out.extend(use_of_sizes(function, options));

    let is_unsafe = matches!(function.signature.safety, syn::Safety::Unsafe(_));
    let instances = Signature::instances(function, options, kinds);
    let generic = Signature::generic(function, options.stage, kinds, &instances);
    let companion = |signature, generics, compiled, shader| {
        let arguments = Signature::arguments(signature);
        Companion {
            signature,
            paths,
            function: code!(#name::<#(#arguments),*>),
            generics,
            compiled,
            shader,
            device_safety: (is_unsafe || options.has_unsafe).then(|| code!(unsafe)),
            cpu_safety: is_unsafe.then(|| code!(unsafe)),
        }
    };
    for (index, signature) in instances.iter().enumerate() {
        let compiled = code!(#p::instance(#all, #index));
        let shader = code!(#p::Shader<{ #compiled.runs_on_cpu }>);
        let instance = companion(signature, None, compiled, shader);
        out.extend(instance.constants(options.stage));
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
    let marker = (!types.is_empty()).then(|| code!(types: ::core::marker::PhantomData<(#(#types,)*)>));
    let doc = format!("The GPU side of the function `{name}`.");
    code!(#[doc = #doc] #allowed #visibility struct #name<#(#generics),*> { #marker })
}

impl Companion<'_> {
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
        match self.generics {
            Some(_) => Header { generics: code!(__Site,), bounds: code!(Self: #rt::Instance<__Site>,) },
            None => Header::default(),
        }
    }

    fn twin(&self) -> TokenStream {
        let compiled = &self.compiled;
        if self.generics.is_some() { code!(&#compiled.twin) } else { code!(Self::__TWIN) }
    }

    fn constants(&self, stage: Option<Stage>) -> TokenStream {
        let Self { paths: Paths { rt, p }, function, compiled, .. } = self;
        let of_compute = stage.is_some_and(stage::has_workgroups).then(|| {
            code! {
                /// The invocations in a workgroup, along x, y and z.
                pub const WORKGROUP_SIZE: [u32; 3] = #compiled.twin.workgroup_size;
            }
        });
        self.implementation(code! {
            /// The portable SPIR-V module, for any Vulkan or wgpu program. It has only the signature's bindings.
            pub const SPIRV: &'static [u32] = #compiled.spirv;
            /// What an engine must bind to run [`SPIRV`](Self::SPIRV).
            pub const LAYOUT: #rt::Layout = #compiled.twin.layout;
            #of_compute
            #[doc(hidden)] pub const __TWIN: &'static #p::Twin = &#compiled.twin;
            // Nothing else need call the function, and it is still in use.
            #[doc(hidden)] pub fn __use() { let _ = #function; }
        })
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
