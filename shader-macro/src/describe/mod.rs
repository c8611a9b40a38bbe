//! Writes an entry point's description as a constant. In it, `rt` is the runtime and `p` its private module.

mod layout;
mod proof;
mod report;

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use shader_abi::{
    Block, BlockPlace, EarlyTests, GridFit, Link, Param, ParamKind, Portion, SliceUsage, Tables, TwinVariant,
    VariantKind,
};
use shader_compiler::{Emitted, Entry, Simulation, Splice, TableContents, Twin};

use crate::tokens::Paths;

/// A value that can be written as a constant expression.
trait Constant {
    fn tokens(&self) -> TokenStream;
}

/// A struct of the same name and fields in the runtime. It is taken apart whole, so no field can be forgotten.
macro_rules! by_fields {
    ($name:ident { $($field:ident),* }) => {
        fn tokens(&self) -> TokenStream {
            let Self { $($field),* } = self;
            let fields = [$({
                let value = $field.tokens();
                quote!($field: #value)
            }),*];
            quote!(p::$name { #(#fields),* })
        }
    };
}
use by_fields;

/// Likewise, an enum without fields.
macro_rules! by_variants {
    ($name:ident { $($variant:ident),* }) => {
        fn tokens(&self) -> TokenStream {
            match self {
                $(Self::$variant => quote!(p::$name::$variant),)*
            }
        }
    };
}
use by_variants;

macro_rules! literals {
    ($($ty:ty),*) => {$(
        impl Constant for $ty {
            fn tokens(&self) -> TokenStream {
                quote!(#self)
            }
        }
    )*};
}

literals!(bool, u32, i128, u128, usize, &str);

impl<T: Constant> Constant for Option<T> {
    fn tokens(&self) -> TokenStream {
        match self.as_ref().map(T::tokens) {
            Some(value) => quote!(::core::option::Option::Some(#value)),
            None => quote!(::core::option::Option::None),
        }
    }
}

impl<A: Constant, B: Constant> Constant for (A, B) {
    fn tokens(&self) -> TokenStream {
        let (a, b) = (self.0.tokens(), self.1.tokens());
        quote!((#a, #b))
    }
}

impl Constant for [u32; 3] {
    fn tokens(&self) -> TokenStream {
        let [x, y, z] = self;
        quote!([#x, #y, #z])
    }
}

impl<T: Constant> Constant for &[T] {
    fn tokens(&self) -> TokenStream {
        let items = self.iter().map(T::tokens);
        quote!(&[#(#items),*])
    }
}

/// The descriptions of an entry point's instances.
pub fn descriptions(entries: &[Entry]) -> TokenStream {
    if entries.is_empty() {
        return quote!(&[]);
    }
    let (Paths { rt, .. }, list) = (Paths::at(Span::call_site()), entries.tokens());
    quote!({
        use #rt as rt;
        use rt::__private as p;
        #list
    })
}

impl Constant for Entry {
    fn tokens(&self) -> TokenStream {
        let Self { spirv, twin, runs_on_cpu, layouts, kinds: _, contract: _ } = self;
        let spirv = spirv.tokens();
        let twin = twin.tokens();
        let layouts = layouts.as_slice().tokens();
        quote!(p::Compiled { spirv: #spirv, layouts: #layouts, runs_on_cpu: #runs_on_cpu, twin: #twin })
    }
}

impl Constant for Twin {
    by_fields!(Twin {
        layout,
        id,
        words,
        silent_words,
        variants,
        workgroup_size,
        grid_fit,
        workgroup_bytes,
        link,
        nesting,
        params,
        block,
        report,
        tables,
        proof,
        early_tests,
        simulation,
        recipe
    });
}

impl Constant for Link {
    fn tokens(&self) -> TokenStream {
        let Self {
            varyings,
            clip_distances,
            has_points,
            has_layer,
            has_primitive_index,
            vertices,
            triangles,
            payload_bytes,
        } = self;
        let varyings = varyings.tokens();
        quote!(p::Link {
            varyings: const { #varyings },
            clip_distances: #clip_distances,
            has_points: #has_points,
            has_layer: #has_layer,
            has_primitive_index: #has_primitive_index,
            vertices: #vertices,
            triangles: #triangles,
            payload_bytes: #payload_bytes,
        })
    }
}

impl Constant for &Simulation {
    fn tokens(&self) -> TokenStream {
        let Simulation { program, splices, messages, strings, reports } = self;
        let (program, splices, strings) = (program.tokens(), splices.tokens(), strings.tokens());
        let messages = messages.tokens();
        quote!(const {
            &p::Simulation {
                program: #program,
                splices: const { #splices },
                messages: #messages,
                strings: #strings,
                reports: #reports,
            }
        })
    }
}

impl Constant for TwinVariant<Emitted> {
    by_fields!(TwinVariant { kind, words, silent_words, workgroup_bytes, nesting });
}

impl Constant for VariantKind {
    by_variants!(VariantKind { Extensions, Plain, WordIntegers });
}

impl Constant for Emitted {
    fn tokens(&self) -> TokenStream {
        // One literal costs rustc far less than one for each word.
        let bytes: Vec<_> = self.words.iter().map(|word| word.to_le_bytes()).collect();
        let count = bytes.len();
        let bytes = Literal::byte_string(bytes.as_flattened());
        let words = quote!(p::words::<#count>(#bytes));
        let splices = self.splices.as_slice().tokens();
        if self.splices.is_empty() {
            return quote!(const { &#words });
        }
        // Each constant's written type is its count of numbers of that width.
        quote!(const { &unsafe { p::spliced(#words, #splices) } })
    }
}

impl Constant for Splice {
    fn tokens(&self) -> TokenStream {
        let from = start_of(self.constant.0);
        let to = self.first as usize;
        let count = self.count as usize;
        let bytes = self.scalar.bytes() as usize;
        let signed = self.scalar.is_signed();
        quote!(p::Splice { from: #from, to: #to, count: #count, bytes: #bytes, signed: #signed })
    }
}

/// The address of a constant that rustc evaluates.
fn start_of(constant: u64) -> TokenStream {
    quote!(<p::Id<#constant> as p::Constant<_>>::START)
}

impl Constant for Tables<TableContents> {
    fn tokens(&self) -> TokenStream {
        let binding = self.binding;
        let contents = self.contents.tokens();
        quote!(p::Tables { binding: #binding, contents: const { #contents } })
    }
}

impl Constant for TableContents {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Bytes(bytes) => {
                let bytes = Literal::byte_string(bytes);
                quote!(#bytes)
            }
            // The constant's written type is arrays of numbers, which have this size and no padding.
            Self::Spliced(constant, size) => {
                let start = start_of(constant.0);
                let size = *size as usize;
                quote!(unsafe { ::core::slice::from_raw_parts(#start, #size) })
            }
        }
    }
}

impl Constant for Param {
    by_fields!(Param { name, kind, portion, size, binding, count, offset });
}

impl Constant for Portion {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Whole => quote!(p::Portion::Whole),
            Self::Only => quote!(p::Portion::Only),
            Self::Element => quote!(p::Portion::Element),
            Self::Share => quote!(p::Portion::Share),
            Self::Chunk(len) => quote!(p::Portion::Chunk(#len)),
        }
    }
}

impl Constant for GridFit {
    by_variants!(GridFit { RoundedUp, Exact, WholeWorkgroups });
}

impl Constant for ParamKind {
    fn tokens(&self) -> TokenStream {
        let variant = match self {
            Self::Builtin => quote!(Builtin),
            Self::Varyings => quote!(Varyings),
            Self::Workgroup => quote!(Workgroup),
            Self::Value => quote!(Value),
            Self::Spec => quote!(Spec),
            Self::Uniform => quote!(Uniform),
            Self::Slice(SliceUsage::Read) => quote!(Slice(p::SliceUsage::Read)),
            Self::Slice(SliceUsage::Write) => quote!(Slice(p::SliceUsage::Write)),
            Self::Slice(SliceUsage::Atomics) => quote!(Slice(p::SliceUsage::Atomics)),
            Self::Slice(SliceUsage::HoldsAtomics) => quote!(Slice(p::SliceUsage::HoldsAtomics)),
            Self::Slice(SliceUsage::Vertices) => quote!(Slice(p::SliceUsage::Vertices)),
            Self::Slice(SliceUsage::Instances) => quote!(Slice(p::SliceUsage::Instances)),
            Self::Texture => quote!(Texture),
            Self::CombinedTexture => quote!(CombinedTexture),
            Self::RayScene => quote!(RayScene),
            Self::StorageImage { writable } => quote!(StorageImage { writable: #writable }),
            Self::Sampler => quote!(Sampler),
        };
        quote!(p::ParamKind::#variant)
    }
}

impl Constant for Block {
    by_fields!(Block { size, place, base_workgroup, total_workgroups });
}

impl Constant for BlockPlace {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Push { offset } => quote!(p::BlockPlace::Push { offset: #offset }),
            Self::Uniform { binding } => quote!(p::BlockPlace::Uniform { binding: #binding }),
        }
    }
}

impl Constant for EarlyTests {
    by_variants!(EarlyTests { Never, UnlessDepthIsWritten, Always });
}
