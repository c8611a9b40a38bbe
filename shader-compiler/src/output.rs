//! What the compiler gives back.

use crate::Diagnostic;

/// A `#[shader]` item that has been checked.
#[derive(Debug, Default)]
pub struct Compiled {
    /// Its errors.
    pub diagnostics: Vec<Diagnostic>,
    /// For a constant that rustc evaluates, the number under which the expansion must publish its bytes.
    pub splice: Option<u64>,
    /// For an entry point without errors, each place where it may be. A macro can write the same tokens in several.
    pub sites: Vec<Site>,
}

/// An entry point, compiled for one place.
#[derive(Clone, Debug)]
pub struct Site {
    /// What `module_path!()` gives there.
    pub module_path: String,
    /// What `line!()` and `column!()` give there.
    pub place: (u32, u32),
    /// One for each instance.
    pub entries: Vec<Entry>,
}

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// `#[shader(compute)]`
    Compute,
    /// `#[shader(vertex)]`
    Vertex,
    /// `#[shader(fragment)]`
    Fragment,
}

/// What becomes of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MessageKind {
    /// It becomes an error.
    Panic,
    /// It goes to standard output.
    Print,
    /// It goes to standard error.
    PrintError,
}

/// A compiled entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The portable module.
    pub spirv: Vec<u32>,
    /// The module that the runtime runs.
    pub twin: Vec<u32>,
    /// A constant expression of the type `shader_runtime::__private::Compiled`, which holds both modules and describes
    /// them.
    pub description: String,
    /// The size and the alignment that were assumed for each parameter's value, pointee or element.
    pub sizes: Vec<Option<(u32, u32)>>,
}
