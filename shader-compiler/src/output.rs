//! What the compiler gives back.

use crate::{Diagnostic, Link, OuterPath, Position};

/// The result of one attempt to compile a unit.
#[derive(Debug)]
pub enum Outcome {
    /// These paths must be resolved first. Each has the place of its first use.
    Needs(Vec<(OuterPath, Position)>),
    /// The unit is compiled, or has errors.
    Done(Compiled),
}

/// A unit that has been checked.
#[derive(Debug, Default)]
pub struct Compiled {
    /// Its errors.
    pub diagnostics: Vec<Diagnostic>,
    /// What the expansion must assert, and where to point if that fails.
    pub guards: Vec<(Guard, Position)>,
    /// More links for the unit to carry.
    pub links: Vec<Link>,
    /// Whether the unit is a constant that rustc evaluates, and whose bytes the expansion must publish.
    pub is_spliced: bool,
    /// For an entry point without errors, one for each instance.
    pub entries: Vec<Entry>,
}

/// Something that the compiler assumed about a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guard {
    /// The path names the item with the absolute path `real`.
    Same {
        /// What the user wrote.
        path: OuterPath,
        /// What it was taken for.
        real: String,
    },
    /// The path names a float with the value of the constant `real`.
    Equal {
        /// What the user wrote.
        path: OuterPath,
        /// What it was taken for.
        real: String,
    },
    /// None of the path's globs has its name.
    Absent(OuterPath),
    /// The path names nothing, so no trait of its name is in scope.
    Unknown(OuterPath),
    /// A type has no inherent item of this name.
    NoMember {
        /// The type, if it is a user's.
        path: Option<OuterPath>,
        /// The rest of the type: its arguments, or all of it.
        rest: String,
        /// The item's name.
        name: String,
    },
    /// In a pattern, this name is a new variable.
    Variable(String),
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
#[derive(Debug)]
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
