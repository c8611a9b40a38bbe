//! What rust-analyzer, rustdoc and rustc's lints make of `#[shader]`.

mod analyzer;
mod documentation;
#[allow(dead_code, reason = "rustc only confirms that the fixture is a valid program")]
mod fixture;
mod lints;
mod lsp;
#[path = "../support/rustc.rs"]
mod rustc;

/// What would show that a name or a bound of the expansion has reached the user.
fn internal_in(text: &str) -> Option<&'static str> {
    let internals =
        ["__", "for<", "Passes<", "RunsOnCpu", "Copies", "MeshOutput", "Referent", "Compiled", "PhantomData"];
    internals.into_iter().find(|internal| text.contains(internal))
}
