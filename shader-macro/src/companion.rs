//! The struct that stands beside an entry point. `shader_runtime::__private` documents what it calls.

use proc_macro::{Span, TokenStream, TokenTree};
use shader_compiler::{HostRole, Roles, Stage};

use crate::compiler::is_in_editor;
use crate::item::Item;
use crate::signature::{Param, Role, Signature};
use crate::tokens::*;

const ALLOWED: &str = "#[allow(dead_code, deprecated, non_camel_case_types, non_snake_case, non_upper_case_globals, \
    private_interfaces, private_bounds, unreachable_code, unused_unsafe, unused_variables, clippy::all, \
    clippy::pedantic, clippy::restriction)]";

const COMPUTE_BUILTINS: [&str; 5] =
    ["global_invocation_id", "local_invocation_id", "local_invocation_index", "workgroup_id", "num_workgroups"];
const FRAGMENT_BUILTINS: [&str; 4] = ["position", "front_facing", "sample_index", "sample_mask"];

/// The companion of one instance.
struct Companion<'c> {
    signature: &'c Signature,
    stage: Stage,
    /// The function, with its generic arguments.
    function: TokenStream,
    /// The constant that describes it.
    compiled: TokenStream,
    /// `unsafe` or nothing, for the methods that run it on the device, and for the one that runs it on the CPU.
    safety: [TokenStream; 2],
}

/// `finish` is an expression for the descriptions of the instances.
pub fn companion(item: &Item, options: &[TokenTree], roles: &[Roles], finish: TokenStream) -> Option<TokenStream> {
    let (name, generics) = (one(item.name()?), item.generics());
    if let Some(conditional) = item.members().iter().find_map(|param| param.attribute("cfg").cloned()) {
        let span = conditional.tokens.into_iter().next()?.span();
        return Some(error(
            "an entry point's parameter can't have `#[cfg]`; put it on two versions of the function",
            span,
        ));
    }
    let is_const = |declaration: &[TokenTree]| is_word(&declaration[0], "const");
    let declared =
        separated(generics.params.iter().map(|(name, it)| if is_const(it) { stream(it) } else { one(name.clone()) }));
    let types = separated(generics.params.iter().filter(|(_, it)| !is_const(it)).map(|(name, _)| one(name.clone())));
    let marker = code(if types.is_empty() { "" } else { "types: ::core::marker::PhantomData<(#0)>" }, &[&types]);
    let all = one(ident(&format!("__shader_{}", bare(&item.name()?)), Span::call_site()));
    let doc = string(&format!("The GPU side of the function `{name}`."));
    let template = format!(
        "#[doc = #0] {ALLOWED} #1 struct #2<#3> {{ #4 }} #[doc(hidden)] {ALLOWED} const #5: &[p::Compiled] = #6;"
    );
    let mut out = code(&template, &[&doc, &stream(&item.visibility), &name, &declared, &marker, &all, &finish]);

    let stage = match &*options.first()?.to_string() {
        "vertex" => Stage::Vertex,
        "fragment" => Stage::Fragment,
        _ => Stage::Compute,
    };
    let is_unsafe = item.rest.iter().take(item.kind().1).any(|token| is_word(token, "unsafe"));
    let safety = [is_unsafe || options.iter().any(|token| is_word(token, "unsafe")), is_unsafe]
        .map(|it| code(if it { "unsafe" } else { "" }, &[]));
    for (index, signature) in Signature::instances(item, options, roles).iter().enumerate() {
        let function = code("#0::<#1>", &[&name, &signature.arguments]);
        let compiled = code(&format!("p::instance(#0, {index})"), &[&all]);
        out.extend(Companion { signature, stage, function, compiled, safety: safety.clone() }.implementations());
    }
    Some(out)
}

impl Companion<'_> {
    fn implementation(&self, members: TokenStream) -> TokenStream {
        code(&format!("{ALLOWED} impl #0 {{ #1 }}"), &[&self.function, &members])
    }

    fn implementations(&self) -> TokenStream {
        let mut portable = code(
            "/// The portable SPIR-V module, for any Vulkan or wgpu program. It has only the signature's bindings.
            pub const SPIRV: &'static [u32] = #0.spirv;
            /// What an engine must bind to run [`SPIRV`](Self::SPIRV).
            pub const LAYOUT: rt::Layout = #0.twin.layout;
            #[doc(hidden)] pub const __TWIN: &'static p::Twin = &#0.twin;",
            &[&self.compiled],
        );
        let mut out = TokenStream::new();
        match self.stage {
            Stage::Compute => portable.extend([self.workgroup_size(), self.run_compute()]),
            Stage::Fragment => out.extend(code("p::if_std! { #0 }", &[&self.implementation(self.run_fragment())])),
            Stage::Vertex => {}
        }
        // Nothing else need call the function, and it is still in use.
        portable.extend(code("#[doc(hidden)] pub fn __use() { let _ = #0; }", &[&self.function]));
        out.extend([
            self.implementation(portable),
            code("p::if_vulkan! { #0 }", &[&self.implementation(self.on_device())]),
        ]);
        out
    }

    fn workgroup_size(&self) -> TokenStream {
        code(
            "/// The invocations in a workgroup, along x, y and z.\npub const WORKGROUP_SIZE: [u32; 3] = #0.twin.workgroup_size;",
            &[&self.compiled],
        )
    }

    /// The parameters of `run_on_cpu`, and its call of the function, which takes its built-ins from `invocation`.
    fn on_cpu(&self, builtins: &[&str]) -> (TokenStream, TokenStream) {
        let (mut params, mut arguments) = (Vec::new(), Vec::new());
        for Param { name, ty, role, .. } in &self.signature.params {
            arguments.push(match role {
                Role::Builtin(builtin) if builtins.contains(&&**builtin) => {
                    let template =
                        format!("{{ use p::Mistyped as _; p::Builtin::<#0, _>::new(invocation.{builtin}).get() }}");
                    code(&template, &[ty])
                }
                Role::Input if self.stage == Stage::Fragment => {
                    params.push(code("mut #0: impl ::core::ops::FnMut(rt::glam::Vec4) -> #1", &[name, ty]));
                    code("#0(invocation.position)", &[name])
                }
                Role::Builtin(_) | Role::Workgroup | Role::Input => code("p::absent()", &[]),
                _ => {
                    params.push(code("#0: #1", &[name, ty]));
                    if *role == Role::Value { code("p::copied(&#0)", &[name]) } else { name.clone() }
                }
            });
        }
        (separated(params), code("unsafe { #0(#1) }", &[&self.function, &separated(arguments)]))
    }

    /// Holds only where the CPU can run the shader.
    fn cpu_bounds(&self) -> TokenStream {
        let values = self.signature.params.iter().filter(|param| param.role == Role::Value && !is_in_editor());
        let copies = values.map(|param| code("for<'__x> #0: rt::DeviceCopy,", &[&param.ty])).collect();
        code("for<'__x> p::Shader<{ #0.runs_on_cpu }>: p::RunsOnCpu, #1", &[&self.compiled, &copies])
    }

    fn run_compute(&self) -> TokenStream {
        let (params, call) = self.on_cpu(&COMPUTE_BUILTINS);
        let template = "
            /// Calls the function for each invocation that `dispatch` would start, one after another, on this thread.
            pub #0 fn run_on_cpu(grid: impl rt::Grid, #1) where #2 {
                for invocation in p::invocations(grid, Self::WORKGROUP_SIZE) { let _ = #3; }
            }";
        code(template, &[&self.safety[1], &params, &self.cpu_bounds(), &call])
    }

    fn run_fragment(&self) -> TokenStream {
        let (params, call) = self.on_cpu(&FRAGMENT_BUILTINS);
        let template = "
            /// Calls the function for each pixel, and returns them row by row, with `None` where one was discarded.
            pub #0 fn run_on_cpu(size: impl ::core::convert::Into<rt::glam::UVec2>, #1) -> p::Pixels<#4> where #2 {
                p::shade(size, |invocation| #3)
            }";
        code(template, &[&self.safety[1], &params, &self.cpu_bounds(), &call, &self.signature.result])
    }

    fn on_device(&self) -> TokenStream {
        let (mut params, mut arguments, mut names, mut bounds) =
            (Vec::new(), Vec::new(), Vec::new(), TokenStream::new());
        let mut input = code("rt::NoInput", &[]);
        for param @ Param { name, ty, data, role } in &self.signature.params {
            let (host, argument) = match role {
                // An editor can't be told what an alias stands for, and should not mark the call.
                _ if is_in_editor() && param.is_plainly_misread() => ("impl Sized", "value(&#0)"),
                Role::Input if self.stage == Stage::Fragment => {
                    input = code("rt::Input<#0>", &[ty]);
                    continue;
                }
                Role::Builtin(_) | Role::Workgroup => continue,
                Role::Value => ("#1", "value(&#0)"),
                Role::Input | Role::Resource(HostRole::Slice) => ("impl rt::SliceArgument<'a, #1>", "slice(#0.into())"),
                Role::Resource(HostRole::Uniform) => ("&#1", "value(#0)"),
                Role::Resource(HostRole::SliceMut | HostRole::Atomics) => ("&'a mut rt::Buffer<#1>", "slice_mut(#0)"),
                Role::Resource(HostRole::Sampler) => ("#1", "sampler(#0)"),
                Role::Resource(HostRole::Image) => ("&'a impl rt::Binds<#1>", "image::<#1>(#0)"),
                Role::Resource(HostRole::ImageMut) => ("&'a mut impl rt::Binds<#1>", "image_mut::<#1>(#0)"),
            };
            if role.has_layout() && !is_in_editor() {
                bounds.extend(code("for<'__x> #0: rt::DeviceCopy,", &[data]));
            }
            params.push(code(&format!("#0: {host}"), &[name, data]));
            arguments.push(code(&format!("p::Arg::{argument}"), &[name, data]));
            names.push(name.clone());
        }
        let has_input =
            self.stage == Stage::Fragment && self.signature.params.iter().any(|param| param.role == Role::Input);
        let (call, make) = match self.stage {
            Stage::Compute => ("rt::ComputeCall<'a>", "compute_call"),
            Stage::Vertex => ("rt::VertexCall<'a, #4>", "vertex_call"),
            Stage::Fragment => ("rt::FragmentCall<'a, #5, #4>", "fragment_call"),
        };
        // The compiler vouches that the twin is valid, memory-safe and true to its description.
        let mut template = format!(
            "/// The shader with its arguments, for the device's other ways to run one.
            pub #0 fn with<'a>(#1) -> {call} where #2 {{ unsafe {{ p::{make}(Self::__TWIN, &[#3]) }} }}"
        );
        template += match self.stage {
            Stage::Compute => "
                /// Enqueues the shader for a grid of invocations, which is rounded up to whole workgroups.
                pub #0 fn dispatch<'a>(gpu: &rt::Device, grid: impl rt::Grid, #1) -> ::core::result::Result<(), rt::Error> where #2 {
                    unsafe { p::dispatch(gpu, Self::__TWIN, grid, &[#3]) }
                }",
            Stage::Fragment if !has_input => "
                /// Enqueues the shader for every pixel of the target.
                pub #0 fn draw<'a>(gpu: &rt::Device, target: &mut rt::Image<impl rt::format::ColorFormat, impl rt::Renderable>, #1)
                    -> ::core::result::Result<(), rt::Error> where #2
                {
                    gpu.render(target).cover(unsafe { Self::with(#6) }).map(|_| ())
                }",
            _ => "",
        };
        let (params, arguments, names) = (separated(params), separated(arguments), separated(names));
        code(&template, &[&self.safety[0], &params, &bounds, &arguments, &self.signature.result, &input, &names])
    }
}
