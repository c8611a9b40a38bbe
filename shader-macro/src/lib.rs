//! The `#[shader]` attribute. Use it through `shader-runtime`, whose names its expansion needs.
//!
//! The attribute registers its item with the compiler, which reads the rest of the crate from disk, and writes all that
//! follows from the item's tokens alone. A second macro, which runs after the crate's others, then has it compiled.

mod alteration;
mod companion;
mod compiler;
mod describe;
mod device_copy;
mod finish;
mod item;
mod options;
mod param;
mod parts;
mod rewrite;
mod signature;
mod tokens;

use proc_macro::TokenStream;
use proc_macro2::{Span, TokenStream as Tokens};

/// Compiles a Rust function for the GPU, or checks an item that such a function may use.
///
/// `#[shader(compute, workgroup_size(64))]`, `#[shader(vertex)]` and `#[shader(fragment)]` make an entry point, as do
/// the stages `task` and `mesh`. The function stays as it is, and a struct of the same name gets its `SPIRV`, and a typed
/// `dispatch`, `draw` or `with`.
///
/// `#[shader(instance)] type Name = kernel<f32>;` compiles a generic entry point, of any crate, for those arguments.
///
/// What an entry point calls needs no attribute. A bare `#[shader]` lets a struct or an enum cross to the GPU. On any
/// item, or on an inline `mod`, it also has the item checked where it stands.
///
/// The options and the parameters' attributes are in `docs/guide.md` in the repository.
#[proc_macro_attribute]
pub fn shader(options: TokenStream, item: TokenStream) -> TokenStream {
    let original = item.clone();
    or_error(|| rewrite::attribute(options.into(), item.into()), original)
}

/// Compiles an item that `#[shader]` has registered.
#[doc(hidden)]
#[proc_macro]
pub fn finish(input: TokenStream) -> TokenStream {
    or_error(|| finish::finish(input.into()), TokenStream::new())
}

/// Lets a struct or an enum cross to the GPU. It needs a `repr`, and every field must be `DeviceCopy` too.
#[proc_macro_derive(DeviceCopy)]
pub fn derive_device_copy(item: TokenStream) -> TokenStream {
    derive(item, device_copy::derive_or_refuse)
}

/// Implements `DeviceCopy` where the type allows it, and otherwise lets a struct be passed field by field.
#[doc(hidden)]
#[proc_macro_derive(MaybeDeviceCopy)]
pub fn derive_maybe_device_copy(item: TokenStream) -> TokenStream {
    derive(item, |ty| parts::derive(ty).or_else(|| device_copy::derive(ty)))
}

/// Notes a type's shape, before other attribute macros see it.
#[doc(hidden)]
#[proc_macro_derive(NoteShape)]
pub fn derive_note_shape(item: TokenStream) -> TokenStream {
    derive(item, alteration::note)
}

/// Fails unless a type still has the shape that was noted.
#[doc(hidden)]
#[proc_macro_derive(CompareShape)]
pub fn derive_compare_shape(item: TokenStream) -> TokenStream {
    derive(item, alteration::compare)
}

/// A type that doesn't parse, as in an editor, gets nothing.
fn derive(item: TokenStream, expand: fn(&syn::DeriveInput) -> Option<Tokens>) -> TokenStream {
    let expand = || syn::parse2(tokens::with_visible_groups(item.into())).ok().and_then(|ty| expand(&ty));
    or_error(|| expand().unwrap_or_default(), TokenStream::new())
}

fn or_error(expand: impl FnOnce() -> Tokens, fallback: TokenStream) -> TokenStream {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(expand)).map(Into::into).unwrap_or_else(|_| {
        let error = tokens::error("internal error in `#[shader]`; please report it", Span::call_site());
        [fallback, error.into()].into_iter().collect()
    })
}
