//! What the compiler gives back.

use shader_abi::ParamKind;
pub use shader_ir::passes::twin::tables::Contents as TableContents;

use crate::Diagnostic;
pub use crate::emit::{Emitted, Splice};

/// A `#[shader]` item that has been checked.
#[derive(Debug, Default)]
pub struct Compiled {
    /// Its errors.
    pub diagnostics: Vec<Diagnostic>,
    /// What the expansion must have rustc confirm.
    pub absent_members: Vec<AbsentMember>,
    /// For a constant that rustc evaluates, the number under which the expansion must publish its bytes.
    pub splice: Option<u64>,
    /// [`MarkedId::kinds`](crate::MarkedId::kinds)
    pub early_kinds: Vec<ParamKinds>,
    /// The place that it was compiled for.
    pub site: Option<Site>,
    /// In place of that, the description that an earlier build gave to [`Compiler::keep`](crate::Compiler::keep).
    pub kept: Option<String>,
    /// Whether that would keep one now.
    pub can_keep: bool,
    /// Present if a macro writes the same tokens in several places. They can't be told apart until rustc has settled
    /// `module_path!()` and `line!()`, so each compiles the entry point of some place, and publishes it for that place.
    pub stamps: Option<Stamps>,
}

/// How each parameter of an entry point's instance is passed, unless the parameter has an error.
pub type ParamKinds = Vec<Option<(ParamKind, Form)>>;

/// How a parameter, as it is written, stands to the arguments that reach the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It is one of them.
    Whole,
    /// It refers to the only element of a slice, or to a sampler or an array of them.
    Only,
    /// A slice of textures, which is followed by its length.
    Textures,
    /// `#[each] &T`
    Element,
    /// `#[each] &[T]`
    Chunk,
    /// It is taken apart, or converted: a `usize`, a tuple, an `Option`, a range or a struct of slices.
    Parts(Lends),
    /// A `#[spec]` enum, whose discriminant is passed.
    Variant,
}

/// The most that the parts of a parameter borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lends {
    /// They are all values.
    Nothing,
    /// Some are `&[T]`.
    Shared,
    /// Some are `&mut [T]`.
    Exclusive,
}

/// An inherent member that a type was taken to lack.
#[derive(Clone, Debug)]
pub struct AbsentMember {
    /// The type, in which `rt` stands for the runtime.
    pub ty: String,
    /// The member.
    pub name: String,
    /// The error if the type has it.
    pub otherwise: Diagnostic,
}

/// The places where a macro writes the same entry point.
#[derive(Clone, Copy, Debug)]
pub struct Stamps {
    /// Tells them from those of other entry points.
    pub group: u64,
    /// Whether one module has several.
    pub share_modules: bool,
}

/// An entry point, compiled for one place.
#[derive(Clone, Debug)]
pub struct Site {
    /// What `module_path!()` gives there.
    pub module_path: String,
    /// What `line!()` and `column!()` give there.
    pub place: (u32, u32),
    /// For an entry point without errors, one for each instance.
    pub entries: Vec<Entry>,
}

/// A compiled entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The portable module.
    pub spirv: Emitted,
    /// The module that the runtime runs.
    pub twin: Twin,
    /// Whether it needs nothing of other invocations.
    pub runs_on_cpu: bool,
    /// What the host must pass.
    pub kinds: ParamKinds,
    /// The size and the alignment that were assumed for each parameter that is not taken apart.
    pub layouts: Vec<Option<(usize, usize)>>,
    /// With the feature `reload`, all that the host's code assumes of it.
    pub contract: Vec<Term>,
}

/// One thing that the host's code assumes of an entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// What it is about, as a message would name that.
    pub subject: String,
    /// What it says.
    pub hash: u64,
}

/// A twin, before rustc has completed it.
pub type Twin = shader_abi::Twin<Emitted, TableContents>;

/// What the simulator runs in its place.
pub type Simulation = shader_abi::Simulation<TableContents>;
