//! The `#[shader]` attribute. Use it through `shader-runtime`, whose names its expansion needs.
//!
//! A macro sees only its own tokens. So each item defines a *carrier*, a `macro_rules!` of its own name that holds its
//! text, and reaches the items that it uses by calling theirs. `docs/architecture.md` in the repository has the scheme.

mod alteration;
mod chain;
mod companion;
mod define;
mod device_copy;
mod guards;
mod item;
mod rewrite;
mod rustc;
mod signature;
mod text;
mod tokens;

use proc_macro::{Span, TokenStream};

/// Compiles a Rust function for the GPU, or marks an item that such a function uses.
///
/// `#[shader(compute, workgroup_size(64))]`, `#[shader(vertex)]` and `#[shader(fragment)]` make an entry point. The
/// function stays as it is, and a struct of the same name gets its `SPIRV`, and a typed `dispatch`, `draw` or `with`.
///
/// A bare `#[shader]` goes on a `fn`, `struct`, `enum`, `const` or `type` that a shader uses, or on an inline `mod`,
/// which may also hold traits and `impl`s. Put it above any `#[derive]`.
///
/// The options and the parameters' attributes are in `docs/guide.md` in the repository.
#[proc_macro_attribute]
pub fn shader(options: TokenStream, item: TokenStream) -> TokenStream {
    let original = item.clone();
    or_error(|| rewrite::attribute(options, item), original)
}

/// Takes over at the end of a chain of carriers.
#[doc(hidden)]
#[proc_macro]
pub fn resume(input: TokenStream) -> TokenStream {
    or_error(|| chain::resume(input), TokenStream::new())
}

/// Implements `DeviceCopy`, where the type allows it.
#[doc(hidden)]
#[proc_macro_derive(DeviceCopy)]
pub fn derive_device_copy(item: TokenStream) -> TokenStream {
    derive(item, device_copy::derive)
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

fn derive(item: TokenStream, expand: fn(&item::Item) -> Option<TokenStream>) -> TokenStream {
    or_error(|| Some(expand(&item::Item::new(&tokens::opened(item))).unwrap_or_default()), TokenStream::new())
}

fn or_error(expand: impl FnOnce() -> Option<TokenStream>, mut fallback: TokenStream) -> TokenStream {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(expand)).ok().flatten().unwrap_or_else(|| {
        fallback.extend(tokens::error("internal error in `#[shader]`; please report it", Span::call_site()));
        fallback
    })
}
