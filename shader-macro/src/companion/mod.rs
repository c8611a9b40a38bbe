//! The struct that stands beside an entry point. `shader_runtime::__private` documents what it calls.

mod on_cpu;
mod on_device;

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use shader_abi::{ByStage, Stage};
use shader_compiler::ParamKinds;
use syn::GenericParam;

use crate::item::{Function, find};
use crate::options::Options;
use crate::signature::Signature;
use crate::tokens::{Paths, code, error};

/// The companion of one instance.
struct Companion<'c> {
    signature: &'c Signature,
    paths: &'c Paths,
    /// The function, with its generic arguments.
    function: TokenStream,
    /// The constant that describes it.
    compiled: TokenStream,
    /// `unsafe`, if the methods that run it on the device are.
    device_safety: Option<TokenStream>,
    cpu_safety: Option<TokenStream>,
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
    let p = &paths.p;
    let allowed = allowed_lints();
    let name = &function.signature.ident;
    let all = format_ident!("__shader_{name}", name = name, span = Span::call_site());
    let mut out = declaration(function);
    out.extend(code!(#[doc(hidden)] #allowed const #all: &[#p::Compiled] = #finish;));

    let is_unsafe = matches!(function.signature.safety, syn::Safety::Unsafe(_));
    for (index, signature) in Signature::instances(function, options, kinds).iter().enumerate() {
        let arguments = &signature.arguments;
        let companion = Companion {
            signature,
            paths,
            function: code!(#name::<#(#arguments),*>),
            compiled: code!(#p::instance(#all, #index)),
            device_safety: (is_unsafe || options.has_unsafe).then(|| code!(unsafe)),
            cpu_safety: is_unsafe.then(|| code!(unsafe)),
        };
        out.extend(companion.implementations(options.stage));
    }
    out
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
        code!(#allowed impl #function { #members })
    }

    /// Without a stage, the compiler has an error to give, and the companion has only what every stage's has.
    fn implementations(&self, stage: Option<Stage>) -> TokenStream {
        let Self { paths: Paths { rt, p }, function, compiled, .. } = self;
        let mut out = self.implementation(code! {
            /// The portable SPIR-V module, for any Vulkan or wgpu program. It has only the signature's bindings.
            pub const SPIRV: &'static [u32] = #compiled.spirv;
            /// What an engine must bind to run [`SPIRV`](Self::SPIRV).
            pub const LAYOUT: #rt::Layout = #compiled.twin.layout;
            #[doc(hidden)] pub const __TWIN: &'static #p::Twin = &#compiled.twin;
            // Nothing else need call the function, and it is still in use.
            #[doc(hidden)] pub fn __use() { let _ = #function; }
        });
        let own = ByStage::<fn(&Self) -> _> { compute: Self::compute, vertex: Self::vertex, fragment: Self::fragment };
        out.extend(stage.map(|stage| own.of(stage)(self)));
        out
    }

    fn compute(&self) -> TokenStream {
        let p = &self.paths.p;
        let compiled = &self.compiled;
        let on_cpu = self.compute_on_cpu();
        let everywhere = self.implementation(code! {
            /// The invocations in a workgroup, along x, y and z.
            pub const WORKGROUP_SIZE: [u32; 3] = #compiled.twin.workgroup_size;
            #on_cpu
        });
        let on_device = self.implementation(self.compute_on_device());
        code!(#everywhere #p::if_vulkan! { #on_device })
    }

    fn vertex(&self) -> TokenStream {
        let p = &self.paths.p;
        let on_device = self.implementation(self.vertex_on_device());
        code!(#p::if_vulkan! { #on_device })
    }

    fn fragment(&self) -> TokenStream {
        let p = &self.paths.p;
        let on_cpu = self.implementation(self.fragment_on_cpu());
        let on_device = self.implementation(self.fragment_on_device());
        code!(#p::if_std! { #on_cpu } #p::if_vulkan! { #on_device })
    }
}
